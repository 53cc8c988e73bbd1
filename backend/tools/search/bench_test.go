package search_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"time"

	"osagent/internal/testenv"
)

// BenchmarkTree times each search beside ripgrep, on 100,000 files of about 4 kB.
func BenchmarkTree(b *testing.B) {
	ripgrep := testenv.Program(b, "rg")
	w := newWorld(b)
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("func return error value string context Handler request if else for range nil 42 := { } // the of config Marshal index")
	for i := range 100_000 {
		var text strings.Builder
		for size := random.IntN(8000); text.Len() < size; {
			text.WriteString(words[random.IntN(len(words))] + "       \n"[random.IntN(8):][:1])
		}
		extension := "go"
		if i%2000 == 0 {
			extension = "md"
			text.WriteString("\nQuarterlyReport 2024 ZX-48213\n")
		}
		w.Write(fmt.Sprintf("part%d/package%d/file%d.%s", i/2000, i/20, i, extension), text.String())
	}
	w.Write(".git/HEAD", "")
	w.Write(".gitignore", "*.log\n*.tmp\n/build/\ndist/\n.env\n**/cache/*.bin\ncoverage*\n")
	for _, c := range []struct {
		name, tool, pattern string
		flags               []string
	}{
		{"names", "find_files", "*.md", []string{"--files", "--iglob"}},
		{"literal", "search_files", "(?-i)QuarterlyReport", []string{"-n"}},
		{"any-case", "search_files", "quarterlyreport", []string{"-ni"}},
		{"regex", "search_files", `quarterly\w+\s+\d{4}`, []string{"-ni"}},
		{"regex-without-text", "search_files", `[a-z]{2}\W\d{5}`, []string{"-ni"}},
	} {
		// The two take turns, so that other load on the machine weighs on both.
		b.Run(c.name, func(b *testing.B) {
			var ours, theirs time.Duration
			for b.Loop() {
				start := time.Now()
				found := len(w.Call(c.tool, fmt.Sprintf(`{"pattern":%q}`, c.pattern)).Results())
				middle := time.Now()
				output, err := exec.Command(ripgrep, append(c.flags, c.pattern, w.Workspace)...).Output()
				ours, theirs = ours+middle.Sub(start), theirs+time.Since(middle)
				if err != nil || found != 50 || strings.Count(string(output), "\n") != 50 {
					b.Fatalf("found %d, and ripgrep %s %v", found, output, err)
				}
			}
			b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(theirs.Nanoseconds())/float64(b.N), "ripgrep-ns/op")
			b.ReportMetric(ours.Seconds()/theirs.Seconds(), "x-ripgrep")
		})
	}
}

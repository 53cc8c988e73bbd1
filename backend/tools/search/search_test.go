package search_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/backend/tools/search"
	"osagent/internal/testenv"
)

const budget = 8000

func newWorld(t testing.TB) *tooltest.World {
	w := tooltest.New(t)
	w.Tools = search.New(w.FS(), search.Options{MaxOutput: budget})
	return w
}

func TestFindFiles(t *testing.T) {
	w := newWorld(t)
	w.Touch("README.md", "src/a.ts", "src/lib/b.ts", "docs/Cafe\u0301 [1].MD", ".github/ci.yml", "node_modules/p/c.ts", ".git/d.ts", ".env", "bad\xff/e.bin")
	w.Write(".gitignore", ".env\n")
	for arguments, want := range map[string][]string{
		`"pattern":"*.md"`:                            {"README.md", "docs/Cafe\u0301 [1].MD"},
		`"pattern":"**/*.ts"`:                         {"src/a.ts", "src/lib/b.ts"},
		`"pattern":"src/*.ts"`:                        {"src/a.ts"},
		`"pattern":"*/*/*.ts"`:                        {"src/lib/b.ts"},
		`"pattern":"lib/*","path":"src"`:              {"src/lib/b.ts"},
		`"pattern":"~/work/src/*.ts","path":"docs"`:   {"~/work/src/a.ts"},
		`"pattern":"*.{yml,bin}"`:                     {".github/ci.yml", "bad\uFFFD/e.bin"},
		`"pattern":"café [1]"`:                        {"docs/Cafe\u0301 [1].MD"},
		`"pattern":"l*","include":"dirs"`:             {"src/lib/"},
		`"pattern":"*","path":"src/","include":"all"`: {"src/a.ts", "src/lib/", "src/lib/b.ts"},
		`"pattern":"*.ts","path":"node_modules"`:      {"node_modules/p/c.ts"},
		`"pattern":".env"`:                            {".env"},
	} {
		w.Call("find_files", "{"+arguments+"}").Lists(want...)
	}
	w.Call("find_files", `{"pattern":"c.ts"}`).Lists().Says("Skipped as ignored: .env, .git/, node_modules/")
	w.Call("find_files", `{"pattern":"lib"}`).Lists().Says("1 folder would match")
	w.Call("find_files", `{"pattern":"*","include":"*.go"}`).Fails("files, dirs or all")
	w.Call("find_files", `{"pattern":"*.{a"}`).Fails("not a valid glob")
	w.Call("find_files", `{"pattern":"*","path":"absent"}`).Fails("absent: file does not exist")
}

func TestSearchFiles(t *testing.T) {
	w := newWorld(t)
	w.Write("a.txt", "one\n\tTotal: f(x) = $5\nC++ 2024\n")
	w.Write("sub/b.go", "total\n")
	for arguments, want := range map[string][]string{
		`"pattern":"TOTAL"`:               {"a.txt:2: Total: f(x) = $5", "sub/b.go:1: total"},
		`"pattern":"(?-i)total"`:          {"sub/b.go:1: total"},
		`"pattern":"f(x) = $5"`:           {"a.txt:2: Total: f(x) = $5"},
		`"pattern":"^one$|\\b\\d{4}$"`:    {"a.txt:1: one", "a.txt:3: C++ 2024"},
		`"pattern":"total","path":"*.go"`: {"sub/b.go:1: total"},
		`"pattern":"one","path":"a.txt"`:  {"a.txt:1: one"},
	} {
		w.Call("search_files", "{"+arguments+"}").Lists(want...)
	}
	w.Call("search_files", `{"pattern":"C++"}`).Lists("a.txt:3: C++ 2024").Says("not a valid regex")
	w.Write("web", "net\u00a0amount")
	w.Call("search_files", `{"pattern":"net amount"}`).Lists("web:1: net\u00a0amount")
	w.Call("search_files", `{"pattern":""}`).Fails("empty")
	w.Call("search_files", `{"pattern":"a\nb"}`).Fails("one at a time")
	for _, name := range []string{"node_modules/x", ".c.txt.icloud"} {
		w.Write(name, "needle")
	}
	w.Write("d.pdf", "%PDF-1.7 needle")
	w.Call("search_files", `{"pattern":"needle"}`).Lists().Says("ignored: node_modules/", "not read: d.pdf", "not downloaded: .c.txt.icloud")
	w.Call("search_files", `{"pattern":"needle","path":"d.pdf"}`).Fails("Not plain text")
}

func TestSearchReadsTextAsItIsSaved(t *testing.T) {
	w := newWorld(t)
	utf16 := func(text string) (data string) {
		for _, r := range text {
			data += string([]byte{byte(r), byte(r >> 8)})
		}
		return data
	}
	for _, filler := range []int{1, 40_000} { // within one chunk, and across several
		lines := func(end string) string { return strings.Repeat("xx"+end, filler) }
		wideLines := strings.Repeat(utf16("xx\r\n"), filler) + utf16("café crème\r\n")
		for _, content := range []string{
			lines("\n") + "café crème", "\uFEFF" + lines("\r\n") + "café crème\r\n", lines("\r") + "café crème\r",
			lines("\n") + "caf\xe9 cr\xe8me\n", lines("\n") + "cafe\u0301 cre\u0300me\n", "\xff\xfe" + wideLines, wideLines,
		} {
			w.Write("f", content)
			w.Call("search_files", `{"pattern":"^CAFÉ.*me$"}`).Lists(fmt.Sprintf("f:%d: café crème", filler+1))
		}
	}
	w.Write("f", strings.Repeat("é", 200_000)+"needle"+strings.Repeat("é", 200_000))
	if line := w.Call("search_files", `{"pattern":"needle"}`).Says("f:1: …éé", "éneedleé", "é…").Results()[0]; len(line) > 250 {
		t.Errorf("%d bytes", len(line))
	}
}

func TestNothingHiddenIsReached(t *testing.T) {
	w := newWorld(t)
	w.Write("../.ssh/id_key", "needle")
	w.Write("../.netrc", "needle")
	w.Write("../elsewhere/id_other", "needle")
	w.Link("door", "../.ssh")
	w.Link("copy", "../.netrc")
	w.Link("loop", ".")
	w.Call("search_files", `{"pattern":"needle"}`).Lists()
	w.Call("search_files", `{"pattern":"needle","path":"~"}`).Lists("~/elsewhere/id_other:1: needle")
	w.Call("find_files", `{"pattern":"*","path":"~","include":"all"}`).Says("id_other").Omits("id_key", ".netrc", ".osagent")
	for _, path := range []string{"door", "copy", "door/*"} {
		w.Call("search_files", `{"pattern":"needle","path":"`+path+`"}`).Fails("hidden")
	}
	w.ConfineReads = true
	if call := w.Call("search_files", `{"pattern":"needle","path":"../elsewhere"}`).Fails("may read"); call.Effects.Reads[0] != w.Path("../elsewhere") {
		t.Errorf("declared %+v", call.Effects)
	}
	w.Readable = []string{w.Path("../elsewhere/id_other")}
	w.Call("search_files", `{"pattern":"needle","path":"../elsewhere/id_other"}`).Says("1 line in 1 file")
}

func TestLongResultsAreCutTheSameWayEachTime(t *testing.T) {
	w := newWorld(t)
	for i := range 1200 {
		w.Write(fmt.Sprintf("%d/%04d", i%3, i), strings.Repeat("needle \""+strings.Repeat("\t", 100)+"\n", 2))
	}
	for tool, says := range map[string][]string{"find_files": {"1200 matches", "1000 more not shown"}, "search_files": {"2400 lines in 1200 files", "more not shown"}} {
		arguments := map[string]string{"find_files": `{"pattern":"*"}`, "search_files": `{"pattern":"needle"}`}[tool]
		first := w.Call(tool, arguments).Says(says...)
		if !slices.IsSorted(first.Results()) || !strings.HasPrefix(first.Results()[0], "0/0000") || len(first.Content) > budget || w.Call(tool, arguments).Content != first.Content {
			t.Errorf("%d bytes: %s", len(first.Content), first.Content)
		}
		w.CallThrough(tool, arguments, func(ctx context.Context, _ agent.Effects) context.Context {
			ctx, stop := context.WithCancel(ctx)
			stop()
			return ctx
		}).Fails("stopped")
	}
}

func TestIgnoreFilesAboveThePathAndDotIgnore(t *testing.T) {
	w := newWorld(t)
	w.Touch("src/a.log", "src/b.log", "src/c.tmp", "src/d", "out/e.log", "src/own/.git/HEAD", "src/own/f.log")
	w.Write(".gitignore", "\uFEFF*.log\r\nout/**\r\nout/\r\n")
	w.Write(".git/info/exclude", "*.tmp")
	w.Write(".ignore", "!src/b.log")
	w.Call("search_files", `{"pattern":"/","path":"src"}`).Lists("src/b.log:1: src/b.log", "src/d:1: src/d", "src/own/f.log:1: src/own/f.log")
	w.Call("search_files", `{"pattern":"/","path":"out"}`).Lists("out/e.log:1: out/e.log")
}

func TestRandomIgnoreFilesAgreeWithGit(t *testing.T) {
	w := newWorld(t)
	git := func(arguments ...string) string {
		command := exec.Command(testenv.Program(t, "git"), arguments...)
		command.Dir, command.Env = w.Workspace, append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1")
		output, err := command.Output()
		testenv.Must(t, err)
		return string(output)
	}
	git("init", "-q")
	folders := []string{"", "a/", "b/", "a/b/", "a/b/a/"}
	for _, folder := range folders {
		for _, name := range []string{"x", "y.o", "{x}", "#x", "x y"} {
			w.Write(folder+name, "needle")
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	part := func() string {
		return pick("a", "b", "x", "*", "**", "*.o", "?", "[ax]", "[!a]", "{x}", `\#x`, "#x", "x*", `x\ y`)
	}
	for range 150 {
		var written []string
		for _, file := range []string{".git/info/exclude", ".gitignore", "a/.gitignore"} {
			var text string
			for range random.IntN(3) {
				text += pick("", "", "!") + pick("", "", "/") + pick("", part()+"/") + part() + pick("", "", "/", " ") + "\n"
			}
			w.Write(file, text)
			written = append(written, text)
		}
		var want, got []string
		for name := range strings.SplitSeq(git("ls-files", "-z", "--others", "--exclude-standard"), "\x00") {
			if name != "" && !strings.HasSuffix(name, ".gitignore") {
				want = append(want, name+":1: needle")
			}
		}
		got = w.Call("search_files", `{"pattern":"needle"}`).Results()
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Fatalf("with %q:\n got %q\nwant %q", written, got, want)
		}
	}
}

//go:build unix

package proc

import (
	"io"
	"os"
	"os/exec"
	"testing"

	"osagent/internal/testenv"
)

func startShell(t testing.TB) (*Tree, io.Writer) {
	reader, writer, err := os.Pipe()
	testenv.Must(t, err)
	defer reader.Close()
	cmd := exec.Command("bash")
	cmd.Stdin = reader
	tree, err := Start(cmd, false)
	testenv.Must(t, err)
	t.Cleanup(func() { tree.Kill(); writer.Close() })
	return tree, writer
}

func TestCountFollowsJobsOrphansAndNewSessions(t *testing.T) {
	tree, shell := startShell(t)
	for _, step := range []struct {
		command string
		want    int
	}{{":", 1}, {"(sleep 300 &)", 2}, {"sleep 300 & a=$!; setsid sleep 300 & b=$!", 4}, {"kill $a $b", 2}} {
		_, err := io.WriteString(shell, step.command+"\n")
		testenv.Must(t, err)
		testenv.Eventually(t, "the count follows "+step.command, func() bool { return tree.Count() == step.want })
	}
	if tree.Kill(); tree.Count() != 0 {
		t.Errorf("%d are left", tree.Count())
	}
}

func TestStrangersAreNotCounted(t *testing.T) {
	all := []member{{pid: 1}, {pid: 13, parent: 12}, {pid: 10, parent: 1}, {pid: 11, parent: 10}, {pid: 12, parent: 1, inSession: true}, {pid: 20, parent: 1}}
	if got := countFamily(10, all); got != 4 {
		t.Errorf("count = %d", got)
	}
}

func BenchmarkCount(b *testing.B) {
	tree, _ := startShell(b)
	for b.Loop() {
		tree.Count()
	}
}

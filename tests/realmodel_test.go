package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

// useRealModel puts the test model in the data folder, as a user would, and returns its path there.
func (w *world) useRealModel() string {
	path := filepath.Join(w.data.Models(), filepath.Base(testenv.Model(w.t)))
	testenv.Must(w.t, os.Symlink(testenv.Model(w.t), path))
	testenv.Must(w.t, os.Remove(w.data.Config()))
	return path
}

func TestARealModelRunsAToolAndAnswers(t *testing.T) {
	w := newWorld(t)
	model := w.useRealModel()
	testenv.Write(t, filepath.Join(w.work, "fruit.txt"), "mango\n")
	ask := w.osagent("ask", "Run the command: cat fruit.txt").start()
	// The word is only in the file, so the model can have it only from the tool.
	if ask.wait() != 0 || !strings.Contains(ask.stdout.String(), "mango") || !strings.Contains(ask.stderr.String(), "› bash cat fruit.txt") {
		t.Errorf("answer = %q", &ask.stdout)
	}
	testenv.WaitGone(t, testenv.Find(t, "-m "+model)...)
}

func TestLlamaServerIsSharedAndGoneOnceEveryClientIsKilled(t *testing.T) {
	w := newWorld(t)
	model := w.useRealModel()
	service := w.serve()
	service.startChat("Run the command: echo 1")
	var servers []testenv.Process
	testenv.Eventually(t, "llama-server runs", func() bool { servers = testenv.Find(t, "-m "+model+" --host"); return len(servers) > 0 })
	ask := w.osagent("--model", model, "ask", "Run the command: sleep 100").start()
	ask.awaitStderr("› bash sleep 100")
	if now := testenv.Find(t, "-m "+model+" --host"); len(now) != 1 {
		t.Errorf("servers: %v", now)
	}
	children := append(testenv.Descendants(t, service.Process.Pid), testenv.Descendants(t, ask.Process.Pid)...)
	testenv.Must(t, service.Process.Kill())
	testenv.Must(t, ask.Process.Kill())
	testenv.WaitGone(t, append(children, servers...)...)
}

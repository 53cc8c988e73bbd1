package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (w *world) path(name string) string { return filepath.Join(w.work, name) }

// prints runs a command that must succeed, and checks part of its output.
func (w *world) prints(part string, arguments ...string) {
	w.t.Helper()
	if p := w.osagent(arguments...).start(); p.wait() != 0 || !strings.Contains(p.stdout.String(), part) {
		w.t.Errorf("%q: %s%s\nwant %q", arguments, &p.stdout, &p.stderr, part)
	}
}

func TestUndoAndRedoFromTheTerminal(t *testing.T) {
	w := newWorld(t, modeltest.Bash("mv a b; echo new > c"), modeltest.Bash("rm d"), modeltest.Say("ok"))
	w.osagent("undo").want(1, "", "nothing to undo")
	for _, name := range []string{"a", "c", "d"} {
		testenv.Write(t, w.path(name), "old "+name+"\n")
	}
	before := testenv.Photograph(t, w.work)
	const files = "\n  deleted  d\n  moved    a → b\n  modified c\n"
	ask := w.osagent("ask", "--no-save", "go")
	ask.want(0, "ok\n", files)
	_, run, _ := strings.Cut(ask.stderr.String(), "--run ")
	run, _, _ = strings.Cut(run, "\n")
	w.prints("    2  rm d  (1 path)", "changes")
	w.prints("-old c\n+new\n", "changes", "--run", run)

	w.osagent("undo").want(0, "Undid 3 changes:"+files, "")
	if difference := before.Difference(testenv.Photograph(t, w.work)); difference != "" {
		t.Error(difference)
	}
	w.osagent("redo", "--operation", "2").want(0, "Redid 1 change:\n  deleted  d\n", "")
	w.prints("Redid 2 changes", "redo")
	w.osagent("undo", "--file", "b").want(0, "Undid 1 change:\n  moved    a → b\n", "")
	testenv.Write(t, w.path("c"), "mine")
	w.osagent("undo", "--since", "1").want(1, "Undid 1 change:\n  deleted  d\n", "c: it has changed since\nAdd --force")
	w.osagent("undo", "--force").want(0, "Undid 1 change:\n  modified c\n", "")
	w.osagent("undo", "--run", run, "--since", "1").want(2, "", "can't be used together")
	w.osagent("changes", "--free").want(2, "", "--all")
	w.osagent("changes", "--free", "--run", "typo").want(1, "", "no undo history")
	w.prints("Undo holds 0 runs in all: 0 B of copies", "changes", "--free", "--all")
	w.osagent("redo").want(1, "", "nothing to redo")
}

func TestAStepAndARestoreCutByACrashAreFinished(t *testing.T) {
	sleep := testenv.UniqueSleep()
	w := newWorld(t, modeltest.Bash("rm -r d; "+sleep))
	for i := range 3000 {
		testenv.Write(t, w.path(fmt.Sprintf("d/%04d", i)), fmt.Sprint(i))
	}
	before := testenv.Photograph(t, w.work)
	kill := func(p *process, when func() bool) {
		testenv.Eventually(t, "it is under way", when)
		_ = p.Process.Signal(syscall.SIGKILL)
		p.wait()
	}
	kill(w.osagent("ask", "go").start(), func() bool { return len(testenv.Find(t, sleep)) > 0 })
	w.osagent("undo").want(1, "", "may be your own work")
	kill(w.osagent("undo", "--force").start(), func() bool { return testenv.Exists(w.path("d/0000")) })
	if entries, _ := os.ReadDir(w.path("d")); len(entries) < 3000 { // on a fast disk it may have ended
		w.prints("Finished an interrupted undo or redo of 1 change", "undo")
	}
	if difference := before.Difference(testenv.Photograph(t, w.work)); difference != "" {
		t.Errorf("%.2000s", difference)
	}
}

func TestNpmInstallThenTestTakesOneApproval(t *testing.T) {
	testenv.Program(t, "npm")
	w := newWorld(t, modeltest.Bash("npm install"), modeltest.Bash("npm test"), modeltest.Say("The tests pass"))
	testenv.Write(t, w.path(".npmrc"), "registry="+testenv.NpmRegistry(t)+"\naudit=false\nupdate-notifier=false\nfetch-retries=0\n")
	testenv.Write(t, w.path("package.json"), `{"dependencies":{"answer":"1"},"scripts":{"test":"node --test"}}`)
	testenv.Write(t, w.path("a.test.js"), `require("assert").equal(require("answer"), 42)`)
	before := testenv.Photograph(t, w.work)
	ask := w.osagent("ask", "install and test")
	ask.converse("npm install needs the network", "a")
	ask.awaitStderr("could reach any host.\r\n")
	ask.want(0, "", "The tests pass")
	if said := ask.stderr.String(); strings.Count(said, "Allow it?") != 1 || strings.Contains(said, "Failed") || !strings.Contains(w.model.LastRequest().Last(), "pass 1") {
		t.Errorf("the terminal showed %s", said)
	}
	w.prints("added    node_modules/", "undo")
	if difference := before.Difference(testenv.Photograph(t, w.work)); difference != "" {
		t.Error(difference)
	}
	w.prints("1  always: use the network for “npm install” in "+w.work, "grants")
	w.prints("Revoked", "grants", "revoke", "1")
	w.prints("Nothing is allowed", "grants")
	w.osagent("grants", "revoke", "1").want(1, "", "there is no grant 1")
}

func TestAPartialRunFails(t *testing.T) {
	w := newWorld(t, modeltest.Call("clarify", `{"question":"Which name?"}`), modeltest.Call("todo", `{"markdown":"- [ ] Write it"}`), modeltest.Say("I saved a.txt."))
	ask := w.osagent("ask", "go")
	ask.converse("Which name?\r\nYour answer: ", "a.txt")
	ask.awaitStderr("only partly done")
	ask.want(1, "", "Not done: The answer claims a.txt, which does not exist.")
	if told := w.model.Requests()[1].Last(); told != "The user answered: a.txt" || !strings.Contains(ask.stderr.String(), "[ ] Write it") {
		t.Errorf("the model was told %q, and the terminal showed %s", told, &ask.stderr)
	}
}

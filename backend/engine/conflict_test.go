package engine_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

const commit = "git -c user.name=u -c user.email=u@example.com commit -qam "

// byHand runs a script as the user would, outside any chat.
func (f *fixture) byHand(script string) {
	f.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = f.work
	if output, err := cmd.CombinedOutput(); err != nil {
		f.t.Fatalf("%s: %s", script, output)
	}
}

func TestUndoNeverDamagesARepositoryThatHasBeenUsedSince(t *testing.T) {
	testenv.Program(t, "git")
	f := newFixture(t, "")
	f.byHand("git init -q p; cd p; echo 1 > a; git add a; " + commit + "one")
	f.commands("(cd p; echo 2 > a; git add a)")
	f.byHand("cd p; " + commit + "two")
	f.wantLeft(f.undo(protocol.Selection{}), "p/.git", "git has been used")
	f.wantLeft(f.undo(protocol.Selection{Force: true}))
	f.byHand("cd p; git fsck; git show HEAD:a | grep 2")

	f.commands("mkdir Code; mv p Code")
	f.byHand("cd Code/p; echo 3 > a; touch new; " + commit + "three")
	f.wantLeft(f.undo(protocol.Selection{}))
	f.byHand("cd p; git fsck; git show HEAD:a | grep 3; test -e new -a ! -e ../Code")

	f.commands("mv p q; echo 4 > q/b")
	f.byHand("cd q; " + commit + "four --allow-empty")
	f.wantLeft(f.undo(protocol.Selection{}), "q/.git", "git has been used")
	f.byHand("cd q; git fsck; test -e a -a ! -e ../p")
}

func TestAFileThatIsCopiedPartWayThroughARunComesBack(t *testing.T) {
	f := newFixture(t, `"undo": {"maxFileMB": 1, "maxFolderMB": 8}`)
	f.large("v.mp4", 2<<20)
	before := testenv.Photograph(t, f.work)
	f.commands("mkdir Videos; mv v.mp4 Videos/", "perl -e 1", "rm Videos/v.mp4")
	f.restart()
	f.wantLeft(f.undo(protocol.Selection{}))
	f.same(before, f.work)
}

func TestAMovedFileThatWasEditedStaysOneFile(t *testing.T) {
	f := newFixture(t, "")
	f.write("cv.txt", "old")
	f.large("big", 1<<30)
	f.commands("mkdir d; mv cv.txt big d")
	f.byHand("echo -n new > d/cv.txt; echo more >> d/big")
	f.wantLeft(f.undo(protocol.Selection{}), "d", "holds other files", "d/big", "changed since", "d/cv.txt", "changed since")
	f.want("cv.txt", "-", "d/cv.txt", "new")
	f.wantLeft(f.undo(protocol.Selection{Force: true}))
	if f.want("cv.txt", "old"); f.stat("big").Size != 1<<30+5 {
		t.Error("the large file did not move back as it was")
	}
}

func TestWhatForceReplacedComesBackFirst(t *testing.T) {
	f := newFixture(t, "")
	f.undo(protocol.Selection{Operation: f.commands("echo -n 1 > a", "echo -n 2 > a").Changes.Operations[1].ID})
	f.write("a", "mine")
	f.undo(protocol.Selection{Force: true})
	f.wantLeft(f.redo(protocol.Selection{}), "a", "your own version")
	f.want("a", "mine")
}

func TestWhatWasLeftAloneDoesNotBlockEarlierRuns(t *testing.T) {
	f := newFixture(t, "")
	f.write("a", "1")
	f.commands("rm a")
	f.commands("mkdir n")
	f.write("n/mine", "")
	f.wantLeft(f.undo(protocol.Selection{}), "n", "holds other files")
	f.wantLeft(f.undo(protocol.Selection{}))
	f.want("a", "1")
}

func TestAMoveOntoAnotherFileIsCalledOut(t *testing.T) {
	f := newFixture(t, "")
	f.write("report.pdf", "new", "Docs/report.pdf", "precious")
	files := f.commands("mv *.pdf Docs/").Changes.Files
	if len(files) != 2 || !files[0].Replaced || !strings.Contains(latest[protocol.ToolResult](f).Content, "replaced files that were already there") {
		t.Errorf("files = %+v, result = %+v", files, latest[protocol.ToolResult](f))
	}
}

func TestWorkBesideAPythonEnvironmentIsCovered(t *testing.T) {
	f := newFixture(t, "")
	f.write("proj/pyvenv.cfg", "", "proj/lib/site.py", "", "proj/thesis.py", "mine", "node_modules/x/index.js", "")
	changes := f.commands("rm -r proj; echo > node_modules/x/index.js").Changes
	if f.wantLeft(f.undo(protocol.Selection{}), "proj/lib", "not covered"); len(changes.NotCovered) != 2 {
		t.Errorf("not covered: %+v", changes.NotCovered)
	}
	f.want("proj/thesis.py", "mine")
}

func TestAttributesAndAPrivateFoldersModeComeBack(t *testing.T) {
	f := newFixture(t, "")
	f.write("private/a", "1", "private/b", "2")
	testenv.Must(t, os.Chmod(f.path("private"), 0o700))
	testenv.Must(t, unix.Setxattr(f.path("private/a"), "user.tag", []byte("red"), 0))
	f.commands("rm -r private")
	f.wantLeft(f.undo(protocol.Selection{Path: f.path("private/a")}))
	tag := make([]byte, 3)
	if _, err := unix.Getxattr(f.path("private/a"), "user.tag", tag); err != nil || string(tag) != "red" || f.stat("private").Mode&0o777 != 0o700 {
		t.Errorf("tag = %q, %v; mode = %o", tag, err, f.stat("private").Mode)
	}
}

func TestHistoryIsKeptForARunThatHasNotEndedAndOnAFullDisk(t *testing.T) {
	f := newFixture(t, `"undo": {"minFreeMB": 1000000000}`)
	f.write("old", "1", "thesis", "2")
	f.commands("rm old")
	f.commands("touch t; rm t")
	f.commands("touch z")
	f.restart()
	f.undo(protocol.Selection{Since: 1})
	f.want("old", "1")

	f.model.Add(modeltest.Bash("rm thesis"), modeltest.Call("clarify", `{"question":"More?"}`), done)
	f.send("go")
	question := await[protocol.Question](f)
	testenv.Must(t, f.History().Free(""))
	testenv.Must(t, f.Answer(f.chat, protocol.Answer{QuestionID: question.ID}))
	await[protocol.RunEnded](f)
	f.wantLeft(f.undo(protocol.Selection{}))
	f.want("thesis", "2")
}

func TestUndoNamesTheCommandThatItWouldWaitFor(t *testing.T) {
	f, sleep := newFixture(t, ""), testenv.UniqueSleep()
	f.commands("touch a")
	f.model.Add(modeltest.Bash("touch b; " + sleep))
	f.send("go")
	testenv.Eventually(t, "the command runs", func() bool { return len(testenv.Find(t, sleep)) > 0 })
	if _, err := f.History().Undo(t.Context(), engine.Within{Folder: f.work}, protocol.Selection{}); err == nil || !strings.Contains(err.Error(), sleep) {
		t.Errorf("error = %v", err)
	}
}

func TestACopyOfARepositoryKeepsItsSettingsAndHooks(t *testing.T) {
	f := newFixture(t, "")
	f.write("p/.git/config", "[core]\n\tpager = less\n", "p/.git/hooks/pre-push", "mine", "q/.git/HEAD", "")
	f.commands("cp -a p backup; mkdir q/.git/hooks; cp p/.git/hooks/pre-push q/.git/hooks/")
	f.want("backup/.git/config", "[core]\n\tpager = less\n", "backup/.git/hooks/pre-push", "mine", "q/.git/hooks/pre-push", "-")
}

func TestALoopInPicturesAsksUpFrontAndElsewhereGetsAHint(t *testing.T) {
	f := newFixture(t, "")
	f.write("../Pictures/a.jpg", "1", "../other/a.jpg", "1")
	const loop = `; for f in *.jpg; do mv "$f" "${f%.jpg}_trip.jpg"; echo "renamed $f"; done)`
	f.play(yes, modeltest.Bash("(cd ~/Pictures"+loop), modeltest.Bash("(cd ~/other"+loop), done)
	if f.want("../Pictures/a_trip.jpg", "1"); !strings.Contains(latest[protocol.ToolResult](f).Content, "needs") {
		t.Errorf("the model was told %q", latest[protocol.ToolResult](f).Content)
	}
}

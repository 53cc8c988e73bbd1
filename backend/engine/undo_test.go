package engine_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"osagent/backend/engine"
	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// rows words a receipt's files, with the home folder left out.
func (f *fixture) rows(files []protocol.FileChange) string {
	var rows []string
	for _, file := range files {
		row := strings.Join(strings.Fields(fmt.Sprint(file.Kind, " ", file.From, " ", file.Path)), " ")
		if file.Items > 0 {
			row += fmt.Sprint("+", file.Items)
		}
		rows = append(rows, strings.NewReplacer(f.work+"/", "", filepath.Dir(f.work), "~").Replace(row))
	}
	return strings.Join(rows, ", ")
}

func (f *fixture) wantLeft(restored protocol.Restored, pairs ...string) {
	f.t.Helper()
	if len(restored.Left) != len(pairs)/2 {
		f.t.Fatalf("left = %+v, want %q", restored.Left, pairs)
	}
	for i, left := range restored.Left {
		if left.Path != f.path(pairs[2*i]) || !strings.Contains(left.Reason, pairs[2*i+1]) {
			f.t.Errorf("left = %+v, want %q", restored.Left, pairs)
		}
	}
}

func (f *fixture) same(want testenv.Picture, folders ...string) {
	f.t.Helper()
	if difference := want.Difference(testenv.Photograph(f.t, folders...)); difference != "" {
		f.t.Error(difference)
	}
}

// large makes a file that takes no room, with a mark at its start.
func (f *fixture) large(name string, size int64) {
	f.write(name, name)
	testenv.Must(f.t, os.Truncate(f.path(name), size))
}

// clones reports whether the tests' disk can clone, which covers large files in full.
func (f *fixture) clones() bool {
	f.write("../original", "1")
	return exec.Command("cp", "--reflink=always", f.inHome("original"), f.inHome("clone")).Run() == nil
}

func (f *fixture) stat(name string) *syscall.Stat_t {
	f.t.Helper()
	info, err := os.Stat(f.path(name))
	testenv.Must(f.t, err)
	return info.Sys().(*syscall.Stat_t)
}

func TestOneUndoRestoresAScriptsWorkAndSparesTheUsersLaterEdits(t *testing.T) {
	f := newFixture(t, "")
	f.write("gone", "1", "overwritten", "2", "edited", "3", "other", "4", "tidy.sh", "rm gone; echo -n x > overwritten; echo -n x > edited; mkdir new")
	if got := f.rows(f.commands("sh tidy.sh").Changes.Files); got != "deleted gone, modified edited, added new, modified overwritten" {
		t.Errorf("receipt: %s", got)
	}
	f.write("edited", "mine", "other", "mine too", "new/mine", "kept")
	f.wantLeft(f.undo(protocol.Selection{}), "edited", "changed since", "new", "holds other files")
	f.want("gone", "1", "overwritten", "2", "edited", "mine", "other", "mine too", "new/mine", "kept")

	f.wantLeft(f.undo(protocol.Selection{Path: f.path("edited"), Force: true}))
	f.want("edited", "3")
	f.wantLeft(f.redo(protocol.Selection{}))
	f.want("gone", "-", "overwritten", "x", "edited", "mine")
}

// meanwhile runs a command, and does some work after its checkpoint and before the rest of it.
func (f *fixture) meanwhile(command string, work func()) {
	f.model.Add(modeltest.Bash("echo > .started; until [ -e .released ]; do sleep 0.02; done; rm .started .released; "+command), done)
	f.send("Go")
	testenv.Eventually(f.t, "the command", func() bool { return testenv.Exists(f.path(".started")) })
	work()
	f.write(".released", "")
	await[protocol.RunEnded](f)
}

func TestUndoSparesWhatLandsDuringACommand(t *testing.T) {
	const reason = "another program"
	f := newFixture(t, "")
	f.write("a.pdf", "a", "copying.iso", "half", "film.mkv.part", "half", "../Desktop/old.txt", "only copy", "tidy.sh", "echo -n 1 > made; ln a.pdf linked")
	aged := time.After(1100 * time.Millisecond)
	f.meanwhile("mkdir Papers; mv *.pdf Papers; echo -n 1 > log", func() { f.write("b.pdf", "b", "c.txt", "c", "copying.iso", "half and half") })
	f.wantLeft(f.undo(protocol.Selection{}), "Papers", "holds other files", "Papers/b.pdf", reason, "c.txt", reason, "copying.iso", reason)
	f.want("a.pdf", "a", "log", "-", "Papers/b.pdf", "b", "c.txt", "c", "copying.iso", "half and half")
	f.wantLeft(f.undo(protocol.Selection{Force: true}))
	f.want("Papers", "-", "c.txt", "-")

	<-aged
	left := []string{"film.mkv", reason}
	f.meanwhile("sh tidy.sh", func() {
		if state, _ := snapshot.Look(f.inHome("Desktop/old.txt")); runtime.GOOS == "linux" && state.ID.Birth != 0 {
			testenv.Must(t, os.Rename(f.inHome("Desktop/old.txt"), f.path("old.txt")))
			left = append(left, "old.txt", reason)
		}
		f.write("film.mkv.part", "half and half")
		testenv.Must(t, os.Rename(f.path("film.mkv.part"), f.path("film.mkv")))
	})
	f.wantLeft(f.undo(protocol.Selection{}), left...)
	f.want("made", "-", "linked", "-", "film.mkv", "half and half", "film.mkv.part", "-")
}

func TestWhatACommandMakesUnderNamesThatItDoesNotShowIsUndone(t *testing.T) {
	testenv.Program(t, "git")
	f := newFixture(t, "")
	f.write("src/deep/a", "a", "b", "b")
	testenv.Must(t, os.Link(f.path("b"), f.path("twin")))
	f.commands(
		"cp -r src copy", "git init -q repo", "mkdir x; cp src/deep/* x; mv x y", "echo more >> b", "mktemp -p .", "cp --recursive src second",
		`cp src/deep/a "$TMPDIR/fetched"`, `for f in "$TMPDIR"/fetch*; do mv "$f" .; done`, `echo > one.txt; for f in *.txt; do mv "$f" src; done`,
	)
	f.wantLeft(f.undo(protocol.Selection{}))
	f.want("copy", "-", "repo", "-", "y", "-", "twin", "b", "fetched", "-", "src/one.txt", "-")
}

func TestAnEditBetweenTwoStepsIsNotLost(t *testing.T) {
	f := newFixture(t, "")
	f.write("a", "0\n")
	f.play(nil, modeltest.Bash("echo 1 >> a"), func(s *modeltest.Stream) {
		f.write("a", "mine\n")
		modeltest.Bash("echo 2 >> a")(s)
	}, done)
	f.wantLeft(f.undo(protocol.Selection{}), "a", "changed since")
	f.wantLeft(f.undo(protocol.Selection{Operation: latest[protocol.Receipt](f).Changes.Operations[1].ID}))
	f.want("a", "mine\n")
}

func TestAMoveIsNotHalfUndone(t *testing.T) {
	f := newFixture(t, "")
	f.write("a", "old", "b", "b")
	f.commands("mkdir d && mv a b d")
	f.write("a", "new")
	f.wantLeft(f.undo(protocol.Selection{Path: f.path("d/a")}), "a", "changed since", "d/a", "cannot go back")
	f.wantLeft(f.undo(protocol.Selection{Path: f.path("d/b")}))
	f.want("a", "new", "d/a", "old", "b", "b", "d/b", "-")
}

func TestUndoNeverWritesThroughALink(t *testing.T) {
	f := newFixture(t, "")
	f.write("d/a", "1", "../outside/keep", "")
	f.commands("rm d/a")
	testenv.Must(t, errors.Join(os.Remove(f.path("d")), os.Symlink(f.inHome("outside"), f.path("d"))))
	f.wantLeft(f.undo(protocol.Selection{Force: true}), "d/a", "no longer a folder")
	f.want("../outside/a", "-")
}

func TestRunsAreUndoneAndRedoneInOrderAndTheModelIsTold(t *testing.T) {
	f := newFixture(t, "")
	for _, text := range []string{"1", "2", "3"} {
		f.commands("echo -n " + text + " > a")
	}
	f.restart()
	for _, want := range []string{"2", "1", "-"} {
		f.undo(protocol.Selection{})
		f.want("a", want)
	}
	if _, err := f.History().Undo(t.Context(), engine.Within{Folder: f.work}, protocol.Selection{}); !errors.Is(err, engine.ErrNothing) {
		t.Errorf("a fourth undo: %v", err)
	}
	for _, want := range []string{"1", "2"} {
		f.redo(protocol.Selection{})
		f.want("a", want)
	}
	f.play(nil, done)
	if told := f.model.LastRequest().Last(); !strings.Contains(told, "The user undid") || !strings.Contains(told, "added "+f.path("a")) {
		t.Errorf("the model was told %q", told)
	}
	if f.play(nil, done); f.model.LastRequest().Last() != "go" {
		t.Errorf("it was told again: %q", f.model.LastRequest().Last())
	}
}

func TestTheModelCanListAndUndoItsOwnOperations(t *testing.T) {
	f := newFixture(t, "")
	f.write("a", "1", "b", "2")
	f.commands("rm a", "mv b c")
	if got := f.use("use_tool", `{"name":"file_operation_history"}`).Content; !strings.Contains(got, "1. rm a: deleted") || !strings.Contains(got, "2. mv b c: moved") {
		t.Errorf("history: %s", got)
	}
	f.use("file_undo", `{"operation":1}`)
	f.want("a", "1", "c", "2")
	f.use("file_undo", `{}`)
	if tookBack := latest[protocol.Receipt](f).TookBack; len(tookBack) != 2 {
		t.Errorf("the receipt has %q", tookBack)
	}
	f.want("b", "2", "c", "-")
	f.commands("rm a")
	f.newChat(protocol.NewChat{Workspace: f.work})
	if result := f.use("file_undo", `{"operation":3}`); result.Status != protocol.CallFailed {
		t.Errorf("another chat's operation: %+v", result)
	}
}

func TestADestroyedRepositoryComesBack(t *testing.T) {
	testenv.Program(t, "git")
	f := newFixture(t, `"tools": {"policy": "all"}`)
	f.write(".gitignore", ".env\n", ".env", "KEY=1", "nested/a", "1")
	const create = "git init -q && git add . && git -c user.name=u -c user.email=u@example.com commit -qm one"
	f.commands("(cd nested && "+create+")", create+" 2>/dev/null")
	before := testenv.Photograph(t, f.work)
	receipt := f.commands("rm -rf .git .env nested; ! git log")
	if got := f.rows(receipt.Changes.Files); strings.Count(got, ",") != 2 || !strings.Contains(got, "modified .git+") {
		t.Errorf("receipt: %s", got)
	}
	f.wantLeft(f.undo(protocol.Selection{}))
	f.same(before, f.work)
	f.commands("git fsck && git -C nested fsck")
}

func TestFortyGigabytesAreMovedAndDeletedWithoutAQuestionOrACopy(t *testing.T) {
	f := newFixture(t, `"sandbox": {"writablePaths": ["~/Documents"]}`)
	f.write("../Documents/note", "")
	inodes := map[string]uint64{}
	for _, name := range []string{"films/a.iso", "films/b.iso", "c.iso", "d.iso"} {
		f.large(name, 10<<30)
		inodes[name] = f.stat(name).Ino
	}
	receipt := f.commands(`mv films videos && mv c.iso ~/Documents/`, "rm d.iso")
	if got := f.rows(receipt.Changes.Files); got != "deleted d.iso, moved c.iso ~/Documents/c.iso, moved films videos+2" || receipt.Changes.HeldBytes != 10<<30 {
		t.Errorf("receipt: %s, holding %d", got, receipt.Changes.HeldBytes)
	}
	if usage, _ := f.History().Usage(); usage.CopiedBytes > 0 || f.stat("../Documents/c.iso").Ino != inodes["c.iso"] {
		t.Errorf("something was copied: %+v", usage)
	}
	testenv.Eventually(t, "the files that stay have one name", func() bool { return f.stat("videos/a.iso").Nlink == 1 })
	f.wantLeft(f.undo(protocol.Selection{}))
	for name, inode := range inodes {
		if stat := f.stat(name); stat.Ino != inode && (name != "d.iso" || !f.clones()) || stat.Nlink != 1 || stat.Size != 10<<30 {
			t.Errorf("%s: %+v", name, stat)
		}
	}

	f.wantLeft(f.redo(protocol.Selection{}))
	testenv.Must(t, f.History().Free(f.run()))
	usage, _ := f.History().Usage()
	if changes, _ := f.History().Changes(t.Context(), f.chat, f.run()); usage.HeldBytes > 0 || len(changes.Operations) > 0 {
		t.Errorf("after freeing: %+v, %+v", usage, changes)
	}
}

func TestACommandThatMayOverwriteALargeFileAsks(t *testing.T) {
	f := newFixture(t, `"undo": {"maxFileMB": 1, "maxFolderMB": 8}`)
	f.large("medium", 2<<20)
	before := testenv.Photograph(t, f.work)
	f.commands("echo x > medium") // small enough to copy after all
	f.undo(protocol.Selection{})
	f.same(before, f.work)

	f.large("big", 1<<30)
	if f.clones() {
		f.commands("echo x > big")
		if f.wantLeft(f.undo(protocol.Selection{})); f.stat("big").Size != 1<<30 {
			t.Error("the clone did not come back")
		}
		return
	}
	question := f.play(no, modeltest.Bash("echo x > big"), done)[0]
	if !strings.Contains(question.Reason, f.path("big")+" (too large to copy)") || len(question.Choices) != 1 || f.stat("big").Size != 1<<30 {
		t.Errorf("question = %+v", question)
	}
	f.play(chat, modeltest.Bash("perl -e 1"), modeltest.Bash("perl -e 2"), done)
	f.play(yes, modeltest.Bash("echo x > big"), done)
	if lost := latest[protocol.Receipt](f).Changes.NotCovered; len(lost) != 1 || lost[0].Path != f.path("big") {
		t.Errorf("not covered: %+v", lost)
	}
	f.wantLeft(f.undo(protocol.Selection{Run: f.run()}), "big", "too large to copy")
	f.want("big", "x\n")
}

func TestWhatIsNotCoveredIsStated(t *testing.T) {
	f := newFixture(t, "")
	f.write("app/node_modules/x/index.js", "1", "old/node_modules/y", "2", ".photo.jpg.icloud", "stub")
	receipt := f.commands("mv app moved; rm -r old; mkdir -p .venv/lib; touch .venv/pyvenv.cfg .venv/lib/z; mv .photo.jpg.icloud .b.jpg.icloud")
	if lost := receipt.Changes.NotCovered; len(lost) != 1 || lost[0].Path != f.path("old/node_modules") {
		t.Errorf("not covered: %+v", lost)
	}
	f.wantLeft(f.undo(protocol.Selection{}), "old/node_modules", "not covered")
	f.want("app/node_modules/x/index.js", "1", ".venv/lib/z", "-", ".photo.jpg.icloud", "stub")
	f.redo(protocol.Selection{})
	f.want("moved/node_modules/x/index.js", "1", ".venv/lib/z", "")

	if lost := f.commands("touch moved/node_modules/new").Changes; len(lost.NotCovered) != 1 || lost.Total != 0 {
		t.Errorf("changes = %+v", lost)
	}
	question := f.play(no, modeltest.Bash("rm .b.jpg.icloud"), done)[0]
	if usage, _ := f.History().Usage(); !strings.Contains(question.Reason, "placeholder") || usage.CopiedBytes > 0 {
		t.Errorf("question = %+v, usage = %+v", question, usage)
	}
}

func TestAtTheQuotaTheOldestGoesAndWorkGoesOn(t *testing.T) {
	f := newFixture(t, `"undo": {"quotaMB": 2}`)
	var runs []string
	for i := range 6 {
		f.commands(fmt.Sprintf("yes %d | head -c 600000 > a; cp a twin", i))
		runs = append(runs, f.run())
	}
	f.restart()
	usage, _ := f.History().Usage()
	if first, _ := f.History().Changes(t.Context(), f.chat, runs[0]); usage.CopiedBytes > 2<<20 || usage.CopiedBytes%600000 != 0 || usage.Runs < 2 || first.Total > 0 {
		t.Errorf("usage = %+v, first run = %+v", usage, first)
	}
	if f.wantLeft(f.undo(protocol.Selection{})); !strings.HasPrefix(testenv.Read(t, f.path("a")), "4\n") {
		t.Error("the last run was not undone")
	}
}

func TestAJobsChangesNeedConfirmationAndUndoStopsIt(t *testing.T) {
	const job = "until test -e go; do sleep 0.02; done; echo -n late > b; "
	for name, call := range map[string]func(string) modeltest.Reply{
		"background": func(sleep string) modeltest.Reply {
			return modeltest.Call("bash", `{"command":"echo -n x > a; `+job+sleep+`","background":true}`)
		},
		"ampersand": func(sleep string) modeltest.Reply {
			return modeltest.Bash("echo -n x > a; (" + job + sleep + ") & echo ok")
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, sleep := newFixture(t, ""), testenv.UniqueSleep()
			f.write("a", "1", "b", "2")
			f.play(nil, call(sleep), done)
			f.write("go", "")
			testenv.Eventually(t, "the job has written", func() bool { return len(testenv.Find(t, sleep)) > 0 && testenv.Read(t, f.path("b")) == "late" })

			other, err := engine.Open(f.dir, engine.Options{})
			testenv.Must(t, err)
			restored, err := other.History().Undo(t.Context(), engine.Within{Folder: f.work}, protocol.Selection{})
			testenv.Must(t, errors.Join(err, other.Close()))
			if len(restored.Left) < 2 || !strings.Contains(restored.Left[len(restored.Left)-1].Reason, "background job") {
				t.Errorf("restored = %+v", restored)
			}
			testenv.WaitGone(t, testenv.Find(t, sleep)...)
			f.want("b", "late", "go", "")
			f.wantLeft(f.undo(protocol.Selection{Force: true}))
			f.want("a", "1", "b", "2", "go", "-")
		})
	}
}

func TestJobsCanBeListedReadAndStopped(t *testing.T) {
	f, sleep := newFixture(t, ""), testenv.UniqueSleep()
	f.commands("export WORD=hello; mkdir d; cd d")
	f.use("bash", `{"command":"until test -e go; do sleep 0.02; done; echo $WORD from $PWD; exit 3","background":true}`)
	f.commands(sleep+" & echo ok", "touch go")
	for _, c := range []struct{ tool, arguments, says string }{
		{"job_output", `{"id":1,"wait":60}`, "Job 1 ended with exit code 3.\nhello from " + f.path("d")},
		{"job_list", `{}`, "Job 2 is running: " + sleep},
		{"job_stop", `{"id":2}`, "Job 2 was stopped"},
		{"job_stop", `{"id":9}`, "no such job"},
		{"bash", `{"command":"echo $WORD"}`, "[OK]\nhello"},
	} {
		if got := f.use(c.tool, c.arguments).Content; !strings.Contains(got, c.says) {
			t.Errorf("%s: %q", c.tool, got)
		}
	}
	testenv.WaitGone(t, testenv.Find(t, sleep)...)
}

func TestTheShellFollowsItsFolderThroughAnUndo(t *testing.T) {
	f := newFixture(t, "")
	f.commands("mkdir d; cd d; echo 1 > a")
	f.undo(protocol.Selection{})
	f.redo(protocol.Selection{})
	if got := f.use("bash", `{"command":"cat a"}`).Content; got != "[OK]\n1" {
		t.Errorf("the model was told %q", got)
	}
}

func TestACommandThatCannotWriteTakesNoCheckpoint(t *testing.T) {
	f := newFixture(t, "")
	f.newChat(protocol.NewChat{})
	indexes := func() int {
		entries, _ := filepath.Glob(filepath.Join(f.dir.Undo(), "folders", "*"))
		return len(entries)
	}
	testenv.Eventually(t, "the first chat's folder has its checkpoint", func() bool { return indexes() == 1 })
	if f.commands("ls | wc -l"); indexes() != 1 {
		t.Error("there is a checkpoint of the scratch folder")
	}
	if receipt := f.commands("ls() { touch made; }", "ls"); receipt.Changes.Total != 1 {
		t.Errorf("a function in place of ls: %+v", receipt)
	}
}

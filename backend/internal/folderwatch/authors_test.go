package folderwatch_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/engine"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestARunsOwnChangesAndTheirUndoAndRedoSetNothingOff(t *testing.T) {
	f := newFixture(t)
	f.watch(protocol.FolderWatch{Subfolders: true})
	f.model.Add(modeltest.Call("write_file", `{"path": "log.txt", "content": "sorted"}`))
	f.play(`for f in *.pdf; do d=Documents; mkdir -p "$d"; mv "$f" "$d/"; done; date >> log.txt`, `cp Documents/* . && gzip *.pdf`)
	f.drop("a.pdf")
	f.expect("a.pdf")
	run := protocol.Selection{Run: f.ended("sort").Run}
	f.quiet()

	terminal, err := engine.Open(f.dir, engine.Options{Origin: "terminal"})
	testenv.Must(t, err)
	defer func() { testenv.Must(t, terminal.Close()) }()
	takeBack := func() {
		_, err := terminal.History().Undo(t.Context(), engine.Within{Chat: undo.AnyChat}, run)
		if testenv.Must(t, err); !testenv.Exists(f.path("a.pdf")) {
			t.Fatal("it is not undone")
		}
	}
	takeBack()
	f.quiet()
	_, err = terminal.History().Redo(t.Context(), engine.Within{Chat: undo.AnyChat}, run)
	if testenv.Must(t, err); !testenv.Exists(f.path("a.pdf.gz")) {
		t.Fatal("it is not redone")
	}
	f.quiet()
	f.stop()
	takeBack()
	f.serve()
	f.quiet()

	// The very file that the undo put back counts when the user brings it again.
	away := filepath.Join(f.beside("Desktop"), "a.pdf")
	testenv.Must(t, os.Rename(f.path("a.pdf"), away))
	f.quiet()
	f.play()
	testenv.Must(t, os.Rename(away, f.path("a.pdf")))
	f.expect("a.pdf")
}

func TestWhatTheUserDropsDuringACommandGetsARun(t *testing.T) {
	f := newFixture(t)
	f.drop("big.iso.crdownload")
	f.watch(protocol.FolderWatch{})
	f.play(f.held(`for f in *.txt; do mv "$f" "$(echo "$f" | tr a-z A-Z)"; done; echo 1 > count.log`))
	f.play()
	f.drop("a.txt")
	f.expect("a.txt")
	f.during(func() {
		f.drop("dropped.pdf")
		f.rename("big.iso.crdownload", "big.iso")
	})
	f.expect("big.iso", "dropped.pdf")
	f.quiet()
	f.undoSpares("big.iso", "dropped.pdf")
	if !testenv.Exists(f.path("a.txt")) || testenv.Exists(f.path("count.log")) || testenv.Exists(f.path("big.iso.crdownload")) {
		t.Error("the run itself is not undone")
	}
}

func TestWhatAppearsDuringAProgramIsKeptForTheNextRunUnlessItsAuthorShows(t *testing.T) {
	f := newFixture(t)
	testenv.Write(t, f.path(".convert"), "cp photo.png photo.jpg; echo > unexplained.txt; echo > $1")
	f.watch(protocol.FolderWatch{})
	f.play(f.held("sh .convert named.txt"))
	f.drop("photo.png")
	f.expect("photo.png")
	f.during(func() { f.drop("dropped.pdf") })
	f.ended("sort")

	f.play(f.held("sh .convert named.txt"))
	f.play()
	f.drop("later.txt")
	if message := f.expect("later.txt", "dropped.pdf", "unexplained.txt"); !strings.Contains(message, "may be its own work (2 files):\n- dropped.pdf") {
		t.Error(message)
	}
	f.during(func() {
		f.drop("fetched.zip.part")
		f.rename("fetched.zip.part", "fetched.zip")
	})
	f.expect("fetched.zip")
	f.ended("sort")
	f.undoSpares("fetched.zip")
}

// undoSpares undoes the latest run that changed files, which must leave and name just these.
func (f *fixture) undoSpares(names ...string) {
	f.t.Helper()
	restored, err := f.History().Undo(f.t.Context(), engine.Within{Folder: f.folder}, protocol.Selection{})
	testenv.Must(f.t, err)
	for i, name := range names {
		if len(restored.Left) != len(names) || restored.Left[i].Path != f.path(name) || !testenv.Exists(f.path(name)) {
			f.t.Fatalf("want %q spared, got %+v", names, restored)
		}
	}
}

func TestWatchersHandFilesOnButNotBack(t *testing.T) {
	f := newFixture(t)
	invoices := f.beside("Invoices")
	f.add("file", protocol.FolderWatch{Folder: invoices}, protocol.Permission{Kind: protocol.WriteFolder, Subject: f.folder})
	f.add("sort", protocol.FolderWatch{}, protocol.Permission{Kind: protocol.WriteFolder, Subject: invoices})
	f.serve()
	// Each run's requests may come between the other's.
	byRun := func(stream *modeltest.Stream) {
		switch request := stream.Request; {
		case len(request.Messages) > 2:
			done(stream)
		case strings.Contains(request.Last(), "Do sort"):
			modeltest.Bash("mv a.pdf " + invoices)(stream)
		default:
			modeltest.Bash("mv a.pdf " + f.path("back.pdf"))(stream)
		}
	}
	f.model.Add(byRun, byRun, byRun, byRun)
	f.drop("a.pdf")
	f.expect("a.pdf")
	if message := f.expect("a.pdf"); !strings.Contains(message, "Do file") || f.ended("file").Changed == 0 {
		t.Fatalf("%+v\n%s", f.ended("file"), message)
	}
	f.quiet()
}

func TestRunsThatEchoThroughAnotherProgramAreHeld(t *testing.T) {
	f := newFixture(t)
	f.watch(protocol.FolderWatch{})
	for i := range 11 {
		f.model.Add(func(stream *modeltest.Stream) {
			testenv.Write(t, f.path("synced.txt"), strings.Repeat("x", i))
			done(stream)
		})
	}
	f.drop("synced.txt")
	for range 11 {
		f.expect("synced.txt")
	}
	f.problem("may have set each other off")
	f.play()
	f.drop("new.txt")
	f.expect("new.txt", "synced.txt")
	f.problem("")
}

package sandbox

import (
	"fmt"
	"os"
	"testing"

	"osagent/internal/testenv"
)

// moves reports whether mv renamed a file, where it could have copied it.
func (f *fixture) moves(from, to string) bool {
	f.t.Helper()
	testenv.Write(f.t, f.inHome(from), "content")
	file, err := os.Open(f.inHome(from)) // held open, so that a copy cannot get its inode number
	testenv.Must(f.t, err)
	defer file.Close()
	before, _ := file.Stat()
	f.must("mv ~/" + from + " ~/" + to)
	after, err := os.Stat(f.inHome(to))
	testenv.Must(f.t, err)
	return os.SameFile(before, after)
}

func TestMovesBetweenGrantsDoNotCopyAndOpenNothingElse(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		for _, name := range []string{"notes", "beside/a", "deep/beside", "deep/other/.git/config", ".ssh/key"} {
			testenv.Write(t, f.inHome(name), secret)
		}
		f.Writable = []string{"~/deep/other"}
		for _, f.ConfineReads = range []bool{false, true} {
			if !f.moves("work/a", "deep/other/a") || !f.moves("deep/other/b", "work/b") {
				t.Error("a move copied")
			}
			f.wantRead(f.inHome(".ssh/key"), false)
			f.wantRead(f.inHome("deep/beside"), !f.ConfineReads)
			f.mustNot("touch ~/new", "mkdir ~/deep/new", "ln -s a ~/link", "echo >~/notes", "truncate -s0 ~/notes", "rm ~/notes", "rm ~/beside/a",
				"mv ~/deep/beside .", "ln ~/notes linked", "mv b ~/b", "mv ~/deep ~/aside", "mv ~/deep/other .", "rm -rf ~/work/* && rmdir ~/work")
			if f.view().Kind == Bubblewrap {
				f.mustNot("chmod 0 ~/notes", "chmod 0 ~/beside", "touch ~/beside/a", "touch ~/deep/beside", "echo >~/deep/other/.git/config", "mv ~/deep/other/.git .")
			}
		}
		f.mustNot("ls ~", "test -e /proc/self/fd/4")
		before := f.view()
		testenv.Write(t, f.inHome("arrived"), "")
		testenv.Must(t, os.Remove(f.inHome("notes")))
		if !before.Same(f.view()) {
			t.Error("a bystander would restart the shell")
		}
	})
}

func TestAFileThatArrivesBesideTheGrantsCannotBeWritten(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		cmd, err := f.view().Command("sh", "-c", "echo >~/late; rm -f ~/late; mv ~/late .; echo >ran")
		testenv.Must(t, err)
		testenv.Write(t, f.inHome("late"), secret)
		if problem := try(cmd); problem != "" || testenv.Read(t, f.inHome("late")) != secret {
			t.Errorf("it changed, or the command failed: %s", problem)
		}
	})
}

func TestGrantsThatCannotBeJoinedStayApart(t *testing.T) {
	f := newFixture(t)
	testenv.Write(t, f.inHome("other/keep"), "")
	f.Writable = []string{"~/other"}
	f.forced = new(probeLinux(bubblewrapPlaces, 0))
	if f.moves("work/a", "other/a") {
		t.Error("joined without Landlock")
	}
	f.forced = nil
	for i := range maxBystanders + 1 {
		testenv.Write(t, f.inHome(fmt.Sprint(i)), "")
	}
	if f.moves("work/b", "other/b") {
		t.Error("joined past the limit")
	}
	f.mustNot("touch ~/new")
}

//go:build linux

package sandbox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"osagent/internal/testenv"
)

func placeIn(t *testing.T, folder, name string) place {
	root, err := os.OpenRoot(folder)
	testenv.Must(t, err)
	t.Cleanup(func() { root.Close() })
	return place{root, name}
}

func TestAMoveToAnotherDiskKeepsEverythingOrChangesNothing(t *testing.T) {
	here := testenv.Folder(t)
	there, err := os.MkdirTemp("/dev/shm", "osagent-test-")
	testenv.Must(t, err)
	defer os.RemoveAll(there)
	from, to := placeIn(t, here, "d"), placeIn(t, there, "e")
	file, then := filepath.Join(here, "d/sub/file"), time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	testenv.Write(t, file, "content")
	testenv.Must(t, errors.Join(os.Chmod(file, 0o751), os.Chtimes(file, then, then), os.Symlink("/nowhere", here+"/d/link"),
		os.Mkdir(here+"/d/empty", 0o710), syscall.Mkfifo(here+"/d/pipe", 0o600)))
	if err := renameNew(from, to); !errors.Is(err, errOtherDisk) {
		t.Fatalf("the two folders should be on different file systems: %v", err)
	}
	wantUnchanged := func(err error, says string) {
		t.Helper()
		if left, _ := os.ReadDir(there); err == nil || !strings.Contains(err.Error(), says) || len(left) > 0 || testenv.Read(t, file) != "content" {
			t.Errorf("%v, leaving %v", err, left)
		}
	}
	wantUnchanged(moveByCopy(t.Context(), from, to), "special file")
	testenv.Must(t, os.Remove(here+"/d/pipe"))
	stopped, stop := context.WithCancel(t.Context())
	stop()
	wantUnchanged(moveByCopy(stopped, from, to), "canceled")

	testenv.Must(t, moveByCopy(t.Context(), from, to))
	info, _ := os.Stat(there + "/e/sub/file")
	empty, _ := os.Stat(there + "/e/empty")
	target, _ := os.Readlink(there + "/e/link")
	if testenv.Read(t, there+"/e/sub/file") != "content" || info.Mode() != 0o751 || !info.ModTime().Equal(then) || empty.Mode().Perm() != 0o710 ||
		target != "/nowhere" || testenv.Exists(here+"/d") {
		t.Errorf("got %v at %v, %v and a link to %q", info.Mode(), info.ModTime(), empty.Mode(), target)
	}
}

func TestNoWayOfMovingReplacesAnything(t *testing.T) {
	byCopy := func(from, to place) error { return moveByCopy(t.Context(), from, to) }
	for name, move := range map[string]func(from, to place) error{"rename": renameNew, "claim": renameByClaim, "respell": respell, "copy": byCopy} {
		for _, inside := range []string{"", "/inside"} {
			folder := testenv.Folder(t)
			testenv.Write(t, folder+"/a"+inside, "mine")
			testenv.Write(t, folder+"/file", "theirs")
			testenv.Must(t, errors.Join(os.Mkdir(folder+"/empty", 0o755), os.Symlink("absent", folder+"/link")))
			for _, taken := range []string{"file", "empty", "link"} {
				if err := move(placeIn(t, folder, "a"), placeIn(t, folder, taken)); !errors.Is(err, fs.ErrExist) {
					t.Errorf("%s onto %s: %v", name, taken, err)
				}
			}
			testenv.Must(t, move(placeIn(t, folder, "a"), placeIn(t, folder, "A")))
			if left, _ := os.ReadDir(folder); len(left) != 4 || testenv.Read(t, folder+"/A"+inside) != "mine" || testenv.Read(t, folder+"/file") != "theirs" {
				t.Errorf("%s left %v", name, left)
			}
		}
	}
}

func TestATreeRefusesALinkSwappedInAfterItsListing(t *testing.T) {
	f := newFixture(t)
	testenv.Write(t, f.inHome(".ssh/key"), secret)
	view := f.view()
	files, err := view.Tree(".")
	testenv.Must(t, errors.Join(err, os.Symlink(f.inHome(".ssh"), f.inHome("work/sub")), syscall.Mkfifo(f.inHome("work/pipe"), 0o600)))
	for _, name := range []string{"sub/key", "../.ssh/key", "pipe"} {
		if _, err := files.Open(name); err == nil {
			t.Errorf("opened %s", name)
		}
	}
	if entries, err := fs.ReadDir(files, "sub"); err == nil {
		t.Errorf("listed %v", entries)
	}
	for _, name := range []string{"work/sub", "work/sub/key"} {
		if _, err := view.openThenJudge(f.inHome(name), f.inHome(name)); err == nil {
			t.Errorf("the other way opened %s", name)
		}
	}
}

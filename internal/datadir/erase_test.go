package datadir_test

import (
	"os"
	"path/filepath"
	"testing"

	"osagent/internal/datadir"
	"osagent/internal/testenv"
)

func TestOnlyOSagentsOwnFolderIsErased(t *testing.T) {
	for _, c := range []struct {
		folder, file string
		erased       bool
	}{{".osagent", "notes.txt", true}, {"disk/.osagent", "notes.txt", false}, {"data", ".tools-of-mine", false}, {"data", ".osagent.db-wal", true}} {
		home := testenv.Folder(t)
		t.Setenv("HOME", home)
		t.Setenv(datadir.Variable, filepath.Join(home, c.folder))
		dir, err := datadir.Open()
		testenv.Must(t, err)
		testenv.Write(t, filepath.Join(string(dir), c.file), "")
		begun := false
		err = dir.Erase(func() error { begun = true; return nil })
		if (err == nil) != c.erased || begun != c.erased || testenv.Exists(filepath.Join(string(dir), c.file)) == c.erased || testenv.Exists(string(dir)) == c.erased {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestALinkedFolderCanBeUsedAfterItIsErased(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	testenv.Must(t, os.Symlink(t.TempDir(), link))
	t.Setenv(datadir.Variable, link)
	dir, err := datadir.Open()
	testenv.Must(t, err)
	testenv.Write(t, dir.Config(), "{}")
	testenv.Must(t, dir.Erase(func() error { return nil }))
	if _, err := datadir.Open(); err != nil || testenv.Exists(dir.Config()) {
		t.Error("it is unusable, or was not emptied:", err)
	}
}

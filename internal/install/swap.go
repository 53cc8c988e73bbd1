package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gofrs/flock"

	"osagent/internal/atomicfile"
	"osagent/internal/release"
)

const (
	sideEnding = ".update"
	// previousName has the version before, from which processes may still be running.
	previousName = "previous"
)

// sideFolder is beside root, so that it is on the same disk.
func sideFolder(root string) string {
	return filepath.Join(filepath.Dir(root), "."+filepath.Base(root)+sideEnding)
}

// replace has stage make a release in a scratch folder, tries it, and swaps it in at root.
func replace(ctx context.Context, root string, stage func(scratch string) (release.Copy, error)) error {
	side := sideFolder(root)
	scratch, previous := filepath.Join(side, "new"), filepath.Join(side, previousName)
	if err := os.MkdirAll(side, 0o755); err != nil {
		return fmt.Errorf("%w; you must be able to write to %s", err, filepath.Dir(root))
	}
	lock := flock.New(filepath.Join(side, "lock"))
	defer lock.Close()
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return errors.New("another install or update is under way; wait for it")
	}
	old, err := release.Read(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	defer func() { _ = removeAll(scratch) }() // or else the next update does
	if err := errors.Join(removeAll(scratch), os.Mkdir(scratch, 0o755)); err != nil {
		return err
	}
	staged, err := stage(scratch)
	if err != nil {
		return err
	}
	if err := flush(staged); err != nil {
		return err
	} else if err := tryCore(ctx, staged); err != nil {
		return err
	}
	if old.Edition == release.Desktop { // a window that worked must go on working
		if err := WindowProblem(ctx, staged); err != nil && WindowProblem(ctx, old) == nil {
			return err
		}
	}
	if err := removeAll(previous); err != nil {
		return fmt.Errorf("%w; the version before this one may still be running, so quit OSagent everywhere and try again", err)
	}
	undo, err := swap(old, staged, previous)
	if err == nil {
		err = tryCore(context.WithoutCancel(ctx), release.Copy{Manifest: staged.Manifest, Root: root})
	}
	if err != nil {
		if failed := undo(); failed != nil {
			return fmt.Errorf("%w. Going back failed too (%w): the old version's files are in %s", err, failed, previous)
		}
		return err
	}
	pruneFolders(old)
	return nil
}

// flush keeps a power cut from leaving empty files where a whole version was.
func flush(staged release.Copy) error {
	for _, name := range staged.Files {
		file, err := os.OpenFile(staged.Path(name), os.O_WRONLY, 0)
		if err != nil {
			return err
		} else if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// swap exchanges the two folders in one step where the system can, and the folder holds nothing
// of the user's. Otherwise it moves file by file. Undo takes back what was done, also after an error.
func swap(old, staged release.Copy, previous string) (undo func() error, err error) {
	if runtime.GOOS != "windows" && holdsOnlyItsOwn(old) && os.Rename(staged.Root, previous) == nil {
		back := func() error { return exchange(previous, old.Root) }
		if back() == nil {
			return back, nil
		} else if err := os.Rename(previous, staged.Root); err != nil {
			return func() error { return nil }, err
		}
	}
	var moved [][2]string
	move := func(from, to string) error {
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), atomicfile.Rename(from, to)); err != nil {
			return err
		}
		moved = append(moved, [2]string{from, to})
		return nil
	}
	undo = func() (err error) {
		for _, done := range slices.Backward(moved) {
			err = errors.Join(err, atomicfile.Rename(done[1], done[0]))
		}
		return err
	}
	dropped := slices.DeleteFunc(slices.Clone(old.Files), func(file string) bool { return slices.Contains(staged.Files, file) })
	for _, file := range slices.Concat(dropped, staged.Files) {
		if _, err = os.Lstat(old.Path(file)); err == nil {
			err = move(old.Path(file), filepath.Join(previous, filepath.FromSlash(file)))
		} else if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		if err == nil && !slices.Contains(dropped, file) {
			err = move(staged.Path(file), old.Path(file))
		}
		if err != nil {
			break
		}
	}
	return undo, err
}

func holdsOnlyItsOwn(c release.Copy) bool {
	return filepath.WalkDir(c.Root, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(c.Root, path)
		if err == nil && !entry.IsDir() && !slices.Contains(c.Files, filepath.ToSlash(name)) {
			return fs.ErrExist
		}
		return err
	}) == nil
}

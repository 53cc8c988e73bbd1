package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Move renames each of from to its partner in to, in order, and returns how many
// it finished. It moves nothing unless the rules allow them all. It creates
// folders, never replaces anything, and moves a link rather than its target.
func (v View) Move(ctx context.Context, from, to []string) (int, error) {
	sources, targets := make([]string, len(from)), make([]string, len(from))
	for i := range from {
		var err error
		if sources[i], targets[i], err = v.checkMove(ctx, from[i], to[i]); err != nil {
			return 0, err
		}
	}
	for i := range from {
		err := ctx.Err()
		if err == nil {
			err = v.moveOne(ctx, sources[i], targets[i])
		}
		if err != nil {
			return i, err
		}
	}
	return len(from), nil
}

func (v View) checkMove(ctx context.Context, from, to string) (source, target string, err error) {
	if source, err = v.Locate(from); err != nil {
		return "", "", err
	}
	if target, err = v.Locate(to); err != nil {
		return "", "", err
	}
	if Within(v.policy.Workspace, source) || Within(v.policy.tmp(), v.rules.realPath(source)) {
		return "", "", refusal{text: from + " is or holds one of this chat's own folders, so it cannot be moved; move what is in it"}
	}
	return source, target, v.checkCarried(ctx, source, target)
}

// checkCarried judges all that a move carries, where it is and where it would
// land. A folder must not take a secret out from under its rule, or bring a file
// to a place that could not be written directly.
func (v View) checkCarried(ctx context.Context, source, target string) error {
	for _, path := range []string{source, target} {
		if v.guarded(path) {
			return protectedError(path)
		} else if v.access(path) != writable {
			return v.readOnlyError(path)
		}
	}
	root := v.rules.realPath(source)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil && entry != nil {
			return fmt.Errorf("%s holds a folder that cannot be checked: %w", source, err)
		}
		rest := path[len(root):]
		switch {
		case v.access(source+rest) == hidden:
			return refusal{source + " holds credentials or private data that the sandbox hides, so it cannot be moved", ErrHidden}
		case filepath.Base(rest) == ".git" && !v.rules.match(source+rest).guard && !v.runsLater(target+rest):
			return skip(entry) // a whole repository takes its hooks along, which is no new code
		case v.access(source+rest) != writable:
			return refusal{fmt.Sprintf("%s cannot be moved: it holds %s, which is protected", source, source+rest), ErrProtected}
		case v.access(target+rest) != writable:
			return refusal{fmt.Sprintf("%s cannot be moved there: it would create %s, which is protected", source, target+rest), ErrProtected}
		}
		return ctx.Err()
	})
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// place is a name in an open folder, which no link can be swapped in for.
type place struct {
	folder *os.Root
	name   string
}

func (p place) temporary() place { return place{p.folder, ".osagent-" + rand.Text()[:10]} }

func (v View) placeOf(path string) (place, error) {
	source := v.rules.realPath(path)
	folder, err := v.openParent(path, source)
	return place{folder, filepath.Base(source)}, named(path, err)
}

func (v View) moveOne(ctx context.Context, source, target string) error {
	if _, err := os.Lstat(v.rules.realPath(source)); err != nil {
		return named(source, err)
	}
	// Checked again, since an earlier move may have changed what this one carries.
	if err := v.checkCarried(ctx, source, target); err != nil {
		return err
	}
	from, err := v.placeOf(source)
	if err != nil {
		return err
	}
	defer from.folder.Close()
	to, err := v.placeOf(target)
	if err != nil {
		return err
	}
	defer to.folder.Close()
	if filepath.Dir(source) == filepath.Dir(target) && strings.EqualFold(from.name, to.name) {
		err = respell(from, to)
	} else if err = renameNew(from, to); errors.Is(err, errOtherDisk) {
		err = moveByCopy(ctx, from, to)
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists", target)
	}
	return named(source, err)
}

// respell changes only a name's case. Where case does not count, a direct rename
// may fail or do nothing, but the new name is free once the file has stepped aside.
func respell(from, to place) error {
	aside := from.temporary()
	if err := renameNew(from, aside); err != nil {
		return err
	}
	err := renameNew(aside, to)
	if err != nil && renameNew(aside, from) != nil {
		return fmt.Errorf("it could not be renamed, and is now called %s", aside.name)
	}
	return err
}

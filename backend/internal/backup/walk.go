package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/sandbox"
)

// found is a file, folder or link that goes into a backup under name. It is base inside folder.
type found struct {
	name   string
	folder *os.Root
	base   string
	info   fs.FileInfo
}

// walker goes through folders that the model may be changing. Each step is taken inside
// the folder that it has open, so a link that is swapped in meanwhile cannot lead out.
type walker struct {
	ctx  context.Context
	data string
	// omit is asked about each name below where a walk starts.
	omit  func(name string) bool
	visit func(found) error
	skip  func(name string, why error)
}

// walk visits what is at a path, and all inside it.
func (w walker) walk(name, path string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		w.skip(name, err)
		return nil
	}
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		w.skip(name, err)
		return nil
	}
	defer func() { _ = folder.Close() }()
	return w.step(name, folder, filepath.Base(path))
}

func (w walker) step(name string, folder *os.Root, base string) error {
	info, err := folder.Lstat(base)
	switch {
	case w.ctx.Err() != nil:
		return w.ctx.Err()
	case errors.Is(err, fs.ErrNotExist): // it has just been removed
	case err != nil:
		w.skip(name, err)
	case depth(name) > deepest:
		w.skip(name, fmt.Errorf("it is more than %d folders deep", deepest))
	case info.Mode()&fs.ModeSymlink != 0 && depth(name) < linkDepth:
		return w.follow(name, filepath.Join(folder.Name(), base))
	case info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0:
		return w.visit(found{name, folder, base, info})
	case info.IsDir():
		if err := w.visit(found{name, folder, base, info}); err != nil {
			return err
		}
		inner, err := folder.OpenRoot(base)
		if err != nil {
			w.skip(name, err)
			return nil
		}
		defer func() { _ = inner.Close() }()
		return w.inside(name, inner)
	}
	return nil // a socket or a pipe holds nothing
}

func (w walker) inside(name string, folder *os.Root) error {
	entries, err := fs.ReadDir(folder.FS(), ".")
	if err != nil {
		w.skip(cmp.Or(name, "."), err)
	}
	for _, entry := range entries {
		if inner := path.Join(name, entry.Name()); !w.omit(inner) {
			if err := w.step(inner, folder, entry.Name()); err != nil {
				return err
			}
		}
	}
	return nil
}

// follow goes on through a link that the user made, as to a dotfiles folder.
func (w walker) follow(name, link string) error {
	top, _, nested := strings.Cut(name, "/")
	target := sandbox.RealPath(link)
	inData, _ := filepath.Rel(w.data, target) // "" on another drive
	switch {
	case nested && !slices.Contains([]string{"memory", "skills", "agents", ".tools"}, top):
		w.skip(name, errors.New("it is a link, where none is followed"))
	case sandbox.Within(w.data, target) || belongsToComputer(filepath.ToSlash(inData)) || slices.Contains([]string{configName, chatsName}, inData):
		w.skip(name, errors.New("it is a link that would bring in keys or models"))
	default:
		return w.walk(name, link)
	}
	return nil
}

// omissions words the first few files that were passed over, and counts them all.
type omissions struct {
	first []string
	count int
}

func (o *omissions) add(name string, why error) {
	const mostNamed = 10
	if failed, named := errors.AsType[*fs.PathError](why); named {
		why = failed.Err
	} else if failed, named := errors.AsType[*os.LinkError](why); named {
		why = failed.Err
	}
	if o.count++; o.count <= mostNamed {
		o.first = append(o.first, fmt.Sprintf("%q (%v)", name, why))
	}
}

func (o *omissions) list() []string {
	if more := o.count - len(o.first); more > 0 {
		return append(slices.Clip(o.first), fmt.Sprint(more, " more"))
	}
	return o.first
}

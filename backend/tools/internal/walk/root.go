package walk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Root is a file or folder to walk.
type Root struct {
	Files fs.FS
	Info  fs.FileInfo
	// Path is the full one.
	Path string
	// name is as the model wrote it.
	name     string
	ignoring bool
	// inherited are the rules from the repository around the root, and above is the way from its top.
	inherited *ignoreRules
	above     string
}

// Open follows links in name itself. An empty name is the current folder.
func Open(files FS, name string) (Root, error) {
	root := Root{name: filepath.ToSlash(cmp.Or(name, "."))}
	var err error
	if root.Path, err = files.Resolve(root.name); err != nil {
		return root, err
	}
	if root.Info, err = files.Lstat(root.Path); errors.Is(err, fs.ErrNotExist) {
		return root, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	} else if err != nil {
		return root, err
	}
	root.Files, err = files.Tree(root.Path)
	return root, err
}

// Name returns a name by which the model can use a path from the root.
func (r Root) Name(path string) string {
	switch {
	case path == ".":
		return r.name
	case r.name == "." || r.name == "./":
		if strings.HasPrefix(path, "~/") || path == "~" { // not the home folder
			return "./" + path
		}
		return path
	}
	return strings.TrimSuffix(r.name, "/") + "/" + path
}

// Label is Name, with a slash after a folder.
func (r Root) Label(entry Entry) string {
	if entry.IsDir() {
		return r.Name(entry.Path) + "/"
	}
	return r.Name(entry.Path)
}

// Ignoring returns a root whose walk obeys ignore files, including those above it
// in its repository. If those exclude the root itself, it was asked for all the
// same, and they do not count.
func (r Root) Ignoring(files FS) Root {
	r.ignoring = true
	var steps []string
	for folder := r.Path; r.Info.IsDir(); folder = filepath.Dir(folder) {
		if _, err := files.Lstat(filepath.Join(folder, ".git")); err == nil {
			r.inherited, r.above = rulesDownTo(files, folder, steps)
			break
		}
		if filepath.Dir(folder) == folder {
			break
		}
		steps = slices.Insert(steps, 0, filepath.Base(folder))
	}
	return r
}

func rulesDownTo(files FS, top string, steps []string) (rules *ignoreRules, way string) {
	repository, err := files.Tree(top)
	if err != nil {
		return nil, ""
	}
	for _, step := range steps {
		entries, _ := fs.ReadDir(repository, cmp.Or(strings.TrimSuffix(way, "/"), "."))
		if rules = rules.enter(repository, way, way, entries); rules.ignores(way+step, step, true) || isNoise(step) {
			return nil, ""
		}
		way += step + "/"
	}
	return rules, way
}

package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// Locate is Resolve, except that a link in the last place is not followed.
func (v View) Locate(name string) (string, error) {
	folder, last := filepath.Split(strings.TrimRight(filepath.FromSlash(name), string(filepath.Separator)))
	if last == "" || last == "." || last == ".." || folder == "" && last == "~" || strings.ContainsRune(last, 0) {
		return v.Resolve(name)
	}
	parent, err := v.Resolve(folder + ".")
	if errors.Is(err, ErrHidden) { // a hidden folder can still lead to something granted
		return v.Resolve(name)
	} else if parent == "" {
		return "", err
	}
	path := filepath.Join(parent, last)
	switch v.access(path) {
	case hidden:
		return "", hiddenError(name)
	case unreadable:
		return path, unreadableError(name)
	}
	return path, nil
}

// Lstat describes what Locate names, without opening it.
func (v View) Lstat(name string) (fs.FileInfo, error) {
	path, err := v.Locate(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Lstat(v.rules.realPath(path))
	return info, named(name, err)
}

// Tree returns what is at and below name, for reading many files under one view.
// Its listings leave out what is hidden, and it follows no link below name.
func (v View) Tree(name string) (fs.FS, error) {
	root, err := v.Resolve(name)
	if err != nil {
		return nil, err
	}
	return &tree{view: v, near: v.forReading(root), root: root}, nil
}

type tree struct {
	view, near View
	root       string
	// branches holds a View for each folder in the root, with the few rules that bear on it.
	branches sync.Map
}

// forReading returns a view that says as v does what may be read in folder, but sooner.
func (v View) forReading(folder string) View {
	folder = strings.ToLower(folder)
	var bearing rules
	for _, r := range v.rules {
		if path := strings.ToLower(r.path); Within(folder, path) || Within(path, folder) {
			if r.access == writable {
				r.access = readOnly
			}
			bearing = append(bearing, r)
		}
	}
	v.rules = bearing
	return v
}

// viewOf returns the view by which to judge a name.
func (t *tree) viewOf(name string) *View {
	branch, _, deeper := strings.Cut(name, string(filepath.Separator))
	if !deeper || branch == "." {
		return &t.near
	}
	if known, ok := t.branches.Load(branch); ok {
		return known.(*View)
	}
	view := t.near.forReading(below(t.root, branch))
	t.branches.Store(branch, &view)
	return &view
}

// below joins a clean folder and a clean name, without the cost of cleaning them.
func below(folder, name string) string {
	switch {
	case name == ".":
		return folder
	case os.IsPathSeparator(folder[len(folder)-1]):
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}

// place returns a readable name's path as the model sees it, and where that really is.
func (t *tree) place(name string) (path, source string, err error) {
	local := filepath.FromSlash(name)
	// Not fs.ValidPath, which refuses the names that are not UTF-8.
	if local != filepath.Clean(local) || !filepath.IsLocal(local) {
		return "", "", fs.ErrInvalid
	}
	path, view := below(t.root, local), t.viewOf(local)
	if !view.access(path).canRead() {
		return "", "", hiddenError(path)
	}
	return path, view.rules.realPath(path), nil
}

// openThenJudge serves where the system cannot be told to refuse links.
func (v View) openThenJudge(path, source string) (*os.File, error) {
	if _, err := os.Readlink(source); err == nil {
		return nil, fmt.Errorf("%s is a link", path)
	}
	file, err := os.OpenFile(source, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, named(path, err)
	}
	if !v.accessOfOpen(file, "").canRead() {
		return nil, errors.Join(hiddenError(path), file.Close())
	}
	return file, nil
}

var errNotRegular = errors.New("not a regular file")

// Open opens a regular file. Folders are listed by ReadDir, which filters them.
func (t *tree) Open(name string) (fs.File, error) {
	path, source, err := t.place(name)
	if err != nil {
		return nil, err
	}
	if file, err := quickFile(source); err == nil {
		return file, nil
	} else if !errors.Is(err, errors.ErrUnsupported) {
		return nil, named(path, err)
	}
	file, err := t.view.openThenJudge(path, source)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !isPlainFile(info.Mode()) {
		return nil, errors.Join(named(path, errNotRegular), file.Close())
	}
	return file, nil
}

// kernelFolders hold no files of the user's, and some reads there never end.
var kernelFolders = []string{"/proc", "/sys"}

// ReadDir lists a folder, sorted by name.
func (t *tree) ReadDir(name string) ([]fs.DirEntry, error) {
	parent, source, err := t.place(name)
	if err != nil {
		return nil, err
	}
	folder, err := quickFolder(source)
	if errors.Is(err, errors.ErrUnsupported) {
		folder, err = t.view.openThenJudge(parent, source)
	}
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	view := t.viewOf(filepath.FromSlash(name + "/"))
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		path := below(parent, entry.Name())
		return !view.access(path).canRead() || slices.Contains(kernelFolders, path)
	})
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

const errOtherDisk = windows.ERROR_NOT_SAME_DEVICE

// renameNew renames, and fails with fs.ErrExist if the new name is taken.
func renameNew(from, to place) error {
	source, err := from.longPath()
	if err != nil {
		return err
	}
	target, err := to.longPath()
	if err != nil {
		return err
	}
	return windows.MoveFileEx(source, target, 0) // without flags it neither replaces nor copies
}

// longPath names the place by where its open folder is, in the form that has no length limit.
func (p place) longPath() (*uint16, error) {
	// That form would also create names that other programs cannot open.
	if !filepath.IsLocal(p.name) || strings.TrimRight(p.name, ". ") != p.name {
		return nil, windows.ERROR_INVALID_NAME
	}
	self, err := p.folder.Open(".")
	if err != nil {
		return nil, err
	}
	defer self.Close()
	folder, err := pathOf(self)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(folder, p.name)
	if share, found := strings.CutPrefix(path, `\\`); found {
		path = `UNC\` + share
	}
	return windows.UTF16PtrFromString(`\\?\` + path)
}

// copyAttributes has nothing to do: alternate streams are left behind.
func copyAttributes(_, _ *os.File) {}

// isPlainFile includes the files that a cloud drive marks as its own.
func isPlainFile(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

//go:build unix

package sandbox

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

const errOtherDisk = unix.EXDEV

// renameNew renames, and fails with fs.ErrExist if the new name is taken.
func renameNew(from, to place) error {
	return withFolders(from, to, func(source, target int) error {
		err := renameExclusive(source, from.name, target, to.name)
		if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) { // as on NFS, and much of FUSE
			return renameByClaim(from, to)
		}
		return err
	})
}

// renameByClaim first takes the new name in a way that fails if it is in use: by a
// hard link, or else by an empty stand-in, which is all that the rename replaces.
func renameByClaim(from, to place) error {
	info, err := from.folder.Lstat(from.name)
	if err != nil {
		return err
	}
	return withFolders(from, to, func(source, target int) error {
		finish := func() error { return unix.Renameat(source, from.name, target, to.name) }
		switch {
		case info.IsDir():
			err = to.folder.Mkdir(to.name, 0o700)
		case unix.Linkat(source, from.name, target, to.name, 0) == nil:
			finish = func() error { return from.folder.Remove(from.name) }
		default:
			var standIn *os.File
			if standIn, err = to.folder.OpenFile(to.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
				standIn.Close()
			}
		}
		if err != nil {
			return err
		}
		if err = finish(); err != nil {
			_ = to.folder.Remove(to.name)
		}
		return err
	})
}

func withFolders(from, to place, work func(source, target int) error) error {
	source, err := from.folder.Open(".")
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := to.folder.Open(".")
	if err != nil {
		return err
	}
	defer target.Close()
	return work(int(source.Fd()), int(target.Fd()))
}

// copyAttributes carries over tags and the like, where the new disk can hold them.
func copyAttributes(from, to *os.File) {
	const largest = 64 << 10
	names := make([]byte, largest)
	length, err := unix.Flistxattr(int(from.Fd()), names)
	if err != nil {
		return
	}
	for names = names[:length]; len(names) > 0; {
		name := unix.ByteSliceToString(names)
		names = names[min(len(name)+1, len(names)):]
		size, _ := unix.Fgetxattr(int(from.Fd()), name, nil)
		value := make([]byte, max(size, 0))
		if size, err := unix.Fgetxattr(int(from.Fd()), name, value); err == nil && size <= len(value) {
			_ = unix.Fsetxattr(int(to.Fd()), name, value[:size], 0)
		}
	}
}

func isPlainFile(mode fs.FileMode) bool { return mode.IsRegular() }

//go:build unix

package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

var listBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// list returns a folder's entries in order of name. It checks the folder's ID
// after opening it, so that a link swapped in on the way is not followed.
func list(path string, id ID) ([]Node, error) {
	folder, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(folder) }()
	if self, err := statAt(folder, "."); err != nil || self.ID != id {
		return nil, errors.Join(errReplaced, err)
	}
	buffer := listBuffers.Get().(*[32 << 10]byte)
	defer listBuffers.Put(buffer)
	var names []string
	for {
		n, err := unix.ReadDirent(folder, buffer[:])
		if err != nil && !errors.Is(err, unix.EINTR) {
			return nil, err
		} else if n == 0 {
			break
		}
		_, _, names = unix.ParseDirent(buffer[:max(n, 0)], -1, names)
	}
	slices.Sort(names)
	entries := make([]Node, 0, len(names))
	for _, name := range slices.Compact(names) {
		state, err := statAt(folder, name)
		if err == nil && state.Kind == Link {
			state.Target, err = os.Readlink(filepath.Join(path, name))
		}
		if err == nil {
			entries = append(entries, Node{Name: name, State: state})
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return entries, nil
}

func statPath(path string) (State, error) {
	state, err := statAt(unix.AT_FDCWD, path)
	if err == nil && state.Kind == Link {
		state.Target, err = os.Readlink(path)
	}
	return state, err
}

func stateOfMode(mode uint32) State {
	state := State{Kind: Special, Mode: fs.FileMode(mode & 0o777)}
	switch mode & unix.S_IFMT {
	case unix.S_IFREG:
		state.Kind = File
	case unix.S_IFDIR:
		state.Kind = Folder
	case unix.S_IFLNK:
		return State{Kind: Link}
	}
	for i, special := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if mode&(unix.S_ISVTX<<i) != 0 {
			state.Mode |= special
		}
	}
	return state
}

// openFile opens the very file that was listed.
func openFile(path string, id ID) (*os.File, error) {
	descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	var stat unix.Stat_t
	if err := unix.Fstat(descriptor, &stat); err != nil || stat.Ino != id.Inode {
		return nil, errors.Join(errReplaced, err, unix.Close(descriptor))
	}
	return os.NewFile(uintptr(descriptor), path), nil
}

func setTime(path string, modified int64) error {
	times := []unix.Timespec{unix.NsecToTimespec(modified), unix.NsecToTimespec(modified)}
	return unix.UtimesNanoAt(unix.AT_FDCWD, path, times, unix.AT_SYMLINK_NOFOLLOW)
}

// setOwner is allowed to fail: only root can give a file away.
func setOwner(path string, state State) { _ = os.Lchown(path, int(state.Owner), int(state.Group)) }

func linkCount(path string) uint64 {
	var stat syscall.Stat_t
	_ = syscall.Lstat(path, &stat)
	return uint64(stat.Nlink) //nolint:unconvert // its size differs between systems
}

// FreeBytes returns the room left on path's disk.
func FreeBytes(path string) (int64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(path, &stat)
	return int64(stat.Bavail * uint64(stat.Bsize)), err
}

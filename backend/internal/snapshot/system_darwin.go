package snapshot

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func statAt(folder int, name string) (State, error) {
	var stat unix.Stat_t
	err := error(unix.EINTR)
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	}
	state := stateOfMode(uint32(stat.Mode))
	state.Owner, state.Group, state.Modified, state.Changed = stat.Uid, stat.Gid, stat.Mtim.Nano(), stat.Ctim.Nano()
	// No birth time: setting an earlier modification time moves it, and APFS never reuses an inode.
	state.ID = ID{Device: uint64(stat.Dev), Inode: stat.Ino}
	state.Gap = cloudGap(filepath.Base(name), stat.Flags, 0)
	if state.Kind == File {
		state.Size = stat.Size
	}
	return state, err
}

// clone makes a new file that shares source's blocks until either is written.
func clone(source *os.File, path string) error {
	return unix.Fclonefileat(int(source.Fd()), unix.AT_FDCWD, path, 0)
}

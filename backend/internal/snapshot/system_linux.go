package snapshot

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func statAt(folder int, name string) (State, error) {
	var stat unix.Statx_t
	err := error(unix.EINTR)
	for errors.Is(err, unix.EINTR) {
		err = unix.Statx(folder, name, unix.AT_SYMLINK_NOFOLLOW|unix.AT_NO_AUTOMOUNT, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &stat)
	}
	nanoseconds := func(time unix.StatxTimestamp) int64 { return time.Sec*1e9 + int64(time.Nsec) }
	state := stateOfMode(uint32(stat.Mode))
	state.Owner, state.Group, state.Modified, state.Changed = stat.Uid, stat.Gid, nanoseconds(stat.Mtime), nanoseconds(stat.Ctime)
	state.ID = ID{Device: unix.Mkdev(stat.Dev_major, stat.Dev_minor), Inode: stat.Ino}
	if stat.Mask&unix.STATX_BTIME != 0 {
		state.ID.Birth = nanoseconds(stat.Btime)
	}
	if state.Kind == File {
		state.Size, state.Gap = int64(stat.Size), cloudGap(filepath.Base(name), 0, 0)
	}
	return state, err
}

// clone makes a new file that shares source's blocks until either is written.
func clone(source *os.File, path string) error {
	return create(path, func(file *os.File) error { return unix.IoctlFileClone(int(file.Fd()), int(source.Fd())) })
}

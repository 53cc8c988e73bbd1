package folderwatch

import (
	"errors"

	"golang.org/x/sys/unix"

	"osagent/backend/internal/ears"
	"osagent/backend/internal/snapshot"
)

// beingWritten asks for a read lease on each file, which is refused while it is open for writing.
// Only a file's owner may ask, and a network disk refuses for reasons of its own.
func beingWritten(files map[string]snapshot.State) map[string]bool {
	open := map[string]bool{}
	for path := range files {
		file, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		if err != nil {
			continue
		}
		_, err = unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_RDLCK)
		_, _ = unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_UNLCK) // a child that is starting may share the descriptor
		_ = unix.Close(file)
		open[path] = errors.Is(err, unix.EAGAIN) && ears.IsLocal(path)
	}
	return open
}

package sandbox

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// openWithoutLinks fails if any part of path is a link, so the path alone says what was opened.
func openWithoutLinks(path string) (*os.File, error) {
	how := unix.OpenHow{Flags: unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NONBLOCK | unix.O_NOCTTY, Resolve: unix.RESOLVE_NO_SYMLINKS}
	descriptor, err := unix.Openat2(unix.AT_FDCWD, path, &how)
	switch {
	case err == nil:
		return os.NewFile(uintptr(descriptor), path), nil
	case errors.Is(err, unix.EPERM), errors.Is(err, unix.EINTR): // some containers filter this call
		return nil, errors.ErrUnsupported
	}
	return nil, err
}

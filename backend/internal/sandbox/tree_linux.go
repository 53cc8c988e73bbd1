package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// openWithoutLinks fails if any part of path is a link, so the path alone says what was opened.
func openWithoutLinks(path string) (int, error) {
	how := unix.OpenHow{Flags: unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NONBLOCK | unix.O_NOCTTY, Resolve: unix.RESOLVE_NO_SYMLINKS}
	descriptor, err := unix.Openat2(unix.AT_FDCWD, path, &how)
	if errors.Is(err, unix.EPERM) || errors.Is(err, unix.EINTR) { // some containers filter this call
		err = errors.ErrUnsupported
	}
	return descriptor, err
}

func quickFolder(path string) (*os.File, error) {
	descriptor, err := openWithoutLinks(path)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), path), nil
}

func quickFile(path string) (fs.File, error) {
	descriptor, err := openWithoutLinks(path)
	if err != nil {
		return nil, err
	}
	var stat unix.Stat_t
	if unix.Fstat(descriptor, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return nil, errors.Join(errNotRegular, unix.Close(descriptor))
	}
	return &bareFile{descriptor, path}, nil
}

// bareFile does without the calls by which an os.File joins the poller, which
// cost a search as much as reading a small file does.
type bareFile struct {
	descriptor int
	path       string
}

func (f *bareFile) Read(buffer []byte) (int, error) {
	for {
		switch n, err := unix.Read(f.descriptor, buffer); {
		case err == nil && n == 0 && len(buffer) > 0:
			return 0, io.EOF
		case !errors.Is(err, unix.EINTR):
			return max(n, 0), err
		}
	}
}

func (f *bareFile) Stat() (fs.FileInfo, error) {
	twin, err := unix.FcntlInt(uintptr(f.descriptor), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(twin), f.path)
	defer file.Close()
	return file.Stat()
}

func (f *bareFile) Close() error {
	descriptor := f.descriptor
	f.descriptor = -1
	return unix.Close(descriptor)
}

package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

func pathOf(file *os.File) (string, error) {
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	_, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &buffer[0], uint32(len(buffer)), 0)
	path := windows.UTF16ToString(buffer)
	if share, found := strings.CutPrefix(path, `\\?\UNC\`); found {
		path = `\\` + share
	}
	path = strings.TrimPrefix(path, `\\?\`)
	// "file:stream" is judged as the file.
	if colon := strings.LastIndexByte(path, ':'); colon > 1 {
		path = path[:colon]
	}
	return path, err
}

// copyOwner has nothing to do: a new file inherits its folder's permissions.
func copyOwner(*os.File, fs.FileInfo) {}

// birthTime is not needed where a new file never gets the number of an old one.
func birthTime(string) int64 { return 0 }

func sameDevice(a, b string) bool {
	return strings.EqualFold(filepath.VolumeName(a), filepath.VolumeName(b))
}

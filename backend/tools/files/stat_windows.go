package files

import (
	"io/fs"
	"syscall"
	"time"
)

func birthTime(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Win32FileAttributeData); ok && stat.CreationTime.HighDateTime != 0 {
		return time.Unix(0, stat.CreationTime.Nanoseconds())
	}
	return time.Time{}
}

// spaceOf gives the length, since a listing tells neither the space taken nor hard links.
func spaceOf(info fs.FileInfo) (bytes int64, shared fileID) { return info.Size(), fileID{} }

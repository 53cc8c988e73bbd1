//go:build unix

package files

import (
	"io/fs"
	"syscall"
)

func spaceOf(info fs.FileInfo) (bytes int64, shared fileID) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return info.Size(), fileID{}
	}
	if stat.Nlink > 1 && !info.IsDir() {
		shared = fileID{uint64(stat.Dev), stat.Ino} //nolint:unconvert // its type differs between systems
	}
	return stat.Blocks * 512, shared
}

package cloud

import (
	"io/fs"
	"syscall"
)

func flagsOf(info fs.FileInfo) uint32 {
	if stat, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return stat.FileAttributes
	}
	return 0
}

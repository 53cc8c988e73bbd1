package cloud

import (
	"io/fs"
	"syscall"
)

func flagsOf(info fs.FileInfo) uint32 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Flags
	}
	return 0
}

//go:build !darwin && !windows

package cloud

import "io/fs"

func flagsOf(fs.FileInfo) uint32 { return 0 }

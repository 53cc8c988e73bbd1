// Package cloud recognises placeholders: files whose content a cloud drive would
// download if they were read.
package cloud

import (
	"io/fs"
	"runtime"
	"strings"
)

// Holds reports whether info describes a placeholder.
func Holds(info fs.FileInfo) bool {
	return !info.IsDir() && placeholder(runtime.GOOS, info.Name(), flagsOf(info))
}

// HoldsEntry is Holds for a folder's entry. It asks for details only where they can tell.
func HoldsEntry(entry fs.DirEntry) bool {
	if remoteFlags(runtime.GOOS) == 0 {
		return placeholder(runtime.GOOS, entry.Name(), 0)
	}
	info, err := entry.Info()
	return err == nil && Holds(info)
}

// placeholder also knows the stubs, named .NAME.icloud, of macOS 13 and earlier.
func placeholder(system, name string, flags uint32) bool {
	return flags&remoteFlags(system) != 0 || strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".icloud")
}

func remoteFlags(system string) uint32 {
	const (
		dataless           = 0x40000000
		offline            = 0x1000
		recallOnOpen       = 0x40000
		recallOnDataAccess = 0x400000
	)
	switch system {
	case "darwin":
		return dataless
	case "windows":
		return offline | recallOnOpen | recallOnDataAccess
	}
	return 0
}

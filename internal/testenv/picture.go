package testenv

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Picture is all that undo promises to restore, for each path in some folders.
type Picture map[string]string

// Photograph reads the folders with nothing but the standard library.
func Photograph(t testing.TB, folders ...string) Picture {
	t.Helper()
	picture := Picture{}
	var visit func(path string)
	visit = func(path string) {
		info, err := os.Lstat(path)
		Must(t, err)
		picture[path] = fmt.Sprint(info.Mode(), " ", info.ModTime().UnixNano())
		if needed := map[bool]fs.FileMode{true: 0o500, false: 0o400}[info.IsDir()]; info.Mode()&needed != needed && os.Geteuid() != 0 {
			Must(t, os.Chmod(path, info.Mode()|needed))
			defer func() { Must(t, os.Chmod(path, info.Mode())) }()
		}
		switch {
		case info.IsDir():
			entries, err := os.ReadDir(path)
			Must(t, err)
			for _, entry := range entries {
				visit(filepath.Join(path, entry.Name()))
			}
		case info.Mode().IsRegular():
			data, err := os.ReadFile(path)
			Must(t, err)
			picture[path] += fmt.Sprintf(" %d bytes %08x", len(data), crc32.ChecksumIEEE(data))
		default:
			target, _ := os.Readlink(path)
			picture[path] += " -> " + target
		}
	}
	for _, folder := range folders {
		visit(folder)
	}
	return picture
}

// Paths returns the paths in order.
func (p Picture) Paths() []string { return slices.Sorted(maps.Keys(p)) }

// Difference words how now differs from p, or returns "".
func (p Picture) Difference(now Picture) string {
	all := maps.Clone(p)
	maps.Copy(all, now)
	var lines []string
	for _, path := range all.Paths() {
		if p[path] != now[path] {
			lines = append(lines, fmt.Sprintf("%q\n    want %s\n    got  %s", path, p[path], now[path]))
		}
	}
	return strings.Join(lines, "\n")
}

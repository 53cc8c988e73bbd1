package walk

import (
	"strings"
	"testing"
	"testing/fstest"
)

func FuzzGlob(f *testing.F) {
	f.Add("**/*.{go,[a-c]?}", "a/b/c.go", true)
	files, _ := fstest.MapFS{"c.go": {}}.ReadDir(".")
	f.Fuzz(func(t *testing.T, pattern, path string, anywhere bool) {
		if glob, err := NewGlob(pattern, anywhere); err == nil && len(pattern)+len(path) < 200 {
			glob.Matches(Entry{DirEntry: files[0], Path: path})
			if strings.Contains(pattern, "**") && !glob.Enters(Entry{Path: path}) {
				t.Error("it stops short of some depth")
			}
		}
	})
}

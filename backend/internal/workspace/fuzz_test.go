package workspace

import (
	"path/filepath"
	"testing"
)

func FuzzUserDirs(f *testing.F) {
	f.Add("# c\nXDG_DOWNLOAD_DIR=\"$HOME/T\\\"x\"\nXDG_DOWNLOAD_DIR=\"/b\"\n")
	f.Fuzz(func(t *testing.T, settings string) {
		if path := xdgFolder(settings, "Downloads", "/home/u"); path != "" && !filepath.IsAbs(path) {
			t.Errorf("%q is relative", path)
		}
	})
}

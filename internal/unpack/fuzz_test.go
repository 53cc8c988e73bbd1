package unpack

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"osagent/internal/testenv"
)

func FuzzNothingIsUnpackedOutsideItsFolder(f *testing.F) {
	f.Add("a", "b/c", "a/x", true)
	f.Add("a/../..", "..", "../x", false)
	f.Fuzz(func(t *testing.T, name, link, second string, symbolic bool) {
		var packed bytes.Buffer
		squeezed := gzip.NewWriter(&packed)
		archive := tar.NewWriter(squeezed)
		kind := map[bool]byte{true: tar.TypeSymlink, false: tar.TypeLink}[symbolic]
		if errors.Join(archive.WriteHeader(&tar.Header{Name: name, Linkname: link, Typeflag: kind}), archive.WriteHeader(&tar.Header{Name: second}), archive.Close(), squeezed.Close()) != nil {
			return
		}
		above := t.TempDir()
		testenv.Write(t, filepath.Join(above, "a.tar.gz"), packed.String())
		_ = Into(filepath.Join(above, "a.tar.gz"), filepath.Join(above, "in"))
		if entries, _ := os.ReadDir(above); len(entries) != 2 {
			t.Errorf("beside the folder are %v", entries)
		}
	})
}

package llamarelease

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

const starts = "#!/bin/sh\n"

// tarball takes names and contents in turn. A content of "->X" makes a link to X.
func tarball(t *testing.T, entries ...string) string {
	var data bytes.Buffer
	packed := gzip.NewWriter(&data)
	archive := tar.NewWriter(packed)
	for i := 0; i < len(entries); i += 2 {
		header, content := &tar.Header{Name: entries[i], Mode: 0o755}, entries[i+1]
		if link, isLink := strings.CutPrefix(content, "->"); isLink {
			header.Typeflag, header.Linkname, content = tar.TypeSymlink, link, ""
		}
		header.Size = int64(len(content))
		testenv.Must(t, archive.WriteHeader(header))
		_, err := archive.Write([]byte(content))
		testenv.Must(t, err)
	}
	testenv.Must(t, errors.Join(archive.Close(), packed.Close()))
	path := filepath.Join(t.TempDir(), "release.tar.gz")
	testenv.Write(t, path, data.String())
	return path
}

func TestBothKindsOfArchiveInstallWhereTheyAreFound(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range map[string]string{"llama-server": starts, "lib.so": "code"} {
		file, _ := archive.Create(name)
		_, _ = file.Write([]byte(content))
	}
	testenv.Must(t, archive.Close())
	flat, root := filepath.Join(t.TempDir(), "release.zip"), filepath.Join(t.TempDir(), "new")
	testenv.Write(t, flat, data.String())
	for _, path := range []string{flat, tarball(t, "./x/llama-server", starts, "x/lib.so", "->lib.so.1", "x/lib.so.1", "code")} {
		testenv.Must(t, Install(t.Context(), path, root))
		if got := Find(root); got != filepath.Join(root, "llama-"+Tag, "llama-server") || testenv.Read(t, filepath.Join(filepath.Dir(got), "lib.so")) != "code" {
			t.Errorf("%s: found %q", path, got)
		}
	}
}

func TestABadReleaseLeavesNothing(t *testing.T) {
	damaged := tarball(t, "llama-server", starts)
	data := []byte(testenv.Read(t, damaged))
	data[len(data)-6] ^= 1
	testenv.Write(t, damaged, string(data))
	for archive, says := range map[string]string{
		tarball(t, "../../out", "x"):         "leads out",
		tarball(t, "up", "->../.."):          "leads out",
		tarball(t, "up", "->"+t.TempDir()):   "leads out",
		tarball(t, "README", "x"):            "holds no llama-server",
		tarball(t, "llama-server", "binary"): "does not start on this computer",
		damaged:                              "checksum",
	} {
		root := t.TempDir()
		err := Install(t.Context(), archive, root)
		if left, _ := os.ReadDir(root); err == nil || !strings.Contains(err.Error(), says) || len(left) > 0 {
			t.Errorf("want %q: %v, left %v", says, err, left)
		}
	}
}

func TestEachMachineGetsItsBuild(t *testing.T) {
	for machine, want := range map[string]string{
		"linux amd64 cpu": "ubuntu-x64.tar.gz", "linux amd64 gpu": "ubuntu-vulkan-x64.tar.gz", "darwin arm64 gpu": "macos-arm64.tar.gz",
		"windows amd64 gpu": "win-vulkan-x64.zip", "windows arm64 gpu": "win-cpu-arm64.zip", "linux riscv64 cpu": "",
	} {
		words := strings.Fields(machine)
		if got, err := URL(words[0], words[1], words[2] == "gpu"); (err != nil) != (want == "") || err == nil && !strings.HasSuffix(got, "/b9222/llama-b9222-bin-"+want) {
			t.Errorf("%s: %s, %v", machine, got, err)
		}
	}
}

package tests

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"osagent/internal/release"
	"osagent/internal/testenv"
)

func TestThePipedInstallScriptGoesOnToTheWizard(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	testenv.Must(t, os.Remove(w.data.Config()))
	w.publish("linux", "built", w.work)
	script := w.command("sh", "-c", "cat install.sh | sh -s -- .")
	script.converse("Enter picks", "Later\r", "Web search", "\r")
	script.awaitStderr("Run `osagent` in a folder")
	if status := script.wait(); status != 0 || !testenv.Exists(filepath.Join(w.home, ".local/bin/osagent")) {
		t.Error("it ended with", status)
	}
}

// publish makes a release location of the built core and the install scripts, and returns
// the core's version. Only with the version "built" is the core what its manifest says.
func (w *world) publish(system, version, folder string) (built string) {
	built, _, _ = strings.Cut(strings.TrimPrefix(w.osagent("--version").output(), "osagent "), "+")
	m := release.Manifest{Edition: release.Core, System: system, Version: strings.Replace(version, "built", built, 1), Arch: runtime.GOARCH}
	if m.System == "windows" {
		m.Arch = "amd64"
	}
	m.Files = []string{m.Program("osagent"), release.ManifestName}
	manifest, _ := json.Marshal(m)
	core, err := os.ReadFile(w.program("osagent"))
	testenv.Must(w.t, err)

	var packed bytes.Buffer
	stored, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
	tarred, zipped := tar.NewWriter(stored), zip.NewWriter(&packed)
	for i, data := range [][]byte{core, manifest} {
		var entry io.Writer = tarred
		if header := (&zip.FileHeader{Name: "osagent/" + m.Files[i]}); m.System == "windows" {
			header.SetMode(0o755)
			entry, err = zipped.CreateHeader(header)
		} else {
			err = tarred.WriteHeader(&tar.Header{Name: header.Name, Mode: 0o755, Size: int64(len(data))})
		}
		testenv.Must(w.t, err)
		_, err = entry.Write(data)
		testenv.Must(w.t, err)
	}
	if m.System == "windows" {
		testenv.Must(w.t, zipped.Close())
	} else {
		testenv.Must(w.t, errors.Join(tarred.Close(), stored.Close()))
	}
	testenv.Write(w.t, filepath.Join(folder, release.SumsName), fmt.Sprintf("%x  %s\n", sha256.Sum256(packed.Bytes()), m.Archive()))
	testenv.Must(w.t, os.WriteFile(filepath.Join(folder, m.Archive()), packed.Bytes(), 0o644))
	for _, script := range []string{"install.sh", "install.ps1"} {
		testenv.Write(w.t, filepath.Join(folder, script), testenv.Read(w.t, "../build/packaging/"+script))
	}
	return built
}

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

	"github.com/rogpeppe/go-internal/testscript"

	"osagent/internal/release"
	"osagent/internal/testenv"
)

// publish is the script command "release SYSTEM VERSION FOLDER". It makes a release location of the built
// core and the install scripts. Only with $VERSION, which it sets, is the core what its manifest says.
func publish(ts *testscript.TestScript, _ bool, arguments []string) {
	w := worldOf(ts)
	built, _, _ := strings.Cut(strings.TrimPrefix(w.osagent("--version").output(), "osagent "), "+")
	ts.Setenv("VERSION", built)
	m := release.Manifest{Edition: release.Core, System: arguments[0], Version: strings.Replace(arguments[1], "built", built, 1), Arch: runtime.GOARCH}
	if m.System == "windows" {
		m.Arch = "amd64"
	}
	m.Files = []string{m.Program("osagent"), release.ManifestName}
	manifest, _ := json.Marshal(m)
	core, err := os.ReadFile(w.program("osagent"))
	ts.Check(err)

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
		ts.Check(err)
		_, err = entry.Write(data)
		ts.Check(err)
	}
	if m.System == "windows" {
		ts.Check(zipped.Close())
	} else {
		ts.Check(errors.Join(tarred.Close(), stored.Close()))
	}
	folder := ts.MkAbs(arguments[2])
	testenv.Write(w.t, filepath.Join(folder, release.SumsName), fmt.Sprintf("%x  %s\n", sha256.Sum256(packed.Bytes()), m.Archive()))
	ts.Check(os.WriteFile(filepath.Join(folder, m.Archive()), packed.Bytes(), 0o644))
	for _, script := range []string{"install.sh", "install.ps1"} {
		testenv.Write(w.t, filepath.Join(folder, script), testenv.Read(w.t, "../build/packaging/"+script))
	}
}

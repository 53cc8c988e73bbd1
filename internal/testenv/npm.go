package testenv

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
)

// NpmRegistry serves one package, which has an install script.
func NpmRegistry(t testing.TB) string {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	for name, text := range map[string]string{
		"package.json": `{"name":"answer","version":"1.0.0","scripts":{"postinstall":"echo 42 >built.json"}}`,
		"index.js":     `module.exports = require("./built.json")`,
	} {
		Must(t, files.WriteHeader(&tar.Header{Name: "package/" + name, Mode: 0o644, Size: int64(len(text))}))
		_, err := files.Write([]byte(text))
		Must(t, err)
	}
	Must(t, errors.Join(files.Close(), zipped.Close()))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/answer.tgz" {
			_, _ = w.Write(archive.Bytes())
			return
		}
		_, _ = fmt.Fprintf(w, `{"name":"answer","dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":
			{"name":"answer","version":"1.0.0","hasInstallScript":true,"dist":{"tarball":"http://%s/answer.tgz"}}}}`, r.Host)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

package sandbox

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

// registry serves one package, which has an install script.
func registry(t *testing.T) string {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	for name, text := range map[string]string{
		"package.json": `{"name":"answer","version":"1.0.0","scripts":{"postinstall":"echo 42 >built.json"}}`,
		"index.js":     `module.exports = require("./built.json")`,
	} {
		testenv.Must(t, files.WriteHeader(&tar.Header{Name: "package/" + name, Mode: 0o644, Size: int64(len(text))}))
		_, err := files.Write([]byte(text))
		testenv.Must(t, err)
	}
	testenv.Must(t, errors.Join(files.Close(), zipped.Close()))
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

func TestNpmInstallsAndTests(t *testing.T) {
	testenv.Program(t, "npm")
	for _, variable := range os.Environ() { // so that only our registry is reached
		if name, _, _ := strings.Cut(variable, "="); mentions(name, "npm_config_", "_proxy") {
			t.Setenv(name, "")
			testenv.Must(t, os.Unsetenv(name))
		}
	}
	eachKind(t, func(t *testing.T, f *fixture) {
		f.ConfineReads = f.joined
		testenv.Write(t, f.inHome(".npmrc"), "//registry.invalid/:_authToken="+secret)
		testenv.Write(t, f.inHome("work/.npmrc"), "registry="+registry(t)+"\naudit=false\nupdate-notifier=false\nfetch-retries=0\n")
		testenv.Write(t, f.inHome("work/package.json"), `{"dependencies":{"answer":"1"},"scripts":{"test":"node --test"}}`)
		testenv.Write(t, f.inHome("work/a.test.js"), `require("fs").writeFileSync("result", String(require("answer")))`)
		f.Network = true
		f.must("npm install")
		f.Network = false
		f.must("npm test")
		if got := testenv.Read(t, f.inHome("work/result")); got != "42" || !testenv.Exists(f.tmp()+"/.cache/npm/_cacache") {
			t.Errorf("result = %q, or the cache is not the chat's", got)
		}
	})
}

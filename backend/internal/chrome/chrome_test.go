package chrome

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"osagent/backend/internal/reader"
	"osagent/internal/testenv"
)

func TestPrintingRunsNoScriptAndReachesNothing(t *testing.T) {
	if _, err := (Place{}).Find(); err != nil {
		testenv.Unavailable(t, err.Error())
	}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	pdf, err := Place{}.Print(t.Context(), []byte(`<title>Привет</title><img src="`+server.URL+`/a.png"><h1>Text</h1><script>document.title = "Scripted"</script>`))
	testenv.Must(t, err)
	if reader.KindOf(bytes.NewReader(pdf), "") != reader.PDF || !bytes.Contains(pdf, []byte("FEFF041F0440")) || requests.Load() > 0 {
		t.Errorf("%d requests, and the PDF starts %.300q", requests.Load(), pdf)
	}
}

func TestWhereEachSystemKeepsItsBrowsers(t *testing.T) {
	variable := func(name string) string {
		return map[string]string{"HOME": "/Users/me", "ProgramFiles(x86)": `C:\P`}[name]
	}
	for system, want := range map[string]string{
		"darwin": "/Users/me/Applications/Chromium.app/Contents/MacOS/Chromium", "windows": `C:\P\Microsoft\Edge\Application\msedge.exe`, "linux": "chromium",
	} {
		if got := candidates(system, variable); !slices.Contains(got, want) {
			t.Errorf("%s: %q", system, got)
		}
	}
	if slices.Contains(Options{}.arguments(false), "--no-sandbox") {
		t.Error("an ordinary user's browser has no sandbox")
	}
}

func TestADownloadStandsInForASnap(t *testing.T) {
	place, bin := Place{Dir: testenv.DataDir(t)}, t.TempDir()
	t.Setenv("PATH", bin)
	testenv.Must(t, os.WriteFile(filepath.Join(bin, "chromium-browser"), []byte("#!/bin/sh\nexec /snap/bin/chromium\n"), 0o755))
	if _, err := place.Find(); !errors.Is(err, ErrNotInstalled) {
		t.Fatal(err)
	}
	platform, program := build(runtime.GOOS, runtime.GOARCH)
	var archive bytes.Buffer
	packer := zip.NewWriter(&archive)
	file, _ := packer.Create(program)
	_, _ = fmt.Fprint(file, "#!/bin/sh\necho a library is missing >&2\n")
	testenv.Must(t, packer.Close())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/index" {
			_, _ = fmt.Fprintf(w, `{"channels":{"Stable":{"version":"1.2","downloads":{"chrome":[{"platform":"other"},{"platform":%q,"url":"http://%s/c.zip"}]}}}}`, platform, r.Host)
		} else {
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(archive.Bytes()))
		}
	}))
	defer server.Close()
	var arrived int64
	testenv.Must(t, place.Install(t.Context(), server.URL+"/index", func(got, _ int64) { arrived = got }))
	if path, err := place.Find(); path != place.Downloaded() || arrived != int64(archive.Len()) {
		t.Fatal(path, err, arrived)
	}
	if _, err := place.Launch(t.Context(), Options{Profile: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "a library is missing") {
		t.Errorf("a browser that cannot start gives %v", err)
	}
}

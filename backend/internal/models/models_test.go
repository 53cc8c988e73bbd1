package models

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osagent/backend/internal/config"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/provider"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
	"osagent/internal/hubtest"
	"osagent/internal/testenv"
)

const tiny = hubtest.Repository + "/tiny-Q4_K_M.gguf"

var (
	weights = "GGUF" + strings.Repeat("weight", 166)
	oneFile = map[string]string{"tiny-Q4_K_M.gguf": weights}
)

func open(t *testing.T, dir datadir.Dir) *Library {
	l := Open(dir, func() (config.Config, error) { return config.Load(dir) },
		provider.Profiles{Dir: dir}.Choose)
	t.Cleanup(l.Close)
	return l
}

func prepare(t *testing.T, l *Library, source string) string {
	t.Helper()
	download, err := l.Prepare(t.Context(), protocol.DownloadRequest{Source: source})
	testenv.Must(t, err)
	return download.ID
}

func wantInstalled(t *testing.T, l *Library) {
	t.Helper()
	if testenv.Read(t, l.path(tiny)) != weights || len(l.Downloads()) > 0 {
		t.Errorf("wrong content, or downloads are left: %v", l.Downloads())
	}
}

func awaitStall(t *testing.T, l *Library) {
	testenv.Eventually(t, "40% has arrived", func() bool { return l.Downloads()[0].DoneBytes == 400 })
}

func TestADownloadSurvivesACutAnIgnoredRangeAndAFlippedByte(t *testing.T) {
	l := open(t, testenv.DataDir(t))
	hub := hubtest.Start(t, oneFile, hubtest.Cut, func(w http.ResponseWriter, _ *http.Request, content []byte) {
		w.Header().Set("Content-Length", "1000")
		_, _ = w.Write(content[:700]) // from the start, whatever was asked
	}, hubtest.Flip, func(w http.ResponseWriter, r *http.Request, content []byte) {
		if testenv.Exists(l.path(tiny)) {
			t.Error("the damaged file got its name")
		}
		hubtest.Serve(w, r, content)
	})
	testenv.Must(t, l.Run(t.Context(), prepare(t, l, hubtest.Repository)))
	if wantInstalled(t, l); !slices.Equal(hub.Ranges(), []string{"", "bytes=400-", "bytes=700-", ""}) {
		t.Errorf("ranges = %q", hub.Ranges())
	}
}

func TestAFileThatStaysDamagedFailsAndCanBeTriedAgain(t *testing.T) {
	hubtest.Start(t, oneFile, hubtest.Flip, hubtest.Flip)
	l := open(t, testenv.DataDir(t))
	id := prepare(t, l, tiny)
	err := l.Run(t.Context(), id)
	if shown := l.Downloads()[0]; err == nil || shown.State != protocol.DownloadFailed || !strings.Contains(shown.Error, "SHA-256") || len(llama.ModelFiles(l.dir)) > 0 {
		t.Fatalf("error %v, shown as %+v", err, shown)
	}
	testenv.Must(t, l.Run(t.Context(), id))
	wantInstalled(t, l)
}

func TestAnotherLibraryPausesAndTwoResumeAtOnce(t *testing.T) {
	hub, dir := hubtest.Start(t, oneFile, hubtest.Stall), testenv.DataDir(t)
	first, second := open(t, dir), open(t, dir)
	id, ended := prepare(t, first, tiny), make(chan error)
	go func() { ended <- first.Run(t.Context(), id) }()
	awaitStall(t, second)
	running := second.Downloads()[0].State
	testenv.Must(t, second.Pause(t.Context(), id))
	if err, paused := <-ended, second.Downloads()[0].State; !errors.Is(err, ErrPaused) || running != protocol.Downloading || paused != protocol.DownloadPaused {
		t.Fatalf("error %v; %s, then %s", err, running, paused)
	}

	one, err := first.unpause(id)
	testenv.Must(t, err)
	for _, d := range []download{one, second.download(one.order)} {
		go func() { ended <- d.run(t.Context()) }()
	}
	testenv.Must(t, errors.Join(<-ended, <-ended))
	if wantInstalled(t, second); !slices.Equal(hub.Ranges(), []string{"", "bytes=400-"}) {
		t.Errorf("ranges = %q", hub.Ranges())
	}
}

func TestDiscardingLeavesNothing(t *testing.T) {
	hubtest.Start(t, oneFile, hubtest.Stall)
	l := open(t, testenv.DataDir(t))
	id := prepare(t, l, tiny)
	testenv.Must(t, l.Resume(id))
	awaitStall(t, l)
	testenv.Must(t, l.Discard(t.Context(), id))
	if left, _ := os.ReadDir(l.path(downloadsFolder)); len(left) > 0 || !errors.Is(l.Resume(id), errNoDownload) {
		t.Errorf("left %v", left)
	}
}

func TestSplitModelsAndTheirProjectorComeAndGoTogether(t *testing.T) {
	hub := hubtest.Start(t, map[string]string{
		"big-Q8_0-00001-of-00002.gguf": "GGUF one", "big-Q8_0-00002-of-00002.gguf": "GGUF two",
		"tiny-Q4_K_M.gguf": weights, "mmproj-BF16.gguf": "bf", "mmproj-F16.gguf": "GGUF eyes",
	})
	l := open(t, testenv.DataDir(t))
	for _, source := range []string{hubtest.Repository + ":q8_0", hub.URL + "/" + hubtest.Repository + "/blob/main/tiny-Q4_K_M.gguf?download=true"} {
		testenv.Must(t, l.Run(t.Context(), prepare(t, l, source)))
	}
	projector, second := llama.FindProjector(l.dir, l.path(tiny)), l.path(hubtest.Repository+"/big-Q8_0-00002-of-00002.gguf")
	if testenv.Read(t, projector) != "GGUF eyes" || testenv.Read(t, second) != "GGUF two" || len(hub.Ranges()) != 4 {
		t.Errorf("wrong content, after %d downloads", len(hub.Ranges()))
	}
	if settings, _ := l.settings(); !strings.Contains(l.inUse(settings), "big-Q8_0") {
		t.Errorf("the second download put %s in use", l.inUse(settings))
	}
	testenv.Must(t, config.Save(l.dir, config.Set("model.name", tiny)))
	if testenv.Must(t, l.Remove("big-Q8_0")); testenv.Exists(second) || !testenv.Exists(projector) {
		t.Error("a part stayed, or the shared projector went")
	}
	if err := l.Remove("../config.json"); err == nil || !testenv.Exists(l.dir.Config()) {
		t.Errorf("removing what is no model: %v", err)
	}
	testenv.Must(t, l.Remove(tiny))
	if settings, _ := l.settings(); testenv.Exists(l.path("acme")) || settings.Model.Name != config.DefaultModelName {
		t.Errorf("the folder stayed, or the model is still %s", settings.Model.Name)
	}
}

func TestARefusedRequestSaysWhyAndDownloadsNothing(t *testing.T) {
	hub := hubtest.Start(t, map[string]string{"tiny-Q4_K_M.gguf": weights, "cut-Q2_K-00001-of-00002.gguf": weights, "../up-Q3_K.gguf": weights})
	t.Setenv("PATH", t.TempDir())
	l := open(t, testenv.DataDir(t))
	l.freeDisk = func(string) (int64, error) { return spareDisk, nil }
	refused := func(request protocol.DownloadRequest, says string) {
		if _, err := l.Prepare(t.Context(), request); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "hf_") {
			t.Errorf("%+v: %v", request, err)
		}
	}
	for source, says := range map[string]string{
		"": "name a model", "tiny": "write owner/repo", "acme/absent": "no repository acme/absent", tiny: "of disk space",
		hubtest.Repository + ":Q3_K": "It has: cut-Q2_K-00001-of-00002.gguf, tiny-Q4_K_M.gguf", hubtest.Repository + ":Q2_K": "lacks cut-Q2_K-00002",
	} {
		refused(protocol.DownloadRequest{Source: source}, says)
	}
	refused(protocol.DownloadRequest{Source: tiny, Use: true}, "install-server")
	t.Setenv("HF_TOKEN", "hf_wrong")
	refused(protocol.DownloadRequest{Source: tiny}, "is gated")
	if left, _ := filepath.Glob(l.path("*")); len(left) > 0 || len(hub.Ranges()) > 0 {
		t.Errorf("left %q after %d downloads", left, len(hub.Ranges()))
	}
}

package tests

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"osagent/internal/hubtest"
	"osagent/internal/llamarelease"
	"osagent/internal/testenv"
)

func TestModelsGoesFromNothingToAChosenModel(t *testing.T) {
	const tiny = hubtest.Repository + "/tiny-Q4_K_M.gguf"
	weights := "GGUF\x03" + strings.Repeat("\x00", 995)
	hub := hubtest.Start(t, map[string]string{"tiny-Q4_K_M.gguf": weights, "tiny-Q8_0.gguf": weights + "8"}, hubtest.Stall)
	w := newWorld(t)
	testenv.Must(t, os.Remove(w.data.Config()))
	testenv.Write(t, filepath.Join(w.work, "llama-server"), "#!/bin/sh\n")
	w.command("tar", "--mode=755", "-czf", "release.tar.gz", "llama-server").want(0, "", "")
	releases := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, r *http.Request) {
		http.ServeFile(response, r, filepath.Join(w.work, "release.tar.gz"))
	}))
	defer releases.Close()
	w.env = append(w.env, "PATH="+t.TempDir(), "HF_ENDPOINT="+hub.URL, "HF_TOKEN="+hubtest.Token, llamarelease.MirrorVariable+"="+releases.URL)
	lists := func(wanted ...string) {
		t.Helper()
		list := w.osagent("models").start()
		list.wait()
		for _, text := range wanted {
			if !strings.Contains(list.stdout.String(), text) {
				t.Errorf("no %q in:\n%s", text, &list.stdout)
			}
		}
	}
	lists("No model is installed", "recommended", "estimates")

	killed := w.osagent("models", "download", hubtest.Repository).start()
	testenv.Eventually(t, "40% has arrived", func() bool {
		parts, _ := filepath.Glob(filepath.Join(w.data.Models(), ".downloads", "*", "*.part"))
		return len(parts) == 1 && len(testenv.Read(t, parts[0])) == 400
	})
	lists("40% of 1000 B (downloading)")
	testenv.Must(t, killed.Process.Signal(syscall.SIGKILL))
	killed.wait()
	lists("40% of 1000 B (paused)", "llama.cpp: not installed")
	w.osagent("models", "download", hubtest.Repository).want(0, "Installed "+tiny+".\n", "It needs llama.cpp")
	if got := hub.Ranges(); len(got) != 2 || got[1] != "bytes=400-" || testenv.Exists(w.data.Llama()) {
		t.Errorf("ranges %q, or llama.cpp came unasked", got)
	}

	asked := w.osagent("models", "download", hubtest.Repository+":Q8_0")
	asked.converse("[y/N]", "y")
	asked.awaitStderr("The model in use is tiny-Q8_0.")
	w.osagent("models", "use", "tiny-Q4_K_M").want(0, "Now using tiny-Q4_K_M.\n", "")
	w.osagent("models", "remove", tiny).want(0, "Removed "+tiny+".\n", "")
	w.osagent("models", "remove", tiny).want(1, "", "no model named")
	lists("tiny-Q8_0.gguf", "in use", "llama-"+llamarelease.Tag)
}

func TestATemplateWithoutToolsStillGetsThem(t *testing.T) {
	w := newWorld(t)
	model, template := w.useRealModel(), filepath.Join(w.home, "plain.jinja")
	// The prompt is long only if a message describes the tools, and still quick to read.
	testenv.Write(t, template, `{% for m in messages %}{% if "<tool_call>" in m.content %}`+strings.Repeat("word ", 50)+`{% endif %}{% endfor %}The capital of France is`)
	w.env = append(w.env, "LLAMA_ARG_CHAT_TEMPLATE_FILE="+template, "LLAMA_ARG_N_PREDICT=2")
	ask := w.osagent("ask", "--json", "hi").start()
	ask.wait()
	tokens := 0
	if count := regexp.MustCompile(`"promptTokens":(\d+)`).FindStringSubmatch(ask.stdout.String()); count != nil {
		tokens, _ = strconv.Atoi(count[1])
	}
	if tokens < 50 {
		t.Errorf("the prompt had %d tokens: %s", tokens, &ask.stdout)
	}
	testenv.WaitGone(t, testenv.Find(t, "-m "+model)...)
}

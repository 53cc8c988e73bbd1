package tests

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/hubtest"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

// pick answers a menu by searching it.
func (term terminal) pick(title, option string) {
	term.t.Helper()
	term.until("the menu "+title+" is open", func(text string) bool {
		return strings.Contains(text, "\n\n"+title+"\n") && strings.Contains(text, "Enter picks")
	})
	term.enter(option)
}

func TestTheWizardSetsUpAServerAndIsFilledInTheNextTime(t *testing.T) {
	t.Parallel()
	w := newWorld(t, modeltest.Fail(401, `{"error":{"message":"bad key"}}`), modeltest.Say("OK"), modeltest.Say("Hello"), modeltest.Say("OK"))
	testenv.Must(t, os.Remove(w.data.Config()))
	term := w.terminal()
	term.chat("osagent --skip-config").enter("exit")
	term.awaitShell()
	term.shows(0, "Set up OSagent")

	term.enter("osagent")
	term.await("This computer: ", "(advised)")
	term.pick("Model", "hosted")
	term.pick("Service", "another")
	term.enter(w.model.URL)
	term.await("API key for")
	term.enter("wrong-secret")
	term.pick("Its model", "scripted")
	term.await("refused the API key")
	term.paste("right-secret\n")
	term.press("Enter")
	term.pick("Web search", "tavily")
	term.enter("search-secret")
	term.await("Search    tavily")
	term.enter("hi")
	term.await("Hello")
	if key := w.model.LastRequest().Header.Get("Authorization"); key != "Bearer right-secret" || strings.Contains(term.text()+testenv.Read(t, w.data.Config()), "-secret") {
		t.Errorf("the key is %q, or was shown or saved in the settings", key)
	}
	term.enter("exit")
	term.awaitShell()

	term.enter("osagent --config; echo status $?")
	term.await("› Keep scripted")
	term.enter("edit")
	term.pick("Provider", "127")
	term.press("C-u")
	term.enter("renamed")
	term.await("Address\n❯ " + w.model.URL)
	term.press("Enter")
	term.await("Enter keeps the one in a private file")
	term.press("Enter")
	term.pick("Its model", "scripted")
	term.await("› Tavily")
	term.press("Enter", "Enter")
	term.await("status 0")
	w.prints("renamed (in use)", "providers")
	if key := w.model.LastRequest().Header.Get("Authorization"); key != "Bearer right-secret" {
		t.Errorf("the key is now %q", key)
	}
}

func TestTheWizardDownloadsPausesAndGoesOn(t *testing.T) {
	hub := hubtest.Start(t, map[string]string{"tiny-Q4_K_M.gguf": "GGUF\x03" + strings.Repeat("\x00", 995)}, hubtest.Stall)
	w := newWorld(t)
	testenv.Must(t, os.Remove(w.data.Config()))
	testenv.Write(t, w.path("llama-server"), "#!/bin/sh\n")
	w.command("tar", "--mode=755", "-czf", "release.tar.gz", "llama-server").want(0, "", "")
	releases := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, r *http.Request) {
		http.ServeFile(response, r, w.path("release.tar.gz"))
	}))
	defer releases.Close()
	w.env = append(w.env, "HF_ENDPOINT="+hub.URL, "HF_TOKEN="+hubtest.Token, "OSAGENT_LLAMA_RELEASES="+releases.URL)
	term := w.terminal()
	term.enter("PATH=" + filepath.Dir(w.program("osagent")) + " osagent --config; echo status $?")
	term.pick("Model", "another")
	term.enter(hubtest.Repository)
	term.await("llama.cpp runs the model, and is missing")
	term.press("Enter")
	term.await("% of ", " left · Esc stops")
	testenv.Eventually(t, "40% has arrived", func() bool {
		parts, _ := filepath.Glob(filepath.Join(w.data.Models(), ".downloads", "*", "*.part"))
		return len(hub.Ranges()) == 1 && len(parts) == 1 && len(testenv.Read(t, parts[0])) == 400
	})
	term.press("Escape")
	term.await("Paused.")
	term.pick("Model", "go on")
	term.pick("Web search", "none")
	term.await("status 0")
	w.prints("tiny-Q4_K_M", "config", "get", "model")
	if got := hub.Ranges(); len(got) != 2 || got[1] != "bytes=400-" {
		t.Errorf("ranges %q", got)
	}
}

package knowledge

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"osagent/backend/internal/knowledge/embedder"
	"osagent/backend/internal/llama"
	"osagent/backend/protocol"
	"osagent/internal/hubtest"
	"osagent/internal/testenv"
)

// provider embeds by topic, and refuses a text of over 600 bytes.
type provider struct {
	*httptest.Server
	texts atomic.Int64
	// instead answers in its place, if set.
	instead atomic.Pointer[http.HandlerFunc]
}

func startProvider(f *fixture) *provider {
	p := &provider{}
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if instead := p.instead.Load(); instead != nil {
			(*instead)(w, r)
			return
		}
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		var data []string
		for i, text := range request.Input {
			if p.texts.Add(1); len(text) > 600 {
				http.Error(w, `{"error":{"message":"input is too large"}}`, http.StatusBadRequest)
				return
			}
			vehicle, fruit := strings.Count(text, "car")+strings.Count(text, "automobile"), strings.Count(text, "apple")
			data = append([]string{fmt.Sprintf(`{"index":%d,"embedding":[%d,%d]}`, i, vehicle, fruit)}, data...)
		}
		_, _ = fmt.Fprintf(w, `{"data":[%s]}`, strings.Join(data, ","))
	}))
	f.t.Cleanup(p.Close)
	f.providerURL.Store(p.URL)
	return p
}

func (p *provider) choice() protocol.EmbeddingChoice {
	return protocol.EmbeddingChoice{Provider: "acme", Model: "small", SendTo: p.Listener.Addr().String()}
}

func TestMeaningIsFusedWithWordsAndOnlyNewTextIsSent(t *testing.T) {
	f := newFixture(t, map[string]string{
		"both.txt": "my automobile is insured", "words.txt": "insured", "meaning.txt": "car " + strings.Repeat("and so on ", 80), "neither.txt": "apple",
	}).add()
	p := startProvider(f)
	testenv.Must(t, errors.Join(f.ChooseEmbeddings(t.Context(), p.choice()), f.Embed(t.Context())))
	if got := names(f.search("automobile insured")); !strings.HasPrefix(got, "both.txt ") || !strings.Contains(got, "words.txt") || !strings.Contains(got, "meaning.txt") || strings.Contains(got, "neither") {
		t.Error(got)
	}
	sent := p.texts.Load()
	f.write("new.txt", "pear")
	testenv.Must(t, errors.Join(f.Rebuild(), f.Update(t.Context()), f.Embed(t.Context())))
	if state := f.overview().Embeddings; p.texts.Load() != sent+1 || state.Done != 5 || state.Passages != 5 {
		t.Errorf("%d more were sent; %+v", p.texts.Load()-sent, state)
	}
	testenv.Must(t, f.ChooseEmbeddings(t.Context(), protocol.EmbeddingChoice{}))
	f.finds("automobile", "both.txt")
}

func TestConsentNamesTheHostAndDoesNotFollowIt(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "apple"}).add()
	other, agreed := startProvider(f), startProvider(f)
	for _, host := range []string{"", other.choice().SendTo} {
		err := f.ChooseEmbeddings(t.Context(), protocol.EmbeddingChoice{Provider: "acme", Model: "small", SendTo: host})
		if needs, _ := errors.AsType[NeedsConsent](err); needs.Host != agreed.choice().SendTo || agreed.texts.Load() > 0 {
			t.Fatal(err)
		}
	}
	testenv.Must(t, errors.Join(f.ChooseEmbeddings(t.Context(), agreed.choice()), f.Embed(t.Context())))
	agreed.instead.Store(new(http.HandlerFunc(http.RedirectHandler(other.URL+"/embeddings", http.StatusTemporaryRedirect).ServeHTTP)))
	f.notes("apple", "answered 307")

	f.providerURL.Store(other.URL)
	f.write("b.txt", "banana")
	f.finds("banana", "b.txt")
	f.notes("banana", "not agreed")
	if f.Embed(t.Context()) == nil || other.texts.Load() > 0 || f.overview().Embeddings.Problem == "" {
		t.Errorf("the other host got %d", other.texts.Load())
	}
}

func TestAFailingEmbedderLeavesSearchByWords(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "apple"}).add()
	p := startProvider(f)
	testenv.Must(t, errors.Join(f.ChooseEmbeddings(t.Context(), p.choice()), f.Embed(t.Context())))
	p.instead.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"message":"sk-secret has expired"}}`, http.StatusUnauthorized)
	})))
	f.write("b.txt", "car")
	f.finds("car", "b.txt")
	f.notes("car", "Only words were searched, since "+p.choice().SendTo+" answered 401: (the key) has expired.")
	if f.Embed(t.Context()) == nil || f.overview().Embeddings.Problem == "" {
		t.Error("the failure does not show")
	}
	p.instead.Store(nil)
	f.finds("automobile", "b.txt")
	if problem := f.overview().Embeddings.Problem; problem != "" {
		t.Error(problem)
	}
}

func TestARealServerEmbedsAndEndsWhenIdle(t *testing.T) {
	testenv.Program(t, "llama-server")
	f := newFixture(t, map[string]string{"a.txt": "The cat sleeps.", "b.txt": "Taxes are due."}).add()
	model := filepath.Join(f.home, "embedder.gguf")
	testenv.Must(t, os.Symlink(testenv.Model(t), model))
	f.local = embedder.NewLocal(f.dir, time.Second, nil)
	testenv.Must(t, errors.Join(f.ChooseEmbeddings(t.Context(), protocol.EmbeddingChoice{File: model}), f.Embed(t.Context())))
	if found := f.search("kitten"); len(found.Passages) != 2 || len(found.Notes) > 0 {
		t.Errorf("%+v", found)
	}
	var running []testenv.Process
	testenv.Eventually(t, "the server is seen before it ends", func() bool {
		f.search("kitten")
		running = testenv.Find(t, model)
		return len(running) > 0
	})
	testenv.WaitGone(t, running...)
}

func TestAnEmbeddingModelIsNeverAmongThoseForChat(t *testing.T) {
	testenv.Program(t, "llama-server")
	f := newFixture(t, nil)
	hubtest.Start(t, map[string]string{"tiny-Q8_0.gguf": "GGUF, but no model"})
	err := f.ChooseEmbeddings(t.Context(), protocol.EmbeddingChoice{Download: hubtest.Repository})
	if err == nil || !testenv.Exists(f.file("models/tiny-Q8_0.gguf")) || len(llama.ModelFiles(f.dir)) > 0 || f.overview().Embeddings.Model != "" {
		t.Error(err)
	}
	among := filepath.Join(f.dir.Models(), "tiny.gguf")
	testenv.Write(t, among, "GGUF")
	if err := f.ChooseEmbeddings(t.Context(), protocol.EmbeddingChoice{File: among}); err == nil || !strings.Contains(err.Error(), "among the chat models") {
		t.Error(err)
	}
}

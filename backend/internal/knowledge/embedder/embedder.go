// Package embedder turns text into vectors, with a GGUF model of the user's or with a provider.
package embedder

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"osagent/backend/internal/ledger"
	"osagent/backend/model"
)

// Endpoint is a server with OpenAI's API for embeddings.
type Endpoint struct {
	// URL is the API's base, and Host where text ends up, as a user would name it.
	URL, Host string
	Headers   map[string]string
	// Local means that the model is known to run on this computer. Note, if set, is told of each request.
	Local bool
	Note  Note
	// Key may have to unlock the keyring.
	Key func(context.Context) (string, error)
	// Mask and Transport are the privacy filter's, if that is on.
	Mask      func(context.Context, []string) ([]string, error)
	Transport http.RoundTripper
}

// Note keeps a request in the ledger.
type Note func(ctx context.Context, server ledger.Server, start time.Time, usage model.Usage, err error)

// Model is ready to be asked.
type Model struct {
	// Name is a file's path, or what the provider calls it.
	Name string
	// Identity differs between any two models whose vectors cannot be compared.
	Identity string
	// Host is "" for a file.
	Host string
	// Batch is how many passages to send at once.
	Batch int
	post  func(ctx context.Context, texts []string) ([]Vector, error)
}

// Remote returns a provider's model. The caller has the user's consent.
func Remote(at Endpoint, name string) Model {
	return Model{Name: name, Identity: at.URL + " " + name, Host: at.Host, Batch: 32, post: func(ctx context.Context, texts []string) ([]Vector, error) {
		return at.post(ctx, name, texts)
	}}
}

// leads are the words with which some families were trained to tell a question from a passage.
var leads = []struct{ family, query, passage string }{
	{"embeddinggemma", "task: search result | query: ", "title: none | text: "},
	{"nomic-embed", "search_query: ", "search_document: "},
	{"e5-", "query: ", "passage: "},
}

func (m Model) leads() (query, passage string) {
	for _, known := range leads {
		if strings.Contains(strings.ToLower(filepath.Base(m.Name)), known.family) {
			return known.query, known.passage
		}
	}
	return "", ""
}

// Query embeds a search.
func (m Model) Query(ctx context.Context, text string) (Vector, error) {
	lead, _ := m.leads()
	return m.one(ctx, lead+text)
}

// Passages embeds each of texts.
func (m Model) Passages(ctx context.Context, texts []string) ([]Vector, error) {
	_, lead := m.leads()
	led := make([]string, len(texts))
	for i, text := range texts {
		led[i] = lead + text
	}
	vectors, err := m.post(ctx, led)
	if !isTooLong(err) {
		return vectors, err
	}
	vectors = make([]Vector, len(led))
	for i, text := range led {
		if vectors[i], err = m.one(ctx, text); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// one embeds as much of a text's start as the model takes.
func (m Model) one(ctx context.Context, text string) (Vector, error) {
	const shortest = 100
	for {
		vectors, err := m.post(ctx, []string{text})
		if err == nil {
			return vectors[0], nil
		} else if !isTooLong(err) || len(text) < shortest {
			return nil, err
		}
		text = strings.ToValidUTF8(text[:len(text)*2/3], "")
	}
}

// refusal is a server's own account of a failure.
type refusal struct {
	host    string
	status  int
	message string
}

func (r refusal) Error() string {
	return fmt.Sprintf("%s answered %d: %.300s", r.host, r.status, r.message)
}

func refusalSays(err error, signs ...string) bool {
	refused, _ := errors.AsType[refusal](err)
	for _, sign := range signs {
		if strings.Contains(strings.ToLower(refused.message), sign) {
			return true
		}
	}
	return false
}

func isTooLong(err error) bool {
	return refusalSays(err, "too large", "too long", "context size", "context length", "batch size")
}

// client follows no redirect, which could take the text to a host that the user never agreed to.
func (at Endpoint) client() *http.Client {
	return &http.Client{Transport: at.Transport, Timeout: 5 * time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

const mostReplyBytes = 64 << 20

func (at Endpoint) post(ctx context.Context, name string, texts []string) (_ []Vector, err error) {
	key, err := at.Key(ctx)
	if err == nil && at.Mask != nil {
		texts, err = at.Mask(ctx, texts)
	}
	if err != nil {
		return nil, err
	}
	body, _ := json.Marshal(struct { // text always encodes
		Model string   `json:"model"`
		Input []string `json:"input"`
	}{name, texts})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, at.URL+"/embeddings", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if request.Header.Set("Content-Type", "application/json"); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	for name, value := range at.Headers {
		request.Header.Set(name, value)
	}
	if start := time.Now(); at.Note != nil {
		defer func() {
			at.Note(ctx, ledger.Server{URL: at.URL, Model: name, Local: at.Local}, start, usageOf(body), err)
		}()
	}
	response, err := at.client().Do(request)
	if err != nil {
		return nil, fmt.Errorf("%s does not answer: %w", at.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, mostReplyBytes)); err != nil {
		return nil, fmt.Errorf("%s broke off its answer: %w", at.Host, err)
	} else if response.StatusCode != http.StatusOK {
		return nil, refusal{at.Host, response.StatusCode, messageOf(body, key, response.StatusCode)}
	}
	vectors, whole := vectorsOf(body, len(texts))
	if !whole {
		return nil, fmt.Errorf("%s did not answer with embeddings; check that %s is an embedding model", at.Host, filepath.Base(name))
	}
	return vectors, nil
}

func messageOf(body []byte, key string, status int) string {
	var nested struct{ Error struct{ Message string } }
	var flat struct{ Error string }
	_, _ = json.Unmarshal(body, &nested), json.Unmarshal(body, &flat) // it has one of the shapes at most
	message := nested.Error.Message + flat.Error
	if message == "" {
		return http.StatusText(status)
	} else if key != "" {
		return strings.ReplaceAll(message, key, "(the key)")
	}
	return message
}

func usageOf(body []byte) model.Usage {
	var reply struct {
		Usage struct {
			PromptTokens int `json:"prompt_tokens"`
			Cost         *float64
		}
	}
	_ = json.Unmarshal(body, &reply) // it is then unknown
	return model.Usage{PromptTokens: reply.Usage.PromptTokens, CostUSD: reply.Usage.Cost}
}

func vectorsOf(body []byte, count int) (vectors []Vector, whole bool) {
	var reply struct {
		Data []struct {
			Index     *int
			Embedding []float64
		}
	}
	if json.Unmarshal(body, &reply) != nil || len(reply.Data) != count {
		return nil, false
	}
	vectors = make([]Vector, count)
	for i, item := range reply.Data {
		if item.Index != nil {
			i = *item.Index
		}
		if i < 0 || i >= count || vectors[i] != nil || len(item.Embedding) == 0 {
			return nil, false
		}
		vectors[i] = quantise(item.Embedding)
	}
	return vectors, true
}

// Package hub finds a GGUF model's files on Hugging Face.
package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"osagent/internal/fetch"
)

// Hub is Hugging Face, or a mirror of it.
type Hub struct {
	Endpoint string
	token    string
}

// FromEnvironment reads the variables and the token file of Hugging Face's own tools.
func FromEnvironment() Hub {
	token := os.Getenv("HF_TOKEN")
	if home, err := os.UserHomeDir(); token == "" && err == nil {
		saved, _ := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("HF_HOME"), filepath.Join(home, ".cache", "huggingface")), "token"))
		token = string(saved)
	}
	return Hub{Endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"), token: strings.TrimSpace(token)}
}

// Host names the hub for people.
func (h Hub) Host() string {
	parsed, err := url.Parse(h.Endpoint)
	if err != nil || parsed.Host == "" {
		return "HF_ENDPOINT"
	}
	return parsed.Host
}

// Model is the files of one model at one commit.
type Model struct {
	Repository string `json:"repository"`
	Commit     string `json:"commit"`
	// Parts has several files for a split model. The first is the one to load.
	Parts     []File `json:"parts"`
	Projector *File  `json:"projector,omitempty"`
}

// File is a file in a repository. Its Path is safe to use below a folder.
type File struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

const (
	mostPages     = 50
	mostPageBytes = 16 << 20
	largestFile   = 1 << 40
)

// Resolve finds the files that a reference means.
func (h Hub) Resolve(ctx context.Context, reference Reference) (Model, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	api := h.Endpoint + "/api/models/" + reference.Repository
	revision, _, err := get[struct {
		Commit string `json:"sha"`
	}](ctx, h, reference.Repository, api+"/revision/"+url.PathEscape(cmp.Or(reference.Revision, "main")))
	if err != nil {
		return Model{}, err
	}
	files, err := h.list(ctx, reference.Repository, api+"/tree/"+url.PathEscape(revision.Commit)+"?recursive=true")
	if err != nil {
		return Model{}, err
	}
	parts, err := chooseParts(files, reference)
	if err != nil {
		return Model{}, err
	}
	return Model{Repository: reference.Repository, Commit: revision.Commit, Parts: parts, Projector: chooseProjector(files, parts[0])}, nil
}

// list returns the files that have a SHA-256, as every model file does.
func (h Hub) list(ctx context.Context, repository, address string) ([]File, error) {
	type entry struct {
		Path string `json:"path"`
		Size int64  `json:"size"`
		LFS  struct {
			SHA256 string `json:"oid"`
		} `json:"lfs"`
	}
	digest, next := regexp.MustCompile(`^[0-9a-f]{64}$`), regexp.MustCompile(`<[^>?]*(\?[^>]*)>;\s*rel="next"`)
	base, _, _ := strings.Cut(address, "?")
	var files []File
	for range mostPages {
		entries, header, err := get[[]entry](ctx, h, repository, address)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if _, err := filepath.Localize(e.Path); err == nil && digest.MatchString(e.LFS.SHA256) && e.Size > 0 && e.Size <= largestFile {
				files = append(files, File{Path: e.Path, Size: e.Size, SHA256: e.LFS.SHA256})
			}
		}
		link := next.FindStringSubmatch(header.Get("Link"))
		if link == nil {
			return files, nil
		}
		address = base + link[1] // a mirror may name another host, which must not get the token
	}
	return nil, fmt.Errorf("%s has more than %d pages of files; download the model yourself, and give its path", repository, mostPages)
}

func get[Reply any](ctx context.Context, h Hub, repository, address string) (Reply, http.Header, error) {
	var reply Reply
	response, err := h.client(repository).Do(ctx, http.MethodGet, address)
	if err != nil {
		return reply, nil, err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(io.LimitReader(response.Body, mostPageBytes)).Decode(&reply); err != nil {
		return reply, nil, fmt.Errorf("%s did not answer as Hugging Face does (%w); check the network and HF_ENDPOINT", h.Host(), err)
	}
	return reply, response.Header, nil
}

// Download saves one of a model's files as path, as fetch.Client.Download does.
func (h Hub) Download(ctx context.Context, model Model, file File, path string) error {
	address := fmt.Sprintf("%s/%s/resolve/%s/%s", h.Endpoint, model.Repository, url.PathEscape(model.Commit), (&url.URL{Path: file.Path}).EscapedPath())
	err := h.client(model.Repository).Download(ctx, fetch.File{URL: address, Size: file.Size, SHA256: file.SHA256}, path)
	if err != nil {
		return fmt.Errorf("cannot download %s: %w", file.Path, err)
	}
	return nil
}

func (h Hub) client(repository string) fetch.Client {
	return fetch.Client{Token: h.token, Explain: func(response *http.Response) error {
		switch code := response.Header.Get("X-Error-Code"); {
		case code == "GatedRepo":
			return fmt.Errorf("%s is gated; accept its terms on its page at %s, and set HF_TOKEN to your access token", repository, h.Host())
		case code == "RevisionNotFound" || code == "EntryNotFound":
			return fmt.Errorf("%s has no such revision or file; ask for %[1]s alone to get its latest", repository)
		case response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusNotFound:
			return fmt.Errorf("%s has no repository %s; check the name or, if it is private, HF_TOKEN", h.Host(), repository)
		case response.StatusCode == http.StatusForbidden:
			return fmt.Errorf("%s refuses access to %s; check HF_TOKEN and your network's rules, or choose another model", h.Host(), repository)
		}
		return nil
	}}
}

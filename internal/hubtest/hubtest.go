// Package hubtest stands in for Hugging Face and the host that it redirects downloads to.
package hubtest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Repository is the only one that the hub has.
const Repository = "acme/tiny-GGUF"

// Token is what the hub wants, and the storage host must never see.
const Token = "hf_testtoken"

// Fault answers one request for a file's content in its own way.
type Fault func(w http.ResponseWriter, r *http.Request, content []byte)

// Hub is a running stand-in.
type Hub struct {
	URL    string
	mutex  sync.Mutex
	faults []Fault
	ranges []string
}

// Start serves files, one to a page of the listing, and points this process's
// environment at them. The first downloads meet the faults, in order.
func Start(t *testing.T, files map[string]string, faults ...Fault) *Hub {
	h := &Hub{faults: faults}
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token followed a redirect to another host")
		}
		h.next(r)(w, r, []byte(files[r.URL.Path[1:]]))
	}))
	names := slices.Sorted(maps.Keys(files))
	routes := http.NewServeMux()
	routes.HandleFunc("/api/models/"+Repository+"/revision/main", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"sha":"c0ffee"}`)
	})
	routes.HandleFunc("/api/models/"+Repository+"/tree/c0ffee", func(w http.ResponseWriter, r *http.Request) {
		page := len(r.URL.Query().Get("cursor"))
		if page+1 < len(names) {
			w.Header().Set("Link", fmt.Sprintf(`<%s%s?recursive=true&cursor=%s>; rel="next"`, h.URL, r.URL.Path, strings.Repeat("x", page+1)))
		}
		content := files[names[page]]
		_, _ = fmt.Fprintf(w, `[{"path":%q,"size":%d,"lfs":{"oid":"%x"}}]`, names[page], len(content), sha256.Sum256([]byte(content)))
	})
	routes.HandleFunc("/"+Repository+"/resolve/c0ffee/{path...}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, storage.URL+"/"+r.PathValue("path"), http.StatusFound)
	})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+Token {
			w.Header().Set("X-Error-Code", "GatedRepo")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(storage.Close)
	t.Cleanup(front.Close)
	h.URL = front.URL
	t.Setenv("HF_ENDPOINT", h.URL)
	t.Setenv("HF_TOKEN", Token)
	return h
}

func (h *Hub) next(r *http.Request) Fault {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.ranges = append(h.ranges, r.Header.Get("Range")); len(h.ranges) <= len(h.faults) {
		return h.faults[len(h.ranges)-1]
	}
	return Serve
}

// Ranges returns the Range header of each download so far.
func (h *Hub) Ranges() []string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.Clone(h.ranges)
}

// Serve is no fault at all.
func Serve(w http.ResponseWriter, r *http.Request, content []byte) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// Cut sends 40% and hangs up.
func Cut(w http.ResponseWriter, _ *http.Request, content []byte) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	_, _ = w.Write(content[:len(content)*4/10])
	_ = http.NewResponseController(w).Flush()
}

// Stall sends 40% and waits for the client to go.
func Stall(w http.ResponseWriter, r *http.Request, content []byte) {
	Cut(w, r, content)
	<-r.Context().Done()
}

// Flip serves the file with its last byte changed.
func Flip(w http.ResponseWriter, r *http.Request, content []byte) {
	content[len(content)-1] ^= 1
	Serve(w, r, content)
}

package modeltest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"
)

// Site is a server of any protocol, with a script of replies for each route.
type Site struct {
	URL string

	mutex    sync.Mutex
	requests []Request
}

// Routes maps patterns such as "POST /v1/responses" to their replies, the last of which repeats.
type Routes map[string][]Reply

// Serve runs a site until the test ends.
func Serve(t testing.TB, routes Routes) *Site {
	site, mux := &Site{}, http.NewServeMux()
	for pattern, replies := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			request := Request{Header: r.Header, Raw: string(body)}
			site.mutex.Lock()
			site.requests = append(site.requests, request)
			reply := replies[0]
			replies = replies[min(1, len(replies)-1):]
			site.mutex.Unlock()
			reply(&Stream{Writer: w, Request: request, Gone: r.Context().Done()})
		})
	}
	listener := httptest.NewServer(mux)
	t.Cleanup(listener.Close)
	site.URL = listener.URL
	return site
}

// Requests returns those that matched a route.
func (s *Site) Requests() []Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

// Last returns the latest of them.
func (s *Site) Last() Request {
	requests := s.Requests()
	return requests[len(requests)-1]
}

// RoundTrip sends a request to the site, whichever host it names.
func (s *Site) RoundTrip(request *http.Request) (*http.Response, error) {
	own, err := url.Parse(s.URL)
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.URL.Scheme, request.URL.Host = own.Scheme, own.Host
	return http.DefaultTransport.RoundTrip(request)
}

// Body answers with a document.
func Body(text string) Reply { return func(s *Stream) { _, _ = io.WriteString(s.Writer, text) } }

// Events answers with an event stream of these JSON objects.
func Events(objects ...string) Reply {
	return func(s *Stream) {
		for _, object := range objects {
			s.Write("event: any\ndata: " + object + "\n\n")
		}
	}
}

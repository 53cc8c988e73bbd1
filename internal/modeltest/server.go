// Package modeltest is a scripted Chat Completions server for tests.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Server plays its replies in order and keeps the requests.
type Server struct {
	// URL is the API's base, ending in /v1.
	URL string

	t        testing.TB
	mutex    sync.Mutex
	replies  []Reply
	requests []Request
	// always answers in place of the script.
	always Reply
	served int
}

// Request is a chat request as the server received it.
type Request struct {
	Header   http.Header `json:"-"`
	Raw      string      `json:"-"`
	Model    string      `json:"model"`
	Messages []Message   `json:"messages"`
	Tools    []struct {
		Function Function `json:"function"`
	} `json:"tools"`
}

// Message is one message of a Request.
type Message struct {
	Role string `json:"role"`
	// Content is the text or, with images, the JSON of the parts.
	Content    *string `json:"-"`
	ToolCallID string  `json:"tool_call_id"`
	ToolCalls  []struct {
		ID       string   `json:"id"`
		Function Function `json:"function"`
	} `json:"tool_calls"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (m *Message) UnmarshalJSON(data []byte) error {
	type plain Message
	wire := struct {
		*plain
		Content json.RawMessage `json:"content"`
	}{plain: (*plain)(m)}
	err := json.Unmarshal(data, &wire)
	if wire.Content != nil && json.Unmarshal(wire.Content, &m.Content) != nil {
		m.Content = new(string(wire.Content))
	}
	return err
}

// Function is a tool that was offered or called.
type Function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Last returns the text of the request's last message.
func (r Request) Last() string { return *r.Messages[len(r.Messages)-1].Content }

// Start runs a server until the test ends. A request beyond the script, or one
// with a history that a strict server would refuse, fails the test.
func Start(t testing.TB, replies ...Reply) *Server {
	server := &Server{t: t, replies: replies}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", server.complete)
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data":[{"id":"scripted"}]}`)
	})
	listener := httptest.NewServer(mux)
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
	})
	server.URL = listener.URL + "/v1"
	return server
}

// Add appends replies to the script.
func (s *Server) Add(replies ...Reply) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.replies = append(s.replies, replies...)
}

// Always answers every request from now on with reply, and keeps none of them.
func (s *Server) Always(reply Reply) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.always = reply
}

// Requests returns the chat requests so far.
func (s *Server) Requests() []Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

// LastRequest returns the latest chat request.
func (s *Server) LastRequest() Request {
	s.t.Helper()
	requests := s.Requests()
	if len(requests) == 0 {
		s.t.Fatal("the model received no request")
	}
	return requests[len(requests)-1]
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client went away
	}
	request := Request{Header: r.Header, Raw: string(body)}
	if err = json.Unmarshal(body, &request); err == nil {
		err = checkHistory(request.Messages)
	}
	s.mutex.Lock()
	turn, reply := s.served, s.always
	if s.served++; reply == nil {
		if s.requests = append(s.requests, request); turn < len(s.replies) {
			reply = s.replies[turn]
		} else if err == nil {
			err = fmt.Errorf("the script has only %d replies", len(s.replies))
		}
	}
	s.mutex.Unlock()
	if err != nil {
		s.t.Errorf("model request %d: %v\n%s", turn+1, err, body)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply(&Stream{Writer: w, Request: request, Gone: r.Context().Done(), PromptTokens: len(body) / 4, turn: turn})
}

// checkHistory applies the rules of the strictest servers and chat templates.
func checkHistory(messages []Message) error {
	var awaited []string
	for i, message := range messages {
		switch {
		case message.Content == nil:
			return fmt.Errorf("message %d has no content", i)
		case message.Role == "tool":
			if len(awaited) == 0 || awaited[0] != message.ToolCallID {
				return fmt.Errorf("message %d answers %q, but next in line are %q", i, message.ToolCallID, awaited)
			}
			awaited = awaited[1:]
		case len(awaited) > 0:
			return fmt.Errorf("message %d comes before the results of %q", i, awaited)
		case i > 0 && (message.Role == "system" || message.Role == messages[i-1].Role):
			return fmt.Errorf("message %d: a %s message cannot come here", i, message.Role)
		case message.Role == "assistant" && *message.Content == "" && len(message.ToolCalls) == 0:
			return fmt.Errorf("message %d is empty", i)
		}
		for _, call := range message.ToolCalls {
			if call.ID == "" || call.Function.Name == "" || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("message %d has a call without an id, a name or valid arguments", i)
			}
			awaited = append(awaited, call.ID)
		}
	}
	if len(awaited) > 0 {
		return fmt.Errorf("no results for %q", awaited)
	}
	return nil
}

// Package channeltest plays the messaging services, by their documented rules. A request that breaks one fails the test.
package channeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"osagent/internal/testenv"
)

// Token is the one that every Server accepts. Secret is the part of it that must never be shown.
const (
	Secret = "AAHsecretPartOfTheTestToken"
	Token  = "7000000001:" + Secret
)

// Services names those that Start can play.
var Services = []string{"telegram", "discord", "zalo"}

// Incoming is what a user does.
type Incoming struct {
	User int
	Text string
	// File is the name of one that has Content. Files of one Album came together.
	File, Content, Album string
	Group, Forwarded     bool
	// Press is a button's data. In, if set, is the user whose room it is in.
	Press string
	In    int

	id int
}

// Sent is a message of the bot's.
type Sent struct {
	User          int
	Text          string
	File, Content string
	// Buttons has each one's data by its label. Styles has Telegram's entities, as "kind:text".
	Buttons map[string]string
	Styles  []string
	Time    time.Time

	id    int
	nonce string
}

// Fault answers one request in the service's place. Serve gives the real answer.
type Fault func(w http.ResponseWriter, serve func(http.ResponseWriter))

// The requests that a Fault can meet. Discord's Poll is the one for its gateway's address.
const (
	Poll  = "poll"
	Send  = "send"
	Fetch = "fetch"
)

// Server is one service with one bot.
type Server struct {
	URL, Service string
	t            testing.TB

	mutex   sync.Mutex
	changed chan struct{}
	lastID  int
	// history is all that users have done. The first confirmed of it are no longer handed out.
	history   []Incoming
	confirmed int
	sent      []Sent
	read      map[int]int
	faults    map[string][]Fault
	counts    map[string]int
	webhook   bool
	gateway   gateway
}

// Start runs one until the test ends.
func Start(t testing.TB, service string) *Server {
	s := &Server{Service: service, t: t, changed: make(chan struct{}), lastID: 5_000_000_000, read: map[int]int{}, faults: map[string][]Fault{}, counts: map[string]int{}}
	mux := http.NewServeMux()
	if mux.HandleFunc("GET /files/{id}", s.file); service == "discord" {
		s.routeDiscord(mux)
	} else {
		mux.HandleFunc("POST /{bot}/{method}", s.botAPI)
		mux.HandleFunc("GET /file/bot"+Token+"/documents/{id}", s.file)
	}
	listener := httptest.NewServer(mux)
	t.Cleanup(func() {
		listener.CloseClientConnections()
		s.Disconnect(0)
		listener.Close()
	})
	s.URL = listener.URL
	return s
}

func (s *Server) locked(work func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	work()
}

func (s *Server) nextID() int {
	s.lastID++
	return s.lastID
}

// Do has users act, all at once.
func (s *Server) Do(acts ...Incoming) {
	s.locked(func() {
		for _, act := range acts {
			act.id, act.In = s.nextID(), cmp.Or(act.In, act.User)
			s.history = append(s.history, act)
		}
		s.wake()
	})
}

func (s *Server) wake() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// Say has a user write in private.
func (s *Server) Say(user int, text string) { s.Do(Incoming{User: user, Text: text}) }

// Repeat hands out again all that users have done.
func (s *Server) Repeat() {
	s.locked(func() {
		s.history = append(s.history, s.history...)
		s.wake()
	})
}

// Next waits for the next message to a user.
func (s *Server) Next(user int) (next Sent) {
	s.t.Helper()
	testenv.Eventually(s.t, "the bot writes", func() bool { return len(s.To(user)) > s.read[user] })
	s.read[user]++
	return s.To(user)[s.read[user]-1]
}

// To returns the messages to a user, as they now are.
func (s *Server) To(user int) (all []Sent) {
	s.locked(func() {
		all = slices.DeleteFunc(slices.Clone(s.sent), func(sent Sent) bool { return sent.User != user })
	})
	return all
}

// Count returns how many there have been of Poll, Send, Fetch, "typing", "ack", "identify", "resume" or "heartbeat".
func (s *Server) Count(what string) (count int) {
	s.locked(func() { count = s.counts[what] })
	return count
}

func (s *Server) count(what string) { s.locked(func() { s.counts[what]++ }) }

// Fail sets the faults that the next requests of a kind meet.
func (s *Server) Fail(kind string, faults ...Fault) { s.locked(func() { s.faults[kind] = faults }) }

func (s *Server) through(kind string, w http.ResponseWriter, serve func(http.ResponseWriter)) {
	fault := Fault(pass)
	s.locked(func() {
		if s.counts[kind]++; len(s.faults[kind]) > 0 {
			fault, s.faults[kind] = s.faults[kind][0], s.faults[kind][1:]
		}
	})
	fault(w, serve)
}

// pass is no fault.
func pass(w http.ResponseWriter, serve func(http.ResponseWriter)) { serve(w) }

// Refusal is an error in the service's own form.
func (s *Server) Refusal(status int, text string, retryAfter float64) Fault {
	return func(w http.ResponseWriter, _ func(http.ResponseWriter)) {
		body := object{"ok": false, "error_code": status, "description": text, "parameters": object{"retry_after": retryAfter}}
		if s.Service == "discord" {
			body = object{"message": text, "retry_after": retryAfter}
		}
		if s.Service != "zalo" {
			w.WriteHeader(status)
		}
		write(w, body)
	}
}

func (s *Server) refuse(w http.ResponseWriter, status int, text string) {
	s.Refusal(status, text, 0)(w, nil)
}

// Raw is an answer that a proxy might give.
func Raw(status int, body string) Fault {
	return func(w http.ResponseWriter, _ func(http.ResponseWriter)) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Cut breaks the connection.
func Cut(http.ResponseWriter, func(http.ResponseWriter)) { panic(http.ErrAbortHandler) }

// CutAfter breaks it once the request has had its effect.
func CutAfter(_ http.ResponseWriter, serve func(http.ResponseWriter)) {
	serve(httptest.NewRecorder())
	panic(http.ErrAbortHandler)
}

type object = map[string]any

func write(w io.Writer, value any) { _ = json.NewEncoder(w).Encode(value) }

func (s *Server) file(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		s.t.Error("a download carried the token")
	}
	s.through(Fetch, w, func(w http.ResponseWriter) {
		s.locked(func() {
			if at := slices.IndexFunc(s.history, func(act Incoming) bool { return strconv.Itoa(act.id) == r.PathValue("id") }); at >= 0 {
				_, _ = io.WriteString(w, s.history[at].Content)
			}
		})
	})
}

// A user's room has another id than the user, as on Discord.
const roomOffset = 9_000_000_000

func userIn(room string) int {
	number, _ := strconv.Atoi(room)
	return number - roomOffset
}

func (act Incoming) name() string { return fmt.Sprint("user", act.User) }

// accept keeps a message of the bot's, and returns its id.
func (s *Server) accept(sent Sent, limit int) (id int) {
	if length := len(utf16.Encode([]rune(sent.Text))); length > limit || length == 0 && sent.File == "" {
		s.t.Errorf("a message has %d units", length)
	}
	s.locked(func() {
		if at := slices.IndexFunc(s.sent, func(earlier Sent) bool { return sent.nonce != "" && earlier.nonce == sent.nonce }); at >= 0 {
			id = s.sent[at].id
			return
		}
		id = s.nextID()
		sent.id, sent.Time = id, time.Now()
		s.sent = append(s.sent, sent)
	})
	return id
}

func (s *Server) removeButtons(id string) {
	s.locked(func() {
		for i := range s.sent {
			if strconv.Itoa(s.sent[i].id) == id {
				s.sent[i].Buttons = nil
			}
		}
	})
}

func upload(r *http.Request, field string) (name, content string) {
	file, header, err := r.FormFile(field)
	if err != nil {
		return "", ""
	}
	defer file.Close()
	data, _ := io.ReadAll(file)
	return header.Filename, string(data)
}

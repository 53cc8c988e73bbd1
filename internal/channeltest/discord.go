package channeltest

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// gateway is Discord's. A session gets the history from start on, after READY, whose sequence number is 1.
type gateway struct {
	socket        *websocket.Conn
	session       string
	start         int
	deaf          bool
	sessionsSpent int
}

// Disconnect closes the gateway's connection with a code or, given 0, cuts it.
func (s *Server) Disconnect(code int) {
	var socket *websocket.Conn
	if s.locked(func() { socket = s.gateway.socket }); socket != nil && code == 0 {
		_ = socket.CloseNow()
	} else if socket != nil {
		_ = socket.Close(websocket.StatusCode(code), "")
	}
}

// Frame has the gateway send some text.
func (s *Server) Frame(text string) {
	s.locked(func() { _ = s.gateway.socket.Write(context.Background(), websocket.MessageText, []byte(text)) })
}

// GoDeaf leaves the present connection's heartbeats unanswered.
func (s *Server) GoDeaf() { s.locked(func() { s.gateway.deaf = true }) }

// SpendSessions says how many of the day's thousand are gone.
func (s *Server) SpendSessions(count int) { s.locked(func() { s.gateway.sessionsSpent = count }) }

func (s *Server) routeDiscord(mux *http.ServeMux) {
	route := func(pattern string, serve http.HandlerFunc) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bot "+Token || !strings.HasPrefix(r.UserAgent(), "DiscordBot (") {
				s.refuse(w, http.StatusUnauthorized, "401: Unauthorized")
				return
			}
			serve(w, r)
		})
	}
	counted := func(what string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			s.count(what)
			w.WriteHeader(http.StatusNoContent)
		}
	}
	route("GET /users/@me", func(w http.ResponseWriter, _ *http.Request) {
		write(w, object{"id": "7000000001", "username": "helper"})
	})
	route("GET /gateway/bot", func(w http.ResponseWriter, _ *http.Request) {
		s.through(Poll, w, func(w http.ResponseWriter) {
			s.locked(func() {
				write(w, object{"url": s.socketURL(), "session_start_limit": object{"total": 1000, "remaining": 1000 - s.gateway.sessionsSpent, "reset_after": 20_000}})
			})
		})
	})
	route("POST /channels/{room}/typing", counted("typing"))
	route("POST /interactions/{id}/{token}/callback", counted("ack"))
	route("POST /channels/{room}/messages", s.discordPost)
	route("GET /channels/{room}/messages", s.discordHistory)
	route("PATCH /channels/{room}/messages/{id}", func(w http.ResponseWriter, r *http.Request) {
		s.removeButtons(r.PathValue("id"))
		write(w, object{"id": r.PathValue("id")})
	})
	mux.HandleFunc("GET /socket/", s.discordSocket)
}

func (s *Server) socketURL() string { return "ws" + strings.TrimPrefix(s.URL, "http") + "/socket" }

func (s *Server) discordPost(w http.ResponseWriter, r *http.Request) {
	var in struct {
		Content, Nonce string
		Flags          int
		Enforce        bool                     `json:"enforce_nonce"`
		Mentions       struct{ Parse []string } `json:"allowed_mentions"`
		Components     []struct {
			Components []struct {
				Label string
				ID    string `json:"custom_id"`
			}
		}
	}
	sent := Sent{User: userIn(r.PathValue("room")), Buttons: map[string]string{}}
	if r.Header.Get("Content-Type") == "application/json" {
		_ = json.NewDecoder(r.Body).Decode(&in)
	} else {
		_ = json.Unmarshal([]byte(r.FormValue("payload_json")), &in)
		sent.File, sent.Content = upload(r, "files[0]")
	}
	if in.Mentions.Parse == nil || len(in.Mentions.Parse) > 0 || in.Flags&4 == 0 || len(in.Nonce) > 25 {
		s.t.Errorf("a message allows mentions or previews, or has a long nonce: %+v", in)
	}
	if sent.Text = in.Content; in.Enforce {
		sent.nonce = in.Nonce
	}
	for _, row := range in.Components {
		for _, button := range row.Components {
			sent.Buttons[button.Label] = button.ID
		}
	}
	s.through(Send, w, func(w http.ResponseWriter) { write(w, object{"id": strconv.Itoa(s.accept(sent, 2000))}) })
}

// discordHistory lists the oldest that fit, newest first.
func (s *Server) discordHistory(w http.ResponseWriter, r *http.Request) {
	after, _ := strconv.Atoi(r.FormValue("after"))
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	page := []object{}
	s.locked(func() {
		for _, act := range s.history {
			if act.id > after && act.In == userIn(r.PathValue("room")) && act.Press == "" && !act.Group && len(page) < limit {
				_, message := s.discordEvent(act)
				page = append(page, message)
			}
		}
	})
	slices.Reverse(page)
	write(w, page)
}

func (s *Server) discordEvent(act Incoming) (name string, data object) {
	id, room, from := strconv.Itoa(act.id), strconv.Itoa(act.In+roomOffset), object{"id": strconv.Itoa(act.User), "username": act.name()}
	if act.Press != "" {
		return "INTERACTION_CREATE", object{"id": id, "token": "t", "type": 3, "channel": object{"id": room, "type": 1}, "user": from, "data": object{"custom_id": act.Press}}
	}
	data = object{"id": id, "type": 0, "channel_id": room, "author": from, "content": act.Text}
	if act.Group {
		data["guild_id"] = "1"
	}
	if act.File != "" {
		data["attachments"] = []object{{"filename": act.File, "url": s.URL + "/files/" + id, "size": len(act.Content)}}
	}
	if act.Forwarded {
		data["content"], data["message_snapshots"] = "", []object{{"message": object{"content": act.Text}}}
	}
	return "MESSAGE_CREATE", data
}

func (s *Server) discordSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s.locked(func() { s.gateway.socket, s.gateway.deaf = socket, false })
	send := func(frame object) { _ = wsjson.Write(ctx, socket, frame) }
	send(object{"op": 10, "d": object{"heartbeat_interval": 1500}})
	for {
		var frame struct {
			Op int
			D  json.RawMessage
		}
		var in struct {
			Token        string
			Session      string `json:"session_id"`
			Seq, Intents int
		}
		if wsjson.Read(ctx, socket, &frame) != nil {
			return
		}
		_ = json.Unmarshal(frame.D, &in) // a heartbeat has a number
		s.locked(func() {
			switch g := &s.gateway; {
			case frame.Op == 1:
				if s.counts["heartbeat"]++; !g.deaf {
					send(object{"op": 11})
				}
			case in.Token != Token || r.FormValue("v") != "10" || frame.Op == 2 && in.Intents != 1<<12:
				s.t.Errorf("the gateway was sent %d %s at %s", frame.Op, frame.D, r.URL)
			case frame.Op == 2:
				s.counts["identify"]++
				g.session, g.start = strconv.Itoa(s.nextID()), len(s.history)
				send(object{"op": 0, "s": 1, "t": "READY", "d": object{"session_id": g.session, "resume_gateway_url": s.socketURL()}})
				go s.dispatch(ctx, send, g.start, 1)
			case in.Session != g.session:
				send(object{"op": 9, "d": false})
			default:
				s.counts["resume"]++
				send(object{"op": 0, "s": in.Seq, "t": "RESUMED"})
				go s.dispatch(ctx, send, g.start, in.Seq)
			}
		})
	}
}

func (s *Server) dispatch(ctx context.Context, send func(object), start, sequence int) {
	for ctx.Err() == nil {
		var changed chan struct{}
		s.locked(func() {
			changed = s.changed
			for _, act := range s.history[start+sequence-1:] {
				name, data := s.discordEvent(act)
				sequence++
				send(object{"op": 0, "s": sequence, "t": name, "d": data})
			}
		})
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

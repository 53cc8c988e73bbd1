package channeltest

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"
	"unicode/utf16"
)

// longPoll stands for any time-out that a poll asks for, so that tests also meet empty answers.
const longPoll = 100 * time.Millisecond

type parameters struct {
	Offset   int
	Timeout  json.RawMessage
	Chat     string `json:"chat_id"`
	Message  int    `json:"message_id"`
	File     string `json:"file_id"`
	Text     string
	Entities []struct {
		Type           string
		Offset, Length int
	}
	Preview struct {
		Disabled bool `json:"is_disabled"`
	} `json:"link_preview_options"`
	Markup struct {
		Rows [][]struct {
			Text string
			Data string `json:"callback_data"`
		} `json:"inline_keyboard"`
	} `json:"reply_markup"`
}

// SetWebhook makes polls fail until it is deleted.
func (s *Server) SetWebhook() { s.locked(func() { s.webhook = true }) }

func succeed(w http.ResponseWriter, result any) { write(w, object{"ok": true, "result": result}) }

// botAPI is Telegram's or Zalo's.
func (s *Server) botAPI(w http.ResponseWriter, r *http.Request) {
	var in parameters
	if r.Header.Get("Content-Type") == "application/json" && json.NewDecoder(r.Body).Decode(&in) != nil || r.PathValue("bot") != "bot"+Token {
		s.refuse(w, http.StatusUnauthorized, "Unauthorized")
		return
	}
	zalo := s.Service == "zalo"
	switch method := r.PathValue("method"); {
	case method == "getMe" && zalo:
		succeed(w, object{"id": "7000000001", "account_name": "bot.Helper"})
	case method == "getMe":
		succeed(w, object{"id": 7000000001, "is_bot": true, "username": "helper_bot"})
	case method == "getUpdates":
		s.through(Poll, w, func(w http.ResponseWriter) { s.poll(w, r, in) })
	case method == "deleteWebhook":
		s.locked(func() { s.webhook = false })
		succeed(w, true)
	case method == "sendChatAction":
		s.count("typing")
		write(w, object{"ok": true})
	case method == "sendMessage" && zalo:
		s.through(Send, w, func(w http.ResponseWriter) {
			succeed(w, object{"message_id": strconv.Itoa(s.accept(Sent{User: userIn(in.Chat), Text: in.Text}, 2000))})
		})
	case zalo:
		s.t.Errorf("Zalo has no method %s", method)
	case method == "sendMessage":
		s.through(Send, w, func(w http.ResponseWriter) { succeed(w, object{"message_id": s.accept(s.telegramMessage(in), 4096)}) })
	case method == "sendDocument":
		sent := Sent{User: userIn(r.FormValue("chat_id"))}
		sent.File, sent.Content = upload(r, "document")
		s.through(Send, w, func(w http.ResponseWriter) { succeed(w, object{"message_id": s.accept(sent, 0)}) })
	case method == "editMessageReplyMarkup":
		s.removeButtons(strconv.Itoa(in.Message))
		succeed(w, object{"message_id": in.Message})
	case method == "answerCallbackQuery":
		s.count("ack")
		succeed(w, true)
	case method == "getFile":
		succeed(w, object{"file_path": "documents/" + in.File})
	default:
		s.t.Errorf("Telegram has no method %s", method)
	}
}

func (s *Server) telegramMessage(in parameters) Sent {
	sent, units := Sent{User: userIn(in.Chat), Text: in.Text, Buttons: map[string]string{}}, utf16.Encode([]rune(in.Text))
	if !in.Preview.Disabled {
		s.t.Error("a message lets its links be previewed")
	}
	for _, entity := range in.Entities {
		sent.Styles = append(sent.Styles, entity.Type+":"+string(utf16.Decode(units[entity.Offset:entity.Offset+entity.Length])))
	}
	for _, row := range in.Markup.Rows {
		for _, button := range row {
			if sent.Buttons[button.Text] = button.Data; len(button.Data) > 64 {
				s.t.Errorf("a button has %d bytes", len(button.Data))
			}
		}
	}
	return sent
}

func (s *Server) poll(w http.ResponseWriter, r *http.Request, in parameters) {
	zalo, timeout := s.Service == "zalo", time.After(longPoll)
	if zalo != (in.Timeout[0] == '"') {
		s.t.Errorf("the time-out is %s", in.Timeout)
	}
	for waiting := string(in.Timeout) != "0"; ; {
		updates := []object{}
		var changed chan struct{}
		var webhook bool
		s.locked(func() {
			if changed, webhook = s.changed, s.webhook; webhook || r.Context().Err() != nil {
				return
			}
			// An update's id is its place in the history, from 1.
			if s.confirmed = max(s.confirmed, in.Offset-1); zalo && s.confirmed < len(s.history) {
				updates = append(updates, s.zaloUpdate(s.history[s.confirmed]))
				s.confirmed++
			}
			for at := s.confirmed; !zalo && at < len(s.history); at++ {
				updates = append(updates, telegramUpdate(at+1, s.history[at]))
			}
		})
		switch {
		case webhook:
			s.refuse(w, http.StatusConflict, "Conflict: can't use getUpdates method while webhook is active")
		case zalo && len(updates) > 0:
			succeed(w, updates[0])
		case zalo && !waiting:
			s.refuse(w, http.StatusRequestTimeout, "Request timeout")
		case len(updates) > 0 || !waiting:
			succeed(w, updates)
		default:
			select {
			case <-changed:
			case <-timeout:
				waiting = false
			}
			continue
		}
		return
	}
}

func telegramUpdate(id int, act Incoming) object {
	from, chat := object{"id": act.User, "first_name": act.name()}, object{"id": act.In + roomOffset, "type": "private"}
	if act.Group {
		chat = object{"id": -1001234567890, "type": "supergroup"}
	}
	if act.Press != "" {
		return object{"update_id": id, "callback_query": object{"id": strconv.Itoa(act.id), "from": from, "data": act.Press, "message": object{"message_id": 1, "chat": chat}}}
	}
	message := object{"message_id": act.id, "from": from, "chat": chat, "text": act.Text}
	if act.File != "" {
		delete(message, "text")
		message["caption"], message["document"] = act.Text, object{"file_id": strconv.Itoa(act.id), "file_name": act.File, "file_size": len(act.Content)}
	}
	if act.Album != "" {
		message["media_group_id"] = act.Album
	}
	if act.Forwarded {
		message["forward_origin"] = object{"type": "hidden_user"}
	}
	return object{"update_id": id, "message": message}
}

func (s *Server) zaloUpdate(act Incoming) object {
	chat := object{"id": strconv.Itoa(act.In + roomOffset), "chat_type": "PRIVATE"}
	if act.Group {
		chat["chat_type"] = "GROUP"
	}
	message := object{"message_id": strconv.Itoa(act.id), "date": time.Now().UnixMilli(), "from": object{"id": strconv.Itoa(act.User), "display_name": act.name()}, "chat": chat}
	if act.File != "" {
		message["caption"], message["photo_url"] = act.Text, s.URL+"/files/"+strconv.Itoa(act.id)
		return object{"event_name": "message.image.received", "message": message}
	}
	message["text"] = act.Text
	return object{"event_name": "message.text.received", "message": message}
}

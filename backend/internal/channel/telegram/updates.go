package telegram

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"osagent/backend/internal/channel/bot"
)

type (
	update struct {
		ID      int64 `json:"update_id"`
		Message *message
		Press   *struct {
			ID, Data string
			From     user
			Message  message
		} `json:"callback_query"`
	}
	user struct {
		ID        int64
		IsBot     bool   `json:"is_bot"`
		FirstName string `json:"first_name"`
		LastName  string `json:"last_name"`
		Username  string
	}
	message struct {
		ID   int64 `json:"message_id"`
		From user
		Chat struct {
			ID   int64
			Type string
		}
		Text, Caption string
		Album         string          `json:"media_group_id"`
		Forwarded     json.RawMessage `json:"forward_origin"`
		// Photo has one picture in several sizes, the largest last.
		Photo                         []file
		Document, Audio, Video, Voice *file
	}
	file struct {
		ID    string `json:"file_id"`
		Name  string `json:"file_name"`
		Bytes int64  `json:"file_size"`
	}
	poll struct {
		Offset  int64    `json:"offset,omitempty"`
		Timeout int      `json:"timeout"`
		Allowed []string `json:"allowed_updates"`
	}
)

// Listen keeps no offset longer than it must, since ids start anew after a quiet week.
func (c client) Listen(ctx context.Context, to bot.Listener) error {
	next, seen := poll{Allowed: []string{"message", "callback_query"}}, 0
	for ; ; next.Timeout = 30 {
		began := time.Now()
		updates, err := bot.Poll[[]update](ctx, c.Access, bot.JSON(next))
		if err != nil {
			return err
		}
		to.Connected()
		switch last := len(updates) - 1; {
		case last < 0 && next.Timeout == 0:
		case last < 0: // a server that does not hold the request must not be hammered
			next.Offset, err = 0, bot.Pause(ctx, c.Second-time.Since(began))
		case updates[last].album() != "" && len(updates) > seen: // the rest of it may be on its way
			seen, err = len(updates), bot.Pause(ctx, c.Second)
		default:
			next.Offset, seen, err = updates[last].ID+1, 0, c.pass(ctx, updates, to)
		}
		if err != nil {
			return err
		}
	}
}

func (u update) album() string {
	if u.Message == nil {
		return ""
	}
	return u.Message.Album
}

func (c client) pass(ctx context.Context, updates []update, to bot.Listener) error {
	for len(updates) > 0 {
		first, count := updates[0], 1
		for first.album() != "" && count < len(updates) && updates[count].album() == first.album() {
			count++
		}
		var got bot.Update
		if press := first.Press; press != nil {
			got = from(press.From, press.Message)
			got.Key, got.Pressed = "press "+press.ID, press.Data
			// This only stops the button's spinner, and is refused for an old press.
			_, _ = bot.Call[bot.Ignored](ctx, c.Access, "answerCallbackQuery", bot.JSON(map[string]string{"callback_query_id": press.ID}))
		} else if first.Message != nil {
			got = from(first.Message.From, *first.Message)
			for _, part := range updates[:count] {
				part.Message.addTo(&got)
			}
		}
		if updates = updates[count:]; got.Room != "" {
			if err := to.Receive(got); err != nil {
				return err
			}
		}
	}
	return nil
}

// from returns an update with no room for a bot, or for a chat that is not private.
func from(sender user, in message) bot.Update {
	if in.Chat.Type != "private" || sender.IsBot {
		return bot.Update{}
	}
	name := strings.TrimSpace(sender.FirstName + " " + sender.LastName)
	if sender.Username != "" {
		name += " (@" + sender.Username + ")"
	}
	return bot.Update{Key: number(in.ID), Room: number(in.Chat.ID), UserID: number(sender.ID), UserName: name}
}

func (m message) addTo(got *bot.Update) {
	words := &got.Text
	if m.Forwarded != nil {
		words = &got.Forwarded
	}
	*words = strings.TrimSpace(*words + "\n" + m.Text + m.Caption)
	add := func(sent *file, name string) {
		if sent != nil {
			got.Files = append(got.Files, bot.File{Name: cmp.Or(sent.Name, name), Source: sent.ID, Bytes: sent.Bytes})
		}
	}
	if len(m.Photo) > 0 {
		add(&m.Photo[len(m.Photo)-1], "photo.jpg")
	}
	add(m.Document, "file")
	add(m.Audio, "audio.mp3")
	add(m.Video, "video.mp4")
	add(m.Voice, "voice.ogg")
}

// Package zalo speaks the Zalo Bot API, by long polling. It has no buttons, and takes a picture only by a public address.
package zalo

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"time"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/protocol"
)

// Service describes it.
func Service() bot.Service {
	return bot.Service{
		ChannelService: protocol.ChannelService{ID: "zalo", Name: "Zalo", Server: "https://bot-api.zaloplatforms.com", Steps: []string{
			"In Zalo, find the account Zalo Bot Manager, and make a bot from its menu.",
			"Copy the token that it sends you.",
		}},
		MaxMarkdown: 2000, MaxPlain: 2000, MaxFileIn: 20 << 20,
		Open: func(access bot.Access) bot.Bot { return client{access} },
	}
}

type client struct{ bot.Access }

type message struct {
	ID   string `json:"message_id"`
	From struct {
		ID, Name    string
		DisplayName string `json:"display_name"`
		IsBot       bool   `json:"is_bot"`
	}
	Chat struct {
		ID   string
		Type string `json:"chat_type"`
	}
	Text, Caption string
	// The documentation has the first name, and clients report the second.
	Photo    string
	PhotoURL string `json:"photo_url"`
}

func (c client) Identify(ctx context.Context) (bot.Identity, error) {
	me, err := bot.Call[struct {
		ID          string
		DisplayName string `json:"display_name"`
		AccountName string `json:"account_name"`
	}](ctx, c.Access, "getMe", bot.JSON(struct{}{}))
	return bot.Identity{ID: me.ID, Name: cmp.Or(me.DisplayName, me.AccountName, me.ID)}, err
}

// Listen gets one update at a time, and the service forgets each as it hands it over.
func (c client) Listen(ctx context.Context, to bot.Listener) error {
	for seconds := "1"; ; seconds = "30" {
		began := time.Now()
		update, err := bot.Poll[struct{ Message message }](ctx, c.Access, bot.JSON(map[string]string{"timeout": seconds}))
		if err != nil && bot.FaultOf(err).Status != http.StatusRequestTimeout { // which means that nothing came
			return err
		}
		to.Connected()
		if got := update.Message; got.Chat.Type == "PRIVATE" && !got.From.IsBot {
			err = to.Receive(got.update())
		} else {
			err = bot.Pause(ctx, c.Second-time.Since(began))
		}
		if err != nil {
			return err
		}
	}
}

func (m message) update() bot.Update {
	got := bot.Update{Key: m.ID, Room: m.Chat.ID, UserID: m.From.ID, UserName: cmp.Or(m.From.DisplayName, m.From.Name), Text: m.Text + m.Caption}
	if address := cmp.Or(m.PhotoURL, m.Photo); address != "" {
		got.Files = []bot.File{{Name: "photo.jpg", Source: address}}
	}
	return got
}

func (c client) Send(ctx context.Context, room string, out bot.Message) (string, error) {
	sent, err := bot.Call[message](ctx, c.Access, "sendMessage", bot.JSON(map[string]string{"chat_id": room, "text": out.Text}))
	return sent.ID, err
}

func (client) RemoveButtons(context.Context, string, string) error { return nil }

func (c client) Typing(ctx context.Context, room string) error {
	_, err := bot.Call[bot.Ignored](ctx, c.Access, "sendChatAction", bot.JSON(map[string]string{"chat_id": room, "action": "typing"}))
	return err
}

func (c client) Fetch(ctx context.Context, file bot.File) (io.ReadCloser, error) {
	return c.Download(ctx, file.Source)
}

// Package telegram speaks Telegram's Bot API, by long polling.
package telegram

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/protocol"
)

// Service describes it.
func Service() bot.Service {
	return bot.Service{
		ChannelService: protocol.ChannelService{ID: "telegram", Name: "Telegram", Server: "https://api.telegram.org", Steps: []string{
			"In Telegram, send /newbot to @BotFather, and answer its two questions.",
			"Copy the token that it gives you.",
		}},
		MaxMarkdown: 4096, MaxPlain: 4096, MaxFileIn: 20 << 20, MaxFileOut: 50 << 20, Buttons: true,
		Open: func(access bot.Access) bot.Bot { return client{access} },
	}
}

type client struct{ bot.Access }

func number(id int64) string { return strconv.FormatInt(id, 10) }

func (c client) Identify(ctx context.Context) (bot.Identity, error) {
	me, err := bot.Call[user](ctx, c.Access, "getMe", bot.JSON(struct{}{}))
	return bot.Identity{ID: number(me.ID), Name: "@" + me.Username, Link: "https://t.me/" + url.PathEscape(me.Username)}, err
}

// request has the parameters of the methods that act in a chat.
type request struct {
	Chat     string    `json:"chat_id"`
	Message  int64     `json:"message_id,omitempty"`
	Action   string    `json:"action,omitempty"`
	Text     string    `json:"text,omitempty"`
	Entities []entity  `json:"entities,omitempty"`
	Preview  preview   `json:"link_preview_options,omitzero"`
	Markup   *keyboard `json:"reply_markup,omitempty"`
}

type (
	preview struct {
		Disabled bool `json:"is_disabled"`
	}
	keyboard struct {
		Rows [][]button `json:"inline_keyboard"`
	}
	button struct {
		Text string `json:"text"`
		Data string `json:"callback_data"`
	}
)

func (c client) Send(ctx context.Context, room string, out bot.Message) (string, error) {
	if out.File != nil {
		sent, err := bot.Call[message](ctx, c.Access, "sendDocument", bot.Form("chat_id", room, "document", *out.File))
		return number(sent.ID), err
	}
	plain := request{Chat: room, Text: out.Text, Preview: preview{Disabled: true}}
	if len(out.Buttons) > 0 {
		plain.Markup = &keyboard{}
	}
	for _, each := range out.Buttons {
		plain.Markup.Rows = append(plain.Markup.Rows, []button{{each.Label, each.Data}})
	}
	styled := plain
	if out.Markdown {
		styled.Text, styled.Entities = style(out.Text)
	}
	sent, err := bot.Call[message](ctx, c.Access, "sendMessage", bot.JSON(styled))
	if bot.FaultOf(err).Status == http.StatusBadRequest && out.Markdown {
		sent, err = bot.Call[message](ctx, c.Access, "sendMessage", bot.JSON(plain))
	}
	return number(sent.ID), err
}

func (c client) RemoveButtons(ctx context.Context, room, messageID string) error {
	id, _ := strconv.ParseInt(messageID, 10, 64) // Send gave it
	_, err := bot.Call[bot.Ignored](ctx, c.Access, "editMessageReplyMarkup", bot.JSON(request{Chat: room, Message: id, Markup: &keyboard{Rows: [][]button{}}}))
	return err
}

func (c client) Typing(ctx context.Context, room string) error {
	_, err := bot.Call[bot.Ignored](ctx, c.Access, "sendChatAction", bot.JSON(request{Chat: room, Action: "typing"}))
	return err
}

func (c client) Fetch(ctx context.Context, sent bot.File) (io.ReadCloser, error) {
	found, err := bot.Call[struct {
		Path string `json:"file_path"`
	}](ctx, c.Access, "getFile", bot.JSON(map[string]string{"file_id": sent.Source}))
	if err != nil {
		return nil, err
	} else if strings.HasPrefix(found.Path, "/") {
		return nil, bot.Fault{Status: http.StatusBadRequest, Text: "the Bot API server runs with --local, and so hands out no files"}
	}
	return c.Download(ctx, c.Server+"/file/bot"+c.Token+"/"+(&url.URL{Path: found.Path}).EscapedPath())
}

// Package discord speaks the part of Discord's API that direct messages need.
package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/protocol"
	"osagent/internal/version"
)

// Service describes it.
func Service() bot.Service {
	return bot.Service{
		ChannelService: protocol.ChannelService{ID: "discord", Name: "Discord", Server: "https://discord.com/api/v10", Steps: []string{
			"At discord.com/developers/applications, make an application.",
			"On its Bot page, press Reset Token, and copy the token. It needs no privileged intent.",
			"Afterwards, add the bot to a server of yours by the link that is shown. Discord lets you message only a bot that you share a server with.",
		}},
		// Escaping can double plain text.
		MaxMarkdown: 2000, MaxPlain: 1000, MaxFileIn: 100 << 20, MaxFileOut: 10 << 20, Buttons: true,
		Open: func(access bot.Access) bot.Bot { return &client{Access: access, spent: map[string]time.Time{}} },
	}
}

type client struct {
	bot.Access
	session session

	mutex sync.Mutex
	// spent has, by route, when a quota that is used up comes back.
	spent map[string]time.Time
}

func call[Result any](ctx context.Context, c *client, method, path string, body bot.Body) (result Result, err error) {
	route := method + " " + path
	if err := bot.Pause(ctx, c.quotaWait(route)); err != nil {
		return result, err
	}
	header := http.Header{"Authorization": {"Bot " + c.Token}, "User-Agent": {"DiscordBot (osagent, " + version.String() + ")"}}
	reply, err := c.Do(ctx, method, path, header, body)
	if err != nil {
		return result, err
	}
	if reply.Header.Get("X-RateLimit-Remaining") == "0" {
		c.mutex.Lock()
		c.spent[route] = time.Now().Add(c.Seconds(reply.Number("X-RateLimit-Reset-After")))
		c.mutex.Unlock()
	}
	var refusal struct {
		Message    string
		RetryAfter float64 `json:"retry_after"`
	}
	switch {
	case reply.Status == http.StatusNoContent || reply.Status/100 == 2 && json.Unmarshal(reply.Body, &result) == nil:
		return result, nil
	case reply.Status >= 400 && json.Unmarshal(reply.Body, &refusal) == nil && refusal.Message != "":
		return result, c.Refusal(reply.Status, refusal.Message, cmp.Or(refusal.RetryAfter, reply.Number("Retry-After")))
	}
	return result, c.Garbled(reply)
}

func (c *client) quotaWait(route string) time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	defer delete(c.spent, route)
	return time.Until(c.spent[route])
}

func inRoom(room string) string { return "/channels/" + url.PathEscape(room) }

func (c *client) Identify(ctx context.Context) (bot.Identity, error) {
	me, err := call[user](ctx, c, http.MethodGet, "/users/@me", bot.Body{})
	return bot.Identity{ID: me.ID, Name: me.Username, Link: "https://discord.com/oauth2/authorize?scope=bot&permissions=0&client_id=" + url.QueryEscape(me.ID)}, err
}

// The API's numbers for a flag, two components and a button's style.
const (
	suppressEmbeds = 1 << 2
	actionRow      = 1
	buttonType     = 2
	secondaryStyle = 2
)

type (
	post struct {
		Content string `json:"content,omitempty"`
		Flags   int    `json:"flags"`
		// Discord drops a message whose nonce it has seen in the last few minutes.
		Nonce        string `json:"nonce"`
		EnforceNonce bool   `json:"enforce_nonce"`
		Mentions     struct {
			Parse [0]string `json:"parse"`
		} `json:"allowed_mentions"`
		Components []component `json:"components,omitempty"`
	}
	component struct {
		Type       int         `json:"type"`
		Style      int         `json:"style,omitempty"`
		Label      string      `json:"label,omitempty"`
		CustomID   string      `json:"custom_id,omitempty"`
		Components []component `json:"components,omitempty"`
	}
)

func (c *client) Send(ctx context.Context, room string, out bot.Message) (string, error) {
	request := post{Content: out.Text, Flags: suppressEmbeds, Nonce: out.Nonce, EnforceNonce: true}
	if !out.Markdown {
		request.Content = escape(out.Text)
	}
	if len(out.Buttons) > 0 {
		row := component{Type: actionRow}
		for _, each := range out.Buttons {
			row.Components = append(row.Components, component{Type: buttonType, Style: secondaryStyle, Label: each.Label, CustomID: each.Data})
		}
		request.Components = []component{row}
	}
	body := bot.JSON(request)
	if out.File != nil {
		body = bot.Form("payload_json", body.Text(), "files[0]", *out.File)
	}
	sent, err := call[message](ctx, c, http.MethodPost, inRoom(room)+"/messages", body)
	return sent.ID, err
}

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`https?://[^\s<]{2,}|(?m:^ *[-#>])|[\\*_~|\[<` + "`]")
})

// escape keeps Discord from reading text as Markdown, which could hide a part of a command. It takes an address as it is.
func escape(text string) string {
	return markup().ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "http") {
			return found
		}
		return found[:len(found)-1] + `\` + found[len(found)-1:]
	})
}

func (c *client) RemoveButtons(ctx context.Context, room, messageID string) error {
	_, err := call[bot.Ignored](ctx, c, http.MethodPatch, inRoom(room)+"/messages/"+url.PathEscape(messageID), bot.JSON(map[string][]component{"components": {}}))
	return err
}

func (c *client) Typing(ctx context.Context, room string) error {
	_, err := call[bot.Ignored](ctx, c, http.MethodPost, inRoom(room)+"/typing", bot.Body{})
	return err
}

func (c *client) Fetch(ctx context.Context, file bot.File) (io.ReadCloser, error) {
	return c.Download(ctx, file.Source)
}

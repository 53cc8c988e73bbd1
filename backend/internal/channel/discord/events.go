package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/channel/bot"
)

// The API's numbers for kinds of message, of channel, of interaction and of response to one.
const (
	plainMessage   = 0
	replyMessage   = 19
	directChannel  = 1
	buttonPress    = 3
	deferredUpdate = 6
)

type (
	user struct {
		ID, Username string
		Bot          bool
	}
	message struct {
		ID          string
		Room        string `json:"channel_id"`
		Guild       string `json:"guild_id"`
		Type        int
		Author      user
		Content     string
		Attachments []struct {
			Filename, URL string
			Size          int64
		}
		Forwarded []struct{ Message message } `json:"message_snapshots"`
	}
	interaction struct {
		ID, Token string
		Type      int
		Channel   struct {
			ID   string
			Type int
		}
		User user
		Data struct {
			CustomID string `json:"custom_id"`
		}
	}
)

func (m message) passTo(to bot.Listener) error {
	if m.Guild != "" || m.Author.Bot || m.Type != plainMessage && m.Type != replyMessage {
		return nil
	}
	got := bot.Update{Key: m.ID, Room: m.Room, UserID: m.Author.ID, UserName: m.Author.Username, Text: m.Content}
	for _, snapshot := range m.Forwarded {
		got.Forwarded = strings.TrimSpace(got.Forwarded + "\n" + snapshot.Message.Content)
		m.Attachments = append(m.Attachments, snapshot.Message.Attachments...)
	}
	for _, file := range m.Attachments {
		got.Files = append(got.Files, bot.File{Name: file.Filename, Source: file.URL, Bytes: file.Size})
	}
	return to.Receive(got)
}

// dispatch passes over an event that it cannot read, which a resumed session would only repeat.
func (c *client) dispatch(ctx context.Context, event frame, to bot.Listener) error {
	var sent message
	var press interaction
	switch {
	case event.Name == "MESSAGE_CREATE" && json.Unmarshal(event.Data, &sent) == nil:
		return sent.passTo(to)
	case event.Name == "INTERACTION_CREATE" && json.Unmarshal(event.Data, &press) == nil && press.Type == buttonPress && press.Channel.Type == directChannel:
		// Without this within three seconds, the user is told that the press failed. It counts either way.
		_, _ = call[bot.Ignored](ctx, c, http.MethodPost, "/interactions/"+url.PathEscape(press.ID)+"/"+url.PathEscape(press.Token)+"/callback", bot.JSON(map[string]int{"type": deferredUpdate}))
		return to.Receive(bot.Update{Key: press.ID, Room: press.Channel.ID, UserID: press.User.ID, Pressed: press.Data.CustomID})
	}
	return nil
}

// catchUp reads what paired accounts wrote while there was no session, which the gateway does not repeat.
func (c *client) catchUp(ctx context.Context, to bot.Listener) error {
	const page = 100
	latest, err := to.Latest()
	if err != nil {
		return err
	}
	for room, after := range latest {
		for {
			missed, err := call[[]message](ctx, c, http.MethodGet, inRoom(room)+"/messages?limit="+strconv.Itoa(page)+"&after="+url.QueryEscape(after), bot.Body{})
			if fault := bot.FaultOf(err); err != nil && (fault.Fatal || !fault.Final()) {
				return err
			}
			slices.SortFunc(missed, func(a, b message) int { return cmp.Or(len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID)) })
			for _, sent := range missed {
				if err := sent.passTo(to); err != nil {
					return err
				}
			}
			if len(missed) < page || missed[len(missed)-1].ID == after {
				break
			}
			after = missed[len(missed)-1].ID
		}
	}
	return nil
}

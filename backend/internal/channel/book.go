// Package channel lets paired accounts chat with OSagent through a messaging service. Any process may
// change the Book; only the service has a Runner. What has come and what is yet to go are both in the
// database, so a restart neither runs a message twice nor loses an answer.
package channel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"gorm.io/gorm"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/internal/database"
	"osagent/backend/internal/fault"
	"osagent/backend/internal/ids"
	"osagent/backend/internal/netguard"
	"osagent/backend/internal/secrets"
	"osagent/backend/protocol"
)

// errNoChannel means that there is none of that name or id.
var errNoChannel = fault.New(fault.Missing, "there is no such channel")

const (
	mostChannels = 20
	longestName  = 60
)

// second is the unit of every wait. Tests shorten it.
var second = time.Second

// Book is the channels and their paired accounts.
type Book struct {
	DB      *gorm.DB
	Secrets secrets.Store
	// Agent checks a channel's, and returns it as a chat holds it.
	Agent func(string) (string, error)
	// Stop ends a chat's run, if this process can.
	Stop    func(chat, why string) error
	Changed func()
}

func secretName(id string) string { return "channel:" + id }

func take(db *gorm.DB, nameOrID string) (channelRow, error) {
	return database.Take[channelRow](db, nameOrID, errNoChannel)
}

func (b Book) table() database.Named[channelRow] {
	return database.Named[channelRow]{DB: b.DB, Missing: errNoChannel, Changed: b.Changed}
}

// List returns them by name.
func (b Book) List() ([]protocol.Channel, error) {
	var rows []channelRow
	accounts, err := accountsOf(b.DB, "")
	err = errors.Join(err, b.DB.Order("name").Find(&rows).Error)
	all := make([]protocol.Channel, len(rows))
	for i, r := range rows {
		all[i] = r.described(accounts)
	}
	return all, err
}

// Find returns one.
func (b Book) Find(nameOrID string) (protocol.Channel, error) {
	r, err := take(b.DB, nameOrID)
	if err != nil {
		return protocol.Channel{}, err
	}
	accounts, err := accountsOf(b.DB, r.ID)
	return r.described(accounts), err
}

// Add saves a channel, once its service has accepted the token.
func (b Book) Add(ctx context.Context, draft protocol.ChannelDraft) (_ protocol.Channel, err error) {
	r := channelRow{ID: ids.New(), State: protocol.ChannelOff}
	if err := b.settle(&r, draft.Settings); err != nil {
		return protocol.Channel{}, err
	}
	if err := b.identify(ctx, &r, draft.Token); err != nil {
		return protocol.Channel{}, err
	}
	err = b.table().Change(func(tx *gorm.DB) error {
		if err := checkUnique(tx, r); err != nil {
			return err
		}
		return tx.Create(&r).Error
	})
	if err != nil {
		_, _ = b.Secrets.Set(ctx, secretName(r.ID), "") // nothing leads to it
		return protocol.Channel{}, err
	}
	return b.Find(r.ID)
}

// Replace changes a channel's settings, and its token if the draft has one.
func (b Book) Replace(ctx context.Context, nameOrID string, draft protocol.ChannelDraft) (protocol.Channel, error) {
	next, err := take(b.DB, nameOrID)
	before := next.Settings
	if err == nil {
		err = b.settle(&next, draft.Settings)
	}
	switch {
	case err != nil:
	case next.Settings.Service != before.Service:
		err = errors.New("a channel cannot move to another service; add a new one")
	case draft.Token != "":
		err = b.identify(ctx, &next, draft.Token)
	case next.Settings.Server != before.Server:
		err = errors.New("enter the token again, since it would go to another server")
	}
	if err != nil {
		return protocol.Channel{}, err
	}
	err = b.table().Edit(next.ID, func(tx *gorm.DB, r *channelRow) error {
		r.Name, r.Settings, r.BotName, r.Link = next.Name, next.Settings, next.BotName, next.Link
		if draft.Token != "" {
			r.Revision++
		}
		return checkUnique(tx, *r)
	})
	if err != nil {
		return protocol.Channel{}, err
	}
	return b.Find(next.ID)
}

// settle checks settings, and gives them to r in their stored form.
func (b Book) settle(r *channelRow, settings protocol.ChannelSettings) error {
	service, err := serviceOf(settings.Service)
	if err != nil {
		return err
	}
	settings.Service, settings.Name = service.ID, cmp.Or(strings.Join(strings.Fields(settings.Name), " "), service.Name)
	if utf8.RuneCountInString(settings.Name) > longestName {
		return fmt.Errorf("a channel's name has at most %d characters", longestName)
	}
	if settings.Server = strings.TrimRight(strings.TrimSpace(settings.Server), "/"); settings.Server == service.Server {
		settings.Server = ""
	} else if settings.Server != "" && !safeForToken(settings.Server) {
		return errors.New("the server's address must start with https://, or with http:// on this computer or its network, and have no password, query or token in it")
	}
	if settings.Agent, err = b.Agent(settings.Agent); err != nil {
		return err
	}
	r.Name, r.Settings = database.Fold(settings.Name), settings
	return checkUnique(b.DB, *r)
}

func safeForToken(server string) bool {
	address, err := url.Parse(server)
	return err == nil && len(server) <= 2000 && address.Hostname() != "" && address.User == nil && !strings.ContainsAny(server, "?#") && !strings.Contains(address.Path, ":") &&
		(address.Scheme == "https" || address.Scheme == "http" && netguard.NamesLocal(address.Hostname()))
}

func checkUnique(db *gorm.DB, r channelRow) error {
	var others []channelRow
	err := db.Where("id != ?", r.ID).Find(&others).Error
	for _, other := range others {
		if other.Name == r.Name {
			return fmt.Errorf("a channel is named %s already; give this one another name", other.Settings.Name)
		} else if other.BotID == r.BotID && other.Settings.Service == r.Settings.Service {
			return fmt.Errorf("the channel %s has this bot already", other.Settings.Name)
		}
	}
	if len(others) >= mostChannels {
		return fmt.Errorf("there can be %d channels; remove one first", mostChannels)
	}
	return err
}

func (r channelRow) open(token string) (bot.Service, bot.Bot, error) {
	service, err := serviceOf(r.Settings.Service)
	if err != nil {
		return service, nil, err
	}
	return service, service.Open(bot.Access{Server: cmp.Or(r.Settings.Server, service.Server), Token: token, Second: second}), nil
}

// identify asks the service whose token it is, and saves it.
func (b Book) identify(ctx context.Context, r *channelRow, token string) error {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789:._-"
	if token = strings.TrimSpace(token); len(token) < 20 || len(token) > 500 || strings.Trim(token, allowed) != "" {
		return errors.New("that is not a bot's token, which is one word of 20 to 500 letters, digits and :._-; copy it again")
	}
	service, client, err := r.open(token)
	if err != nil {
		return err
	}
	me, err := client.Identify(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", service.Name, err)
	} else if r.BotID != "" && r.BotID != me.ID {
		return fmt.Errorf("that token is for %s, and this channel is for %s; add a new channel for it", me.Name, r.BotName)
	}
	r.BotID, r.BotName, r.Link = me.ID, me.Name, me.Link
	_, err = b.Secrets.Set(ctx, secretName(r.ID), token)
	return err
}

// Pause disconnects a channel, or lets it connect again, also after a failure.
func (b Book) Pause(nameOrID string, paused bool) error {
	return b.table().Edit(nameOrID, func(_ *gorm.DB, r *channelRow) error {
		r.Paused = paused
		r.Revision++
		return nil
	})
}

// Remove deletes a channel with its token and its pairings. Its chats stay.
func (b Book) Remove(ctx context.Context, nameOrID string) error {
	found, err := b.Find(nameOrID)
	if err != nil {
		return err
	}
	if err := b.table().Change(func(tx *gorm.DB) error { return tx.Delete(&channelRow{ID: found.ID}).Error }); err != nil {
		return err
	}
	b.stopChats(found.Accounts...)
	_, err = b.Secrets.Set(ctx, secretName(found.ID), "")
	return err
}

const unpaired = "Its account was unpaired."

// stopChats leaves one that is at work in the service to the Runner.
func (b Book) stopChats(accounts ...protocol.ChannelAccount) {
	for _, account := range accounts {
		if account.Chat != "" {
			_ = b.Stop(account.Chat, unpaired)
		}
	}
}

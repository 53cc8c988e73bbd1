package channel

import (
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/internal/ids"
	"osagent/backend/protocol"
)

// The schema, in store/migrations, has the meaning of each column.
type (
	channelRow struct {
		ID, Name             string
		Settings             protocol.ChannelSettings `gorm:"serializer:json"`
		BotID, BotName, Link string
		Paused               bool
		Revision             int
		State                protocol.ChannelState
		Problem              string
		CodeHash             string
		CodeUntilMs          int64
		WrongGuesses         int
	}
	accountRow struct {
		ID                                  int
		ChannelID                           string
		UserID, UserName, Room, LastMessage string
		PairedMs                            int64
		ChatID                              string
		Told, Question, Answered, Shown     int
		Buttons, Problem                    string
		Blocked                             bool
		// These are its chat's. ChatState is "" if there is none.
		ChatState protocol.ChatState `gorm:"->"`
		LastSeq   int                `gorm:"->"`
	}
	inboxRow struct {
		ID, AccountID int
		Key           string
		ReceivedMs    int64
		Body          bot.Update `gorm:"serializer:json"`
		Shown         int
		RunID         string
		Stage         stage
	}
	outboxRow struct {
		ID, AccountID int
		Body          letter `gorm:"serializer:json"`
	}
)

func (channelRow) TableName() string { return "channels" }
func (accountRow) TableName() string { return "channel_accounts" }
func (inboxRow) TableName() string   { return "channel_inbox" }
func (outboxRow) TableName() string  { return "channel_outbox" }

// stage is how far a message has got. Answering and begun are saved before they take effect,
// so that after a crash the message is looked into, and not taken for a new one.
type stage string

const (
	fresh     stage = "new"
	queued    stage = "queued"
	answering stage = "answering"
	begun     stage = "begun"
	done      stage = "done"
)

// letter is one thing to send. Its JSON is a stored format.
type letter struct {
	Nonce    string       `json:"nonce"`
	Text     string       `json:"text,omitempty"`
	Markdown bool         `json:"markdown,omitempty"`
	Buttons  []bot.Button `json:"buttons,omitempty"`
	// File is the name of the one at Path.
	File string `json:"file,omitempty"`
	Path string `json:"path,omitempty"`
	// Shows becomes the account's Shown.
	Shows *int `json:"shows,omitempty"`
	// Settles takes the buttons off the last question.
	Settles bool `json:"settles,omitempty"`
	// Apology stands in for a letter that was refused.
	Apology bool `json:"apology,omitempty"`
}

// accountsOf returns a channel's or, given "", all.
func accountsOf(db *gorm.DB, channel string) (accounts []accountRow, err error) {
	err = db.Select("channel_accounts.*, ifnull(chats.state, '') AS chat_state, ifnull(chats.last_seq, 0) AS last_seq").
		Joins("LEFT JOIN chats ON chats.id = chat_id").Where("? IN ('', channel_id)", channel).Order("channel_accounts.id").Find(&accounts).Error
	return accounts, err
}

func (r channelRow) described(accounts []accountRow) protocol.Channel {
	found := protocol.Channel{ID: r.ID, Settings: r.Settings, Bot: r.BotName, Link: r.Link, State: r.State, Problem: r.Problem}
	if r.Paused {
		found.State, found.Problem = protocol.ChannelPaused, ""
	}
	if found.PairingSpoilt = r.WrongGuesses >= mostGuesses; r.pairing() {
		found.PairingUntil = time.UnixMilli(r.CodeUntilMs).UTC()
	}
	for _, account := range accounts {
		if account.ChatState == "" {
			account.ChatID = ""
		}
		if account.ChannelID == r.ID {
			found.Accounts = append(found.Accounts, protocol.ChannelAccount{
				ID: account.UserID, Name: account.UserName, Paired: time.UnixMilli(account.PairedMs).UTC(), Chat: account.ChatID, Problem: account.Problem,
			})
		}
	}
	return found
}

// post puts letters in an account's outbox, in parts that the service takes. The last part has the buttons.
func post(tx *gorm.DB, service bot.Service, account int, letters ...letter) error {
	var rows []outboxRow
	for _, whole := range letters {
		limit := service.MaxPlain
		if whole.Markdown {
			limit = service.MaxMarkdown
		}
		parts := bot.Split(whole.Text, limit, whole.Markdown)
		for whole.Text = ""; len(parts) > 1; parts = parts[1:] {
			rows = append(rows, outboxRow{AccountID: account, Body: letter{Nonce: ids.New(), Text: parts[0], Markdown: whole.Markdown}})
		}
		if whole.Nonce = ids.New(); len(parts) == 1 {
			whole.Text = parts[0]
		}
		rows = append(rows, outboxRow{AccountID: account, Body: whole})
	}
	if len(rows) == 0 {
		return nil
	}
	return tx.Create(&rows).Error
}

func finish(tx *gorm.DB, query string, values ...any) *gorm.DB {
	return tx.Model(&inboxRow{}).Where(query, values...).Select("stage", "body").Updates(inboxRow{Stage: done})
}

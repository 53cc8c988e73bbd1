// Package inbox keeps what waits for the user's answer, and what their automations did while they were away.
package inbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/fault"
	"osagent/backend/protocol"
)

// ErrNoItem means that it has been answered or dismissed, or never was.
var ErrNoItem = fault.New(fault.Missing, "the inbox has no such item")

const mostListed = 500

// Box is the inbox. Any process may read and change it.
type Box struct {
	DB      *gorm.DB
	Changed func()
}

// stage is how far an item has got with the user.
type stage string

const (
	fresh     stage = "new"
	announced stage = "announced"
	seen      stage = "seen"
	// dismissed is for a problem, which would come back if its row went.
	dismissed stage = "dismissed"
)

type row struct {
	ID                   int
	Kind                 protocol.InboxKind
	Stage                stage
	AutomationID, ChatID *string
	RunID, Note          string
	Changed, Times       int
	TimeMs               int64
}

func (row) TableName() string { return "inbox" }

// mirror makes the questions and problems those that the chats and the automations have now.
const mirror = `
DELETE FROM inbox WHERE kind = 'question' AND NOT EXISTS (SELECT 1 FROM chats WHERE chats.id = chat_id AND state = 'waiting' AND last_seq = seq);
INSERT INTO inbox (kind, stage, chat_id, run_id, seq, time_ms)
	SELECT 'question', 'new', chats.id, run_id, seq, time_ms FROM chats CROSS JOIN entries ON chat_id = chats.id AND seq = last_seq
	WHERE state = 'waiting' AND kind = 'question' AND NOT EXISTS (SELECT 1 FROM inbox WHERE kind = 'question' AND inbox.chat_id = chats.id);
DELETE FROM inbox WHERE kind = 'problem' AND NOT EXISTS (SELECT 1 FROM automations WHERE automations.id = automation_id AND problem != '' AND NOT paused);
INSERT INTO inbox (kind, stage, automation_id, time_ms)
	SELECT 'problem', 'new', id, unixepoch() * 1000 FROM automations
	WHERE problem != '' AND NOT paused AND NOT EXISTS (SELECT 1 FROM inbox WHERE kind = 'problem' AND automation_id = automations.id);`

// current runs work in a transaction in which no row is stale.
func (b Box) current(work func(tx *gorm.DB) error) error {
	return b.DB.Transaction(func(tx *gorm.DB) error {
		if err := tx.Exec(mirror).Error; err != nil {
			return err
		}
		return work(tx)
	})
}

// List returns the inbox as it stands.
func (b Box) List() (box protocol.Inbox, err error) {
	err = b.current(func(tx *gorm.DB) (err error) {
		if box.Items, err = items(tx, "TRUE"); err != nil {
			return err
		}
		return tx.Raw(countPending).Scan(&box.Count).Error
	})
	return box, err
}

const countPending = "SELECT count(*) FROM inbox WHERE kind = 'question' OR stage IN ('new', 'announced')"

// Count returns List's count alone, which is much quicker.
func (b Box) Count() (count int, err error) {
	err = b.current(func(tx *gorm.DB) error { return tx.Raw(countPending).Scan(&count).Error })
	return count, err
}

// Find returns one item.
func (b Box) Find(id int) (item protocol.InboxItem, err error) {
	err = b.current(func(tx *gorm.DB) (err error) {
		item, err = find(tx, id)
		return err
	})
	return item, err
}

func find(tx *gorm.DB, id int) (protocol.InboxItem, error) {
	found, err := items(tx, "inbox.id = ?", id)
	if len(found) == 0 {
		return protocol.InboxItem{}, cmp.Or(err, fmt.Errorf("%w as %d; it may have been answered or dismissed", ErrNoItem, id))
	}
	return found[0], nil
}

// Announce returns the items that the user has neither seen nor been told of. It never returns them again.
func (b Box) Announce() (news []protocol.InboxItem, err error) {
	err = b.current(func(tx *gorm.DB) (err error) {
		if news, err = items(tx, "stage = ?", fresh); len(news) == 0 {
			return err
		}
		return tx.Model(&row{}).Where("stage = ?", fresh).Update("stage", announced).Error
	})
	return news, err
}

// See marks an item as seen, if it is still there.
func (b Box) See(id int) error { return b.see("id = ?", id) }

// SeeChat marks a chat's items as seen.
func (b Box) SeeChat(chat string) error { return b.see("chat_id = ?", chat) }

// SeeAll marks every item as seen.
func (b Box) SeeAll() error { return b.see("TRUE") }

func (b Box) see(which string, values ...any) error {
	var marked int64
	err := b.current(func(tx *gorm.DB) error {
		result := tx.Model(&row{}).Where(which, values...).Where("stage IN ?", []stage{fresh, announced}).Update("stage", seen)
		marked = result.RowsAffected
		return result.Error
	})
	if marked > 0 {
		b.Changed()
	}
	return err
}

// Dismiss takes an item out, unless it is a question.
func (b Box) Dismiss(id int) error {
	defer b.Changed()
	return b.current(func(tx *gorm.DB) error {
		item, err := find(tx, id)
		if err != nil {
			return err
		} else if item.Kind == protocol.InboxQuestion {
			return fmt.Errorf("item %d is a question, which stays until it is answered or its run is stopped", id)
		}
		return dismiss(tx, "id = ?", id)
	})
}

// Clear takes out all but the questions.
func (b Box) Clear() error {
	defer b.Changed()
	return b.current(func(tx *gorm.DB) error { return dismiss(tx, "kind != ?", protocol.InboxQuestion) })
}

func dismiss(tx *gorm.DB, which string, values ...any) error {
	return errors.Join(
		tx.Model(&row{}).Where(which, values...).Update("stage", dismissed).Error,
		tx.Delete(&row{}, "stage = ? AND kind != ?", dismissed, protocol.InboxProblem).Error)
}

// joined is a row with what it refers to.
type joined struct {
	Row                                     row `gorm:"embedded"`
	Title, Automation, Chat, Problem, Asked string
}

func items(tx *gorm.DB, which string, values ...any) ([]protocol.InboxItem, error) {
	var rows []joined
	err := tx.Table("inbox").Select(`inbox.*, coalesce(plan ->> 'name', title) AS title, coalesce(automation_id, automation) AS automation,
		chats.id AS chat, problem, data AS asked`).
		Joins(`LEFT JOIN automations ON automations.id = automation_id LEFT JOIN chats ON chats.id = inbox.chat_id
		LEFT JOIN entries ON entries.chat_id = inbox.chat_id AND entries.seq = inbox.seq`).
		Where("stage != ?", dismissed).Where(which, values...).
		Order("inbox.kind != 'question', inbox.kind != 'question' AND stage = 'seen', inbox.time_ms DESC, inbox.id DESC").Limit(mostListed).Scan(&rows).Error
	if err != nil {
		return nil, err
	}
	found := make([]protocol.InboxItem, len(rows))
	for i, r := range rows {
		if found[i], err = r.item(); err != nil {
			return nil, fmt.Errorf("the question of chat %s cannot be read: %w", r.Chat, err)
		}
	}
	return found, nil
}

func (j joined) item() (item protocol.InboxItem, err error) {
	r := j.Row
	item = protocol.InboxItem{
		ID: r.ID, Kind: r.Kind, Label: r.label(), Title: cmp.Or(j.Title, "Untitled chat"), Times: r.Times, Time: time.UnixMilli(r.TimeMs).UTC(), Note: r.Note,
		Page: "chat/" + j.Chat, Automation: j.Automation, Chat: j.Chat, Run: r.RunID, Changed: r.Changed, Seen: r.Stage == seen,
	}
	if j.Chat == "" {
		item.Page = "automations/" + j.Automation
	}
	switch r.Kind {
	case protocol.InboxProblem:
		item.Note = j.Problem
	case protocol.InboxQuestion:
		item.Question = new(protocol.Question)
		err = json.Unmarshal([]byte(j.Asked), item.Question)
		item.Note = fmt.Sprintf("%.500s", item.Question.Reason)
	}
	return item, err
}

func (r row) label() string {
	label := map[protocol.InboxKind]string{
		protocol.InboxQuestion: "Needs your answer", protocol.InboxProblem: "Not working",
		finished: "Done", partial: "Partly done", failed: "Failed", interrupted: "Interrupted", stopped: "Stopped", missed: "Missed",
	}[r.Kind]
	if r.Times > 1 {
		label += fmt.Sprintf(" %d times", r.Times)
	}
	return label
}

package store

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"gorm.io/gorm"

	"osagent/backend/internal/fault"
	"osagent/backend/protocol"
)

// ErrNoChat means there is no such chat.
var ErrNoChat = fault.New(fault.Missing, "there is no such chat")

type chatRow struct {
	ID                 string
	Title              string
	Workspace          string
	ConfineReads       bool
	Agent, MemoryOf    string
	Origin, Automation string
	State              protocol.ChatState
	LastSeq            int
	CreatedMs          int64
	UpdatedMs          int64
	Pinned             bool
	Archived           bool
	Renamed            bool
	// Hit is the entry in which a search found its text, or 0.
	Hit int `gorm:"->"`
	// tip is the Parent of the next entry.
	tip int
}

func (chatRow) TableName() string { return "chats" }

func (r chatRow) chat() protocol.Chat {
	return protocol.Chat{
		ID: r.ID, Title: r.Title, Workspace: r.Workspace, ConfineReads: r.ConfineReads, Agent: r.Agent, MemoryOf: r.MemoryOf, Origin: r.Origin,
		Automation: r.Automation, Pinned: r.Pinned, Archived: r.Archived, State: r.State, UpdatedAt: time.UnixMilli(r.UpdatedMs).UTC(),
	}
}

// CreateChat adds an empty chat.
func (s *Store) CreateChat(id, origin string, chat protocol.NewChat) (protocol.Chat, error) {
	now := time.Now().UnixMilli()
	row := chatRow{
		ID: id, Workspace: chat.Workspace, ConfineReads: chat.ConfineReads, Agent: chat.Agent, MemoryOf: chat.MemoryOf,
		Title: chat.Title, Renamed: chat.Title != "", Automation: chat.Automation, Archived: chat.Automation != "",
		Origin: origin, State: protocol.Idle, CreatedMs: now, UpdatedMs: now,
	}
	return row.chat(), s.db.Create(&row).Error
}

// Chat returns one chat.
func (s *Store) Chat(id string) (protocol.Chat, error) {
	row, err := takeChat(s.db.Where("id = ?", id))
	return row.chat(), err
}

// FindChat returns the chat whose id starts with prefix, if only one does.
func (s *Store) FindChat(prefix string) (protocol.Chat, error) {
	var rows []chatRow
	from := strings.ToLower(prefix)
	err := s.listed().Where("id >= ? AND id < ?", from, from+"~").Limit(2).Find(&rows).Error
	switch {
	case err != nil:
		return protocol.Chat{}, err
	case len(rows) == 0 || prefix == "":
		return protocol.Chat{}, fmt.Errorf("%w as %q", ErrNoChat, prefix)
	case len(rows) > 1:
		return protocol.Chat{}, fmt.Errorf("more than one chat's id starts with %q; give more of it", prefix)
	}
	return rows[0].chat(), nil
}

// CountChats counts those that have a message.
func (s *Store) CountChats() (count int, err error) {
	err = s.db.Raw("SELECT count(*) FROM chats WHERE last_seq > 0").Scan(&count).Error
	return count, err
}

// LastActive is when any chat last had anything added. After a failure, that is now.
func (s *Store) LastActive() time.Time {
	var latest int64
	if s.db.Raw("SELECT coalesce(max(updated_ms), 0) FROM chats").Scan(&latest).Error != nil {
		return time.Now()
	}
	return time.UnixMilli(latest)
}

// AnyRunning reports whether a run has been at work within the last hour. One that crashed looks the same.
func (s *Store) AnyRunning() (running bool) {
	err := s.db.Raw("SELECT count(*) > 0 FROM chats WHERE updated_ms > ? AND state = 'running'", time.Now().Add(-time.Hour).UnixMilli()).Scan(&running).Error
	return running || err != nil
}

// LatestChat returns the chat last used in a workspace. If that has been archived, to
// start afresh, no earlier one takes its place.
func (s *Store) LatestChat(workspace string) (protocol.Chat, error) {
	return s.latest(s.db.Where("workspace = ? AND origin != ? AND automation = ''", workspace, protocol.TypedOrigin))
}

// LatestScratchChat returns the scratch chat last used, of those begun from an origin.
func (s *Store) LatestScratchChat(origin string) (protocol.Chat, error) {
	return s.latest(s.db.Where("workspace = '' AND origin = ?", origin))
}

// Chats returns a page of the chats that have a message and are not archived: the pinned ones, then the latest.
func (s *Store) Chats(limit, offset int) ([]protocol.Chat, error) {
	return s.page(false, limit, offset)
}

// ArchivedChats is Chats for those that are archived.
func (s *Store) ArchivedChats(limit, offset int) ([]protocol.Chat, error) {
	return s.page(true, limit, offset)
}

func (s *Store) page(archived bool, limit, offset int) ([]protocol.Chat, error) {
	var rows []chatRow
	err := s.listed().Where("archived = ?", archived).Limit(limit).Offset(offset).Find(&rows).Error
	return chatsOf(rows), err
}

func chatsOf(rows []chatRow) []protocol.Chat {
	chats := make([]protocol.Chat, len(rows))
	for i, row := range rows {
		chats[i] = row.chat()
	}
	return chats
}

func (s *Store) listed() *gorm.DB {
	return s.db.Where("(last_seq > 0 OR chats.id IN (SELECT key FROM drafts))").Order("pinned DESC, updated_ms DESC, chats.rowid DESC")
}

func (s *Store) latest(among *gorm.DB) (protocol.Chat, error) {
	row, err := takeChat(among.Where("last_seq > 0").Order("updated_ms DESC, rowid DESC"))
	if row.Archived {
		return protocol.Chat{}, ErrNoChat
	}
	return row.chat(), err
}

const maxTitle = 200

// ChangeChat sets what a change has, and leaves the chat's time as it is.
func (s *Store) ChangeChat(id string, change protocol.ChatChange) (protocol.Chat, error) {
	var row chatRow
	err := s.db.Transaction(func(tx *gorm.DB) (err error) {
		if row, err = takeChat(tx.Where("id = ?", id)); err != nil {
			return err
		}
		if change.Title != nil {
			row.Title, row.Renamed = strings.Join(strings.Fields(*change.Title), " "), true
			if row.Title == "" || utf8.RuneCountInString(row.Title) > maxTitle {
				return fmt.Errorf("a title has 1 to %d characters", maxTitle)
			}
		}
		if change.Pinned != nil {
			row.Pinned = *change.Pinned
		}
		if change.Archived != nil {
			row.Archived = *change.Archived
		}
		return tx.Select("title", "renamed", "pinned", "archived").Updates(&row).Error
	})
	return row.chat(), err
}

// DeleteChat removes a chat with its log, grants, queue and draft.
func (s *Store) DeleteChat(id string) error {
	err := s.db.Transaction(func(tx *gorm.DB) error {
		return errors.Join(tx.Exec("DELETE FROM chats WHERE id = ?", id).Error, tx.Exec("DELETE FROM drafts WHERE key = ?", id).Error)
	})
	if err == nil {
		s.db.Exec("PRAGMA wal_checkpoint(TRUNCATE)") // the old pages are in that file too; after a failure, until the last close
	}
	return err
}

func takeChat(query *gorm.DB) (chatRow, error) {
	var row chatRow
	err := query.Take(&row).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = ErrNoChat
	}
	return row, err
}

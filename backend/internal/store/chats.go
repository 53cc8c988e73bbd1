package store

import (
	"errors"
	"time"

	"gorm.io/gorm"

	"osagent/backend/protocol"
)

// ErrNoChat means there is no such chat.
var ErrNoChat = errors.New("there is no such chat")

type chatRow struct {
	ID           string
	Title        string
	Workspace    string
	ConfineReads bool
	Origin       string
	State        protocol.ChatState
	LastSeq      int
	CreatedMs    int64
	UpdatedMs    int64
}

func (chatRow) TableName() string { return "chats" }

func (r chatRow) chat() protocol.Chat {
	return protocol.Chat{
		ID: r.ID, Title: r.Title, Workspace: r.Workspace, ConfineReads: r.ConfineReads, Origin: r.Origin,
		State: r.State, UpdatedAt: time.UnixMilli(r.UpdatedMs).UTC(),
	}
}

// CreateChat adds an empty chat.
func (s *Store) CreateChat(id, origin string, chat protocol.NewChat) (protocol.Chat, error) {
	now := time.Now().UnixMilli()
	row := chatRow{ID: id, Workspace: chat.Workspace, ConfineReads: chat.ConfineReads, Origin: origin, State: protocol.Idle, CreatedMs: now, UpdatedMs: now}
	return row.chat(), s.db.Create(&row).Error
}

// Chat returns one chat.
func (s *Store) Chat(id string) (protocol.Chat, error) {
	row, err := takeChat(s.db.Where("id = ?", id))
	return row.chat(), err
}

// LatestChat returns the chat last used in a workspace.
func (s *Store) LatestChat(workspace string) (protocol.Chat, error) {
	row, err := takeChat(s.used().Where("workspace = ?", workspace))
	return row.chat(), err
}

// LatestScratchChat returns the scratch chat last used, of those begun from an origin.
func (s *Store) LatestScratchChat(origin string) (protocol.Chat, error) {
	row, err := takeChat(s.used().Where("workspace = '' AND origin = ?", origin))
	return row.chat(), err
}

// Chats returns a page of the chats that have a message, latest first.
func (s *Store) Chats(limit, offset int) ([]protocol.Chat, error) {
	var rows []chatRow
	err := s.used().Limit(limit).Offset(offset).Find(&rows).Error
	chats := make([]protocol.Chat, len(rows))
	for i, row := range rows {
		chats[i] = row.chat()
	}
	return chats, err
}

func (s *Store) used() *gorm.DB {
	return s.db.Where("last_seq > 0").Order("updated_ms DESC, rowid DESC")
}

func takeChat(query *gorm.DB) (chatRow, error) {
	var row chatRow
	err := query.Take(&row).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = ErrNoChat
	}
	return row, err
}

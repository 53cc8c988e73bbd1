package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"gorm.io/gorm"

	"osagent/backend/protocol"
)

type entryRow struct {
	ChatID string
	Seq    int
	Parent int
	RunID  string
	TimeMs int64
	Kind   string
	Data   string
}

func (entryRow) TableName() string { return "entries" }

func (r entryRow) entry(record protocol.Record) protocol.Entry {
	return protocol.Entry{
		Seq: r.Seq, Parent: r.Parent, Run: r.RunID, Time: time.UnixMilli(r.TimeMs).UTC(),
		Body: protocol.Tagged[protocol.Record]{Value: record},
	}
}

// Append adds records to the end of a chat's log, all or none, and brings the
// chat's title and state in step with them.
func (s *Store) Append(chatID, runID string, records ...protocol.Record) ([]protocol.Entry, error) {
	var entries []protocol.Entry
	err := s.db.Transaction(func(tx *gorm.DB) error {
		chat, err := takeChat(tx.Where("id = ?", chatID))
		if err != nil {
			return err
		}
		chat.UpdatedMs = time.Now().UnixMilli()
		for _, record := range records {
			data, err := json.Marshal(record)
			if err != nil {
				return err
			}
			row := entryRow{
				ChatID: chatID, Seq: chat.LastSeq + 1, Parent: chat.LastSeq, RunID: runID,
				TimeMs: chat.UpdatedMs, Kind: record.Tag(), Data: string(data),
			}
			if err := tx.Create(&row).Error; err != nil {
				return err
			}
			entries = append(entries, row.entry(record))
			chat.follow(record)
		}
		return tx.Select("title", "state", "last_seq", "updated_ms").Updates(&chat).Error
	})
	if err != nil {
		return nil, fmt.Errorf("cannot save the chat: %w", err)
	}
	return entries, nil
}

func (r *chatRow) follow(record protocol.Record) {
	r.LastSeq++
	switch record := record.(type) {
	case protocol.RunStarted, protocol.Answer:
		r.State = protocol.Running
	case protocol.Question:
		r.State = protocol.Waiting
	case protocol.RunEnded:
		r.State = protocol.Idle
	case protocol.UserMessage:
		r.Title = cmp.Or(r.Title, title(record))
	}
}

func title(message protocol.UserMessage) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message.Text), "\n")
	if line == "" && len(message.Attachments) > 0 {
		line = filepath.Base(message.Attachments[0])
	}
	return fmt.Sprintf("%.80s", strings.TrimSpace(line))
}

// Entries returns a chat's log after the given Seq.
func (s *Store) Entries(chatID string, after int) ([]protocol.Entry, error) {
	var rows []entryRow
	if err := s.db.Where("chat_id = ? AND seq > ?", chatID, after).Order("seq").Find(&rows).Error; err != nil {
		return nil, err
	}
	entries := make([]protocol.Entry, len(rows))
	for i, row := range rows {
		record, err := protocol.Decode[protocol.Record](row.Kind, []byte(row.Data))
		if err != nil {
			return nil, fmt.Errorf("entry %d of chat %s: %w", row.Seq, chatID, err)
		}
		entries[i] = row.entry(record)
	}
	return entries, nil
}

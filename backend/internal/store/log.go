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
	return s.append(chatID, runID, records, func(*gorm.DB, *chatRow) error { return nil })
}

// Continue is Append for the holder of a chat's lock, who knows the Seq of its last entry. A tool call's
// records then take one statement each. They leave the chat's row as it is, so its last_seq lags until the next reply.
func (s *Store) Continue(chatID, runID string, last int, records ...protocol.Record) ([]protocol.Entry, error) {
	row := entryRow{ChatID: chatID, Seq: last + 1, Parent: last, RunID: runID, TimeMs: time.Now().UnixMilli()}
	if len(records) != 1 {
		return s.Append(chatID, runID, records...)
	}
	var err error
	switch row.Kind = records[0].Tag(); records[0].(type) {
	case protocol.Intent, protocol.Outcome, protocol.ToolResult:
		err = row.insert(s.db, records[0])
	case protocol.Reply:
		err = s.db.Transaction(func(tx *gorm.DB) error {
			_, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context, "UPDATE chats SET last_seq = ?, updated_ms = ? WHERE id = ?", row.Seq, row.TimeMs, chatID)
			if err != nil {
				return err
			}
			return row.insert(tx, records[0])
		})
	default:
		return s.Append(chatID, runID, records...)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot save the chat: %w", err)
	}
	return []protocol.Entry{row.entry(records[0])}, nil
}

// insert also puts what was said in the search index. Two spaces let a word of one or two characters at the very end start a trigram.
func (r entryRow) insert(tx *gorm.DB, record protocol.Record) error {
	connection, ctx := tx.Statement.ConnPool, tx.Statement.Context
	data, err := json.Marshal(record)
	if err == nil {
		_, err = connection.ExecContext(ctx, "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", r.ChatID, r.Seq, r.Parent, r.RunID, r.TimeMs, r.Kind, string(data))
	}
	user, _ := record.(protocol.UserMessage)
	if reply, _ := record.(protocol.Reply); err == nil && user.Text+reply.Text != "" {
		_, err = connection.ExecContext(ctx, `INSERT INTO message_index (rowid, text) SELECT id, substr(data ->> 'text', 1, 100000) || '  ' FROM entries WHERE id = last_insert_rowid()`)
	}
	return err
}

// Branch is Append for records that follow an earlier entry, or none given 0. The entries
// after that one stay in the log, and leave the search.
func (s *Store) Branch(chatID, runID string, parent int, records ...protocol.Record) ([]protocol.Entry, error) {
	return s.append(chatID, runID, records, func(tx *gorm.DB, chat *chatRow) error {
		if chat.tip = parent; parent == 0 && !chat.Renamed {
			chat.Title = ""
		}
		return tx.Exec("DELETE FROM message_index WHERE rowid IN (SELECT id FROM entries WHERE chat_id = ? AND seq > ?)", chatID, parent).Error
	})
}

// append calls first in the same transaction.
func (s *Store) append(chatID, runID string, records []protocol.Record, first func(*gorm.DB, *chatRow) error) ([]protocol.Entry, error) {
	var entries []protocol.Entry
	err := s.db.Transaction(func(tx *gorm.DB) error {
		chat, err := takeChat(tx.Where("id = ?", chatID))
		if err == nil && chat.State == protocol.Running {
			err = tx.Raw("SELECT ifnull(max(seq), 0) FROM entries WHERE chat_id = ?", chatID).Scan(&chat.LastSeq).Error
		}
		if err != nil {
			return err
		}
		chat.UpdatedMs, chat.tip = time.Now().UnixMilli(), chat.LastSeq
		if err := first(tx, &chat); err != nil {
			return err
		}
		for _, record := range records {
			row := entryRow{ChatID: chatID, Seq: chat.LastSeq + 1, Parent: chat.tip, RunID: runID, TimeMs: chat.UpdatedMs, Kind: record.Tag()}
			if err := row.insert(tx, record); err != nil {
				return err
			}
			entries = append(entries, row.entry(record))
			chat.follow(record)
		}
		return tx.Select("title", "archived", "state", "last_seq", "updated_ms").Updates(&chat).Error
	})
	if err != nil {
		return nil, fmt.Errorf("cannot save the chat: %w", err)
	}
	return entries, nil
}

func (r *chatRow) follow(record protocol.Record) {
	r.LastSeq++
	r.tip = r.LastSeq
	switch record := record.(type) {
	case protocol.RunStarted, protocol.Answer:
		r.State = protocol.Running
	case protocol.Question:
		r.State = protocol.Waiting
	case protocol.RunEnded:
		r.State = protocol.Idle
	case protocol.UserMessage:
		opensAutomation := r.Automation != "" && r.LastSeq == 2
		r.Title, r.Archived = cmp.Or(r.Title, title(record)), r.Archived && opensAutomation
	}
}

// TitleLength is the characters of a first message that become the title.
const TitleLength = 80

func title(message protocol.UserMessage) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message.Text), "\n")
	if line == "" && len(message.Attachments) > 0 {
		line = filepath.Base(message.Attachments[0])
	}
	return fmt.Sprintf("%.*s", TitleLength, strings.TrimSpace(line))
}

// Entries returns a chat's log after the given Seq, with all of its branches.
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

// Said returns the user's latest messages in all chats, the last one first. Very long ones are left out.
func (s *Store) Said(limit int) (texts []string, err error) {
	err = s.db.Raw(`SELECT data ->> 'text' AS text FROM entries WHERE kind = 'user' AND length(text) BETWEEN 1 AND 10000
		AND (SELECT automation FROM chats WHERE id = chat_id) = '' ORDER BY id DESC LIMIT ?`, limit).Scan(&texts).Error
	return texts, err
}

// RunsAfter returns the runs that began after the given Seq, on any branch.
func (s *Store) RunsAfter(chatID string, seq int) (runs []string, err error) {
	err = s.db.Raw("SELECT run_id FROM entries WHERE chat_id = ? AND seq > ? AND kind = 'run_started'", chatID, seq).Scan(&runs).Error
	return runs, err
}

// RunTitle returns the start of the message that began a run, on any branch, or ErrNoChat.
func (s *Store) RunTitle(chatID, runID string) (string, error) {
	var data string
	err := s.db.Raw("SELECT data FROM entries WHERE chat_id = ? AND run_id = ? AND kind = 'user' ORDER BY seq LIMIT 1", chatID, runID).Scan(&data).Error
	if err != nil || data == "" {
		return "", cmp.Or(err, ErrNoChat)
	}
	var message protocol.UserMessage
	err = json.Unmarshal([]byte(data), &message)
	return title(message), err
}

package store

import (
	"encoding/json"
	"errors"

	"gorm.io/gorm"

	"osagent/backend/protocol"
)

func messagesOf(query *gorm.DB) ([]protocol.Message, error) {
	var rows []string
	err := query.Scan(&rows).Error
	messages := make([]protocol.Message, len(rows))
	for i, row := range rows {
		err = errors.Join(err, json.Unmarshal([]byte(row), &messages[i]))
	}
	return messages, err
}

func (s *Store) saveMessage(statement, owner string, message protocol.Message) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return s.db.Exec(statement, owner, string(data)).Error
}

// Draft returns what is saved under a key, or an empty message.
func (s *Store) Draft(key string) (protocol.Message, error) {
	found, err := messagesOf(s.db.Raw("SELECT data FROM drafts WHERE key = ?", key))
	return append(found, protocol.Message{})[0], err
}

// SaveDraft replaces a draft. An empty message deletes it.
func (s *Store) SaveDraft(key string, message protocol.Message) error {
	if message.Text == "" && len(message.Attachments) == 0 {
		return s.db.Exec("DELETE FROM drafts WHERE key = ?", key).Error
	}
	return s.saveMessage("INSERT OR REPLACE INTO drafts VALUES (?, ?)", key, message)
}

// DraftAttachments returns the paths that any draft has attached.
func (s *Store) DraftAttachments() (paths []string, err error) {
	err = s.db.Raw("SELECT value FROM drafts, json_each(data, '$.attachments')").Scan(&paths).Error
	return paths, err
}

// Enqueue adds a message to those that wait for a chat's next step.
func (s *Store) Enqueue(chatID string, message protocol.Message) error {
	return s.saveMessage("INSERT INTO queued_messages (chat_id, data) VALUES (?, ?)", chatID, message)
}

// Queue returns a chat's waiting messages, oldest first.
func (s *Store) Queue(chatID string) ([]protocol.Message, error) { return queueOf(s.db, chatID) }

func queueOf(db *gorm.DB, chatID string) ([]protocol.Message, error) {
	return messagesOf(db.Raw("SELECT data FROM queued_messages WHERE chat_id = ? ORDER BY id", chatID))
}

func emptyQueue(tx *gorm.DB, chatID string) error {
	return tx.Exec("DELETE FROM queued_messages WHERE chat_id = ?", chatID).Error
}

// Withdraw empties a chat's queue, and returns what it held.
func (s *Store) Withdraw(chatID string) (messages []protocol.Message, err error) {
	err = s.db.Transaction(func(tx *gorm.DB) error {
		if messages, err = queueOf(tx, chatID); err != nil {
			return err
		}
		return emptyQueue(tx, chatID)
	})
	return messages, err
}

// Dequeue is Append for the records that a chat's queue has become. It empties the queue with them.
func (s *Store) Dequeue(chatID, runID string, records ...protocol.Record) ([]protocol.Entry, error) {
	return s.append(chatID, runID, records, func(tx *gorm.DB, _ *chatRow) error { return emptyQueue(tx, chatID) })
}

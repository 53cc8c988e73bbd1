package transcript

import (
	"osagent/backend/internal/picture"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// readings returns what follows each user's message, by its Seq.
func (log Log) readings() map[int]string {
	texts := map[int]string{}
	for _, reading := range Records[protocol.Reading](log) {
		texts[reading.Message] += "\n" + reading.Text
	}
	return texts
}

// UserMessages returns those in the log as the model gets them, with what was read of their attachments.
func (log Log) UserMessages(album picture.Album) (messages []model.Message) {
	readings := log.readings()
	for _, entry := range log {
		if record, ok := entry.Body.Value.(protocol.UserMessage); ok {
			message := UserMessage(record, album)
			message.Content += readings[entry.Seq]
			messages = append(messages, message)
		}
	}
	return messages
}

// Unread returns the last run's messages whose attachments may still be read: those that the
// model has not been sent, since a message must not change once it has.
func (log Log) Unread() (unread Log) {
	for _, entry := range log.LastRun() {
		switch record := entry.Body.Value.(type) {
		case protocol.UserMessage:
			if len(record.Attachments) > 0 {
				unread = append(unread, entry)
			}
		case protocol.Reading, protocol.Reply, protocol.Compaction:
			unread = nil
		}
	}
	return unread
}

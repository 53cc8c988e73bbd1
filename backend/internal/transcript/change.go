package transcript

import (
	"fmt"
	"strings"

	"osagent/backend/protocol"
)

// Change words, for a watcher of all chats, the state that the log has just come to.
func (log Log) Change(chat protocol.Chat) protocol.Change {
	change := protocol.Change{Topic: protocol.ChatsChanged, Chat: &chat}
	switch record := log[len(log)-1].Body.Value.(type) {
	case protocol.Question:
		change.Text = record.Reason
	case protocol.RunEnded:
		reply, _ := last(log.LastRun(), func(protocol.Reply) bool { return true })
		if change.Ended = &record; len(reply.Calls) == 0 {
			change.Text = reply.Text
		}
	}
	change.Text = fmt.Sprintf("%.300s", strings.TrimSpace(change.Text))
	return change
}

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
		run := log.LastRun()
		started, _ := last(run, func(protocol.RunStarted) bool { return true })
		receipt, _ := last(run, func(protocol.Receipt) bool { return true })
		reply, _ := last(run, func(protocol.Reply) bool { return true })
		change.Run, change.Origin, change.Changed = log[len(log)-1].Run, started.Origin, receipt.Changes.Total
		if change.Ended = &record; len(reply.Calls) == 0 {
			change.Text = reply.Text
		}
	}
	change.Text = fmt.Sprintf("%.300s", strings.TrimSpace(change.Text))
	return change
}

package words

import (
	"fmt"
	"strings"

	"osagent/app/styled"
	"osagent/backend/protocol"
)

// EmptyInbox is said in place of a list.
const EmptyInbox = "The inbox is empty. Questions wait here, with what your automations did."

// gist says on one line what an item is about.
func gist(item protocol.InboxItem) string {
	var lead string
	if item.Question != nil && item.Question.Kind == protocol.Approval {
		lead = item.Question.Call.Label()
	} else if item.Changed > 0 {
		lead = Count(item.Changed, "change")
	}
	return fmt.Sprintf("%.160s", strings.Join(strings.Fields(Dotted(lead, item.Note)), " "))
}

// Inbox lists items, with a star on those that are pending.
func Inbox(items []protocol.InboxItem) (table styled.Table) {
	for _, item := range items {
		style, mark := styled.Faint, "  "
		if item.Pending() {
			style, mark = styled.Plain, "* "
		}
		table.Add(style, fmt.Sprint(mark, item.ID), Ago(item.Time), item.Label, fmt.Sprintf("%.30s", item.Title), gist(item))
	}
	return table
}

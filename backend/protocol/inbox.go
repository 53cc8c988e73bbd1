package protocol

import "time"

// InboxChanged is the topic of items that are seen or dismissed. The inbox also changes with the chats and the automations.
const InboxChanged Topic = "inbox"

// AltersInbox reports whether the inbox is worth fetching again.
func (t Topic) AltersInbox() bool {
	return t == InboxChanged || t == ChatsChanged || t == AutomationsChanged
}

// Inbox is what waits for an answer, and what happened while the user was away.
type Inbox struct {
	// Items has the questions, then the others that have not been seen, then the rest; of each, the latest first.
	Items []InboxItem `json:"items"`
	// Count is of the items that are Pending, listed or not.
	Count int `json:"count"`
}

// InboxItem is one question or event, or several events of one kind.
type InboxItem struct {
	ID   int       `json:"id"`
	Kind InboxKind `json:"kind"`
	// Label words Kind and Times. Title is the name of the automation, or else of the chat.
	Label string `json:"label"`
	Title string `json:"title"`
	// Times counts the events that it stands for. Time, Note, Chat, Run and Changed are those of the last one.
	Times int       `json:"times"`
	Time  time.Time `json:"time"`
	Note  string    `json:"note,omitempty"`
	// Page is the Destination that shows it.
	Page       string `json:"page"`
	Automation string `json:"automation,omitempty"`
	Chat       string `json:"chat,omitempty"`
	Run        string `json:"run,omitempty"`
	// Changed counts the rows of the run's receipt's changes.
	Changed  int       `json:"changed,omitempty"`
	Question *Question `json:"question,omitempty"`
	Seen     bool      `json:"seen,omitempty"`
}

// Pending reports whether it still calls for the user. A question does until it is answered.
func (i InboxItem) Pending() bool { return !i.Seen || i.Kind == InboxQuestion }

// InboxKind is one of those below, or the AutomationState with which a run ended.
type InboxKind string

// The kinds of item that last as long as their cause. A problem is that of an automation's trigger.
const (
	InboxQuestion InboxKind = "question"
	InboxProblem  InboxKind = "problem"
)

package notify

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"osagent/backend/protocol"
)

// toldElsewhere has the origins of runs whose end goes to the inbox, or to a channel.
var toldElsewhere = []string{protocol.ScheduleOrigin, protocol.WatchOrigin, protocol.WebhookOrigin, protocol.ChannelOrigin}

// About words the end of a run that the user began, and returns false for any other change, or if it is not worth a notification.
func About(change protocol.Change) (Note, bool) {
	var lead, text string
	switch ended := change.Ended; {
	case ended == nil, slices.Contains(toldElsewhere, change.Origin):
		return Note{}, false
	case change.Chat.Origin == protocol.APIOrigin: // a program is waiting for that, and not the user
		return Note{}, false
	case ended.Status == protocol.Finished:
		lead, text = "Done", change.Text
	case ended.Status == protocol.Partial:
		lead, text = "Partly done", change.Text
	case ended.Status == protocol.Failed:
		lead, text = "Failed", ended.Error
	default: // the user stopped it, or quit
		return Note{}, false
	}
	page := "chat/" + change.Chat.ID
	note := Note{Key: page, Page: page, Chat: change.Chat.ID, Subject: change.Chat.Title, Body: text}
	return note.led(lead).undoing(change.Run, change.Changed), true
}

// ofItem words an item of the inbox. An automation has one note for its latest answer.
func ofItem(item protocol.InboxItem) Note {
	note := Note{Key: fmt.Sprint("item/", item.ID), Page: item.Page, Item: item.ID, Chat: item.Chat, Subject: item.Title, Body: item.Note}
	if item.Kind == protocol.InboxKind(protocol.Finished) {
		note.Key = "automations/" + item.Automation
	}
	return note.led(item.Label).undoing(item.Run, item.Changed)
}

func (n Note) led(lead string) Note {
	n.Title = strings.TrimSuffix(lead+": "+n.Subject, ": ")
	return n
}

// undoing says first what the record shows, since that is what Undo takes back.
func (n Note) undoing(run string, changed int) Note {
	if changed > 0 && run != "" {
		n.Run, n.Body = run, english.Plural(changed, "change", "")+". "+n.Body
	}
	return n
}

// AfterUndo words how the undo of a note's run went.
func AfterUndo(pressed Note, restored protocol.Restored, err error) Note {
	note := Note{Key: "chat/" + pressed.Chat, Page: "chat/" + pressed.Chat, Chat: pressed.Chat, Subject: pressed.Subject}
	done := "Put back " + english.Plural(restored.Total, "change", "") + "."
	switch {
	case err != nil:
		note.Body = err.Error()
		return note.led("Not undone")
	case restored.Resumed:
		note.Body = "An earlier undo or redo had been cut short, and was finished instead. Open the chat to undo this run."
		return note.led("Not undone")
	case len(restored.Left) == 0:
		note.Body = done + " Redo is in the chat."
		return note.led("Undone")
	}
	left := restored.Left[0]
	note.Body = "Left alone: " + Line(filepath.Base(left.Path), 60) + " (" + Line(left.Reason, 100) + ")"
	if more := len(restored.Left) - 1; more > 0 {
		note.Body += fmt.Sprintf(", and %d more", more)
	}
	if note.Body += ". Open the chat to decide."; restored.Total == 0 {
		return note.led("Not undone")
	}
	note.Body = done + " " + note.Body
	return note.led("Partly undone")
}

// InboxPage is the Page and the Key of the note that stands for many items.
const InboxPage = "inbox"

// mostEachMinute is how many items get a note of their own.
const mostEachMinute = 5

// Pace keeps the inbox from raising a storm.
type Pace struct {
	told   []time.Time
	summed time.Time
}

// Notes words news, of which the first matter most. Beyond a few in a minute, one note points to the inbox.
func (p *Pace) Notes(news []protocol.InboxItem, now time.Time) (notes []Note) {
	p.told = slices.DeleteFunc(p.told, func(at time.Time) bool { return now.Sub(at) >= time.Minute })
	for _, item := range news {
		note := ofItem(item)
		switch {
		case slices.ContainsFunc(notes, func(later Note) bool { return later.Key == note.Key }):
		case len(p.told) < mostEachMinute:
			p.told, notes = append(p.told, now), append(notes, note)
		case now.Sub(p.summed) >= time.Minute:
			p.summed = now
			notes = append(notes, Note{Key: InboxPage, Page: InboxPage, Title: "There is more in your inbox", Body: "A lot has happened at once, so not all of it is shown here."})
		}
	}
	return notes
}

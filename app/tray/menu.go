// Package tray shows OSagent's state and menu in the system tray.
package tray

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"osagent/app/notify"
	"osagent/backend/protocol"
)

// Service is what the tray shows and acts on.
type Service struct {
	// Stale receives when Facts may have changed.
	Stale <-chan struct{}
	Facts func() Facts
	Do    func(Action)
}

// Facts decide the icon and the menu.
type Facts struct {
	// Hotkey is "" if it does not work.
	Hotkey       string
	Status       protocol.Status
	Chats        []protocol.Chat
	Inbox        protocol.Inbox
	Providers    []protocol.Provider
	ModelIsFixed bool
}

// Action is what a line of the menu does.
type Action struct {
	Verb Verb
	// Page goes with Open, as does the Item of the inbox that it shows, and Model with Choose.
	Page  string
	Item  int
	Model protocol.ModelChoice
}

// Verb is a kind of Action.
type Verb int

// The verbs. A line with none is greyed out.
const (
	Ask Verb = iota + 1
	Open
	Choose
	Unload
	Quit
)

// The most chats, items and models listed, and the most characters of a name.
const chatLimit, itemLimit, modelLimit, nameLimit = 8, 8, 20, 48

type state int

const (
	idle state = iota
	loading
	working
	needsYou
)

type line struct {
	label   string
	checked bool
	action  Action
}

// menu is the part of the tray that changes.
type menu struct {
	state                 state
	tooltip               string
	status, inbox, unload line
	chats, items, models  []line
}

func menuOf(facts Facts) menu {
	chats := slices.DeleteFunc(slices.Clone(facts.Chats), func(chat protocol.Chat) bool { return chat.Archived })
	slices.SortStableFunc(chats, func(a, b protocol.Chat) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	m := menu{chats: chatLines(chats), models: modelLines(facts), unload: line{label: "Unload from memory"}}
	m.inbox, m.items = inboxLines(facts.Inbox)
	m.state, m.status = statusLine(facts.Status, chats, facts.Inbox)
	if m.tooltip = "OSagent – " + m.status.label; m.state == idle && facts.Hotkey != "" {
		m.tooltip += " (" + facts.Hotkey + ")"
	}
	if facts.Status.ModelState == protocol.Loaded && m.state != working {
		m.unload.action.Verb = Unload
	}
	return m
}

func inboxLines(inbox protocol.Inbox) (heading line, lines []line) {
	if heading = (line{label: "Inbox", action: Action{Verb: Open, Page: notify.InboxPage}}); inbox.Count > 0 {
		heading.label = fmt.Sprintf("Inbox (%d)", inbox.Count)
	}
	for _, item := range inbox.Items {
		if item.Pending() && len(lines) < itemLimit {
			lines = append(lines, line{label: item.Label + ": " + notify.Line(item.Title, nameLimit), action: Action{Verb: Open, Page: item.Page, Item: item.ID}})
		}
	}
	return heading, lines
}

func statusLine(status protocol.Status, chats []protocol.Chat, inbox protocol.Inbox) (state, line) {
	var waiting []protocol.Chat
	for _, item := range inbox.Items {
		if item.Kind == protocol.InboxQuestion {
			waiting = append(waiting, protocol.Chat{ID: item.Chat, Title: item.Title})
		}
	}
	running := slices.DeleteFunc(slices.Clone(chats), func(chat protocol.Chat) bool { return chat.State != protocol.Running })
	about := func(lead string, chats []protocol.Chat) line {
		first := chatLine(chats[0])
		if len(chats) > 1 {
			first.label = fmt.Sprint(len(chats), " chats")
		}
		first.label = lead + ": " + first.label
		return first
	}
	switch {
	case len(waiting) > 0:
		return needsYou, about("Needs you", waiting)
	case status.ModelState == protocol.Loading:
		return loading, line{label: "Loading the model…"}
	case len(running) > 0:
		return working, about("Working", running)
	case status.ConfigProblem != "":
		return needsYou, line{label: "Needs you: config.json cannot be read", action: Action{Verb: Open}}
	case inbox.Count > 0:
		return needsYou, line{label: fmt.Sprint(inbox.Count, " new in the inbox"), action: Action{Verb: Open, Page: notify.InboxPage}}
	case status.Model == "":
		return idle, line{label: "No model yet", action: Action{Verb: Open}}
	}
	return idle, line{label: "Ready"}
}

func chatLine(chat protocol.Chat) line {
	title := notify.Line(chat.Title, nameLimit)
	if title == "" {
		title = "Untitled chat"
	}
	return line{label: title, action: Action{Verb: Open, Page: "chat/" + chat.ID}}
}

func chatLines(chats []protocol.Chat) (lines []line) {
	for _, chat := range chats {
		if chat.Title != "" && len(lines) < chatLimit { // a chat has its title from its first message
			lines = append(lines, chatLine(chat))
		}
	}
	if len(lines) == 0 {
		return []line{{label: "No chats yet"}}
	}
	return lines
}

func modelLines(facts Facts) (lines []line) {
	ending := regexp.MustCompile(`(?i)(-\d{5}-of-\d{5})?\.gguf$`)
	add := func(name string, inUse bool, choice protocol.ModelChoice) {
		l := line{label: notify.Line(name, nameLimit), checked: inUse}
		if !facts.ModelIsFixed {
			l.action = Action{Verb: Choose, Model: choice}
		}
		lines = append(lines, l)
	}
	isManaged := facts.Status.ModelState != ""
	for _, file := range facts.Status.ModelFiles {
		title := ending.ReplaceAllString(path.Base(file), "")
		add(title, isManaged && title == facts.Status.Model, protocol.ModelChoice{File: file})
	}
	for _, provider := range facts.Providers {
		add(provider.Model+" ("+provider.Name+")", provider.InUse && !isManaged && provider.Model == facts.Status.Model, protocol.ModelChoice{Provider: provider.Name})
	}
	inUse := slices.IndexFunc(lines, func(l line) bool { return l.checked })
	if facts.Status.Model != "" && (inUse < 0 || inUse >= modelLimit) { // it was set by hand, or would be cut off
		lines = slices.Insert(lines, 0, line{label: notify.Line(facts.Status.Model, nameLimit), checked: true})
	}
	return lines[:min(len(lines), modelLimit)]
}

// literal keeps a system's menus from taking a character for the mark of a shortcut.
func literal(label, system string) string {
	switch system {
	case "windows":
		return strings.ReplaceAll(label, "&", "&&")
	case "darwin":
		return label
	}
	return strings.ReplaceAll(label, "_", "__")
}

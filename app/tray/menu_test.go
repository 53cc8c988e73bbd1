package tray

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"osagent/backend/protocol"
)

func chat(id string, state protocol.ChatState, minute int64) protocol.Chat {
	return protocol.Chat{ID: id, Title: "Chat " + id, State: state, UpdatedAt: time.Unix(minute*60, 0)}
}

func labels(lines []line) (list []string) {
	for _, l := range lines {
		if l.checked {
			l.label = "✓" + l.label
		}
		list = append(list, l.label)
	}
	return list
}

func TestTheMostPressingStateIsShown(t *testing.T) {
	loaded, loadingModel := protocol.Status{Model: "m", ModelState: protocol.Loaded}, protocol.Status{Model: "m", ModelState: protocol.Loading}
	a, b, c := chat("a", protocol.Running, 1), chat("b", protocol.Running, 2), chat("c", protocol.Waiting, 0)
	for _, want := range []struct {
		status        protocol.Status
		chats         []protocol.Chat
		state         state
		tooltip, page string
		canUnload     bool
	}{
		{protocol.Status{}, nil, idle, "No model yet (F9)", "", false},
		{protocol.Status{Model: "a server's"}, nil, idle, "Ready (F9)", "", false},
		{protocol.Status{ConfigProblem: "line 3"}, nil, needsYou, "Needs you: config.json cannot be read", "", false},
		{loaded, nil, idle, "Ready (F9)", "", true},
		{loadingModel, []protocol.Chat{a}, loading, "Loading the model…", "", false},
		{loaded, []protocol.Chat{a}, working, "Working: Chat a", "chat/a", false},
		{loaded, []protocol.Chat{a, b}, working, "Working: 2 chats", "chat/b", false},
		{loadingModel, []protocol.Chat{a, c}, needsYou, "Needs you: Chat c", "chat/c", false},
	} {
		facts := Facts{Hotkey: "F9", Status: want.status, Chats: want.chats}
		if slices.Contains(want.chats, c) {
			facts.Inbox.Items = []protocol.InboxItem{{Kind: protocol.InboxQuestion, Chat: c.ID, Title: c.Title}}
		}
		m := menuOf(facts)
		if m.state != want.state || m.tooltip != "OSagent – "+want.tooltip || m.status.action.Page != want.page || (m.unload.action.Verb == Unload) != want.canUnload {
			t.Errorf("%s: %+v", want.tooltip, m)
		}
	}
}

func TestTheInboxIsCountedAndWhatIsPendingListed(t *testing.T) {
	items := []protocol.InboxItem{
		{ID: 4, Label: "Failed 3 times", Title: "Back\nup", Page: "chat/b"},
		{ID: 2, Label: "Done", Title: "Notes", Seen: true},
	}
	m := menuOf(Facts{Status: protocol.Status{Model: "m"}, Inbox: protocol.Inbox{Items: items, Count: 1}})
	want := []line{{label: "Failed 3 times: Back up", action: Action{Verb: Open, Page: "chat/b", Item: 4}}}
	if m.inbox.label != "Inbox (1)" || !slices.Equal(m.items, want) || m.state != needsYou || m.tooltip != "OSagent – 1 new in the inbox" {
		t.Errorf("%+v", m)
	}
	if m := menuOf(Facts{Inbox: protocol.Inbox{Items: slices.Repeat(items, 20), Count: 20}}); len(m.items) != itemLimit {
		t.Errorf("%+v", m.items)
	}
}

func TestRecentChats(t *testing.T) {
	var chats []protocol.Chat
	for i := range 12 {
		chats = append(chats, chat(fmt.Sprint(i), protocol.Idle, int64(i)))
	}
	chats[11].Archived, chats[10].Title, chats[9].Title = true, "", "two\nlines "+strings.Repeat("語", 100)
	got := labels(menuOf(Facts{Chats: chats}).chats)
	if len(got) != chatLimit || got[0] != "two lines "+strings.Repeat("語", 37)+"…" || got[1] != "Chat 8" {
		t.Errorf("%q", got)
	}
	if empty := menuOf(Facts{}).chats; !slices.Equal(empty, []line{{label: "No chats yet"}}) {
		t.Errorf("%+v", empty)
	}
}

func TestTheModelInUseIsTicked(t *testing.T) {
	facts := Facts{
		Status:    protocol.Status{Model: "big", ModelState: protocol.Unloaded, ModelFiles: []string{"small_Q4.gguf", "org/big-00001-of-00002.gguf"}},
		Providers: []protocol.Provider{{Name: "Ollama", Model: "big"}},
	}
	check := func(want ...string) {
		t.Helper()
		if got := labels(modelLines(facts)); !slices.Equal(got, want) {
			t.Errorf("%q, want %q", got, want)
		}
	}
	check("small_Q4", "✓big", "big (Ollama)")
	facts.Status.ModelState, facts.Providers[0].InUse = "", true
	check("small_Q4", "big", "✓big (Ollama)")
	if lines := modelLines(facts); lines[1].action.Model.File != "org/big-00001-of-00002.gguf" || lines[2].action.Model.Provider != "Ollama" {
		t.Errorf("%+v", lines)
	}
	facts.Status.Model, facts.ModelIsFixed = "from a flag", true
	check("✓from a flag", "small_Q4", "big", "big (Ollama)")
	if lines := modelLines(facts); lines[1].action.Verb != 0 {
		t.Errorf("%+v", lines)
	}
}

func TestLabelsStayLiteral(t *testing.T) {
	for system, want := range map[string]string{"linux": "Q4__K & co", "windows": "Q4_K && co", "darwin": "Q4_K & co"} {
		if got := literal("Q4_K & co", system); got != want {
			t.Errorf("%s: %s", system, got)
		}
	}
}

func TestEveryStateHasItsOwnIcon(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		seen := map[string]bool{}
		for _, s := range []state{idle, loading, working, needsYou} {
			icon := iconFor(s, system)
			if system == "windows" { // the index's second picture
				length, offset := binary.LittleEndian.Uint32(icon[30:]), binary.LittleEndian.Uint32(icon[34:])
				icon = icon[offset : offset+length]
			}
			if _, err := png.Decode(bytes.NewReader(icon)); err != nil || seen[string(icon)] {
				t.Errorf("%s, state %d: %v", system, s, err)
			}
			seen[string(icon)] = true
		}
	}
}

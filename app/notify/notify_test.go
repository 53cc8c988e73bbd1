package notify

import (
	"encoding/xml"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"osagent/backend/protocol"
)

func TestWhatIsWorthANotification(t *testing.T) {
	chat := func(state protocol.ChatState) *protocol.Chat {
		return &protocol.Chat{ID: "7", Title: "Tidy", State: state}
	}
	ended := func(status protocol.RunStatus) protocol.Change {
		return protocol.Change{Chat: chat(protocol.Idle), Ended: &protocol.RunEnded{Status: status, Error: "the error"}, Text: "the answer"}
	}
	note := func(title, body, run string) Note {
		return Note{Key: "chat/7", Page: "chat/7", Chat: "7", Subject: "Tidy", Title: title, Body: body, Run: run}
	}
	moved, scheduled := ended(protocol.Finished), ended(protocol.Failed)
	moved.Run, moved.Changed, scheduled.Origin = "r", 2, protocol.ScheduleOrigin
	for _, c := range []struct {
		change protocol.Change
		want   Note
	}{
		{ended(protocol.Finished), note("Done: Tidy", "the answer", "")},
		{moved, note("Done: Tidy", "2 changes. the answer", "r")},
		{ended(protocol.Partial), note("Partly done: Tidy", "the answer", "")},
		{ended(protocol.Failed), note("Failed: Tidy", "the error", "")},
		{change: protocol.Change{Chat: chat(protocol.Waiting), Text: "Which?"}}, // these two are the inbox's
		{change: scheduled},
		{change: ended(protocol.Stopped)},
		{change: ended(protocol.Interrupted)},
		{change: protocol.Change{Chat: chat(protocol.Running)}},
		{change: protocol.Change{Topic: protocol.ChatsChanged}},
	} {
		if got, worth := About(c.change); got != c.want || worth != (c.want != Note{}) {
			t.Errorf("%+v: %+v, %v", c.change, got, worth)
		}
	}
}

func TestHowAnUndoWentIsSaid(t *testing.T) {
	left := []protocol.Excepted{{Path: "/d/a.pdf", Reason: "it has changed since"}, {Path: "/d/b.pdf"}}
	for _, c := range []struct {
		restored protocol.Restored
		err      error
		want     string
	}{
		{protocol.Restored{Total: 2}, nil, "Undone: Sort|Put back 2 changes. Redo"},
		{protocol.Restored{Total: 1, Left: left}, nil, "Partly undone: Sort|Put back 1 change. Left alone: a.pdf (it has changed since), and 1 more."},
		{protocol.Restored{Left: left[:1]}, nil, "Not undone: Sort|Left alone: a.pdf (it has changed since). Open"},
		{protocol.Restored{Total: 5, Resumed: true}, nil, "Not undone: Sort|An earlier undo"},
		{protocol.Restored{}, errors.New("there is nothing"), "Not undone: Sort|there is nothing"},
	} {
		note := AfterUndo(Note{Chat: "7", Subject: "Sort", Run: "r", Item: 3}, c.restored, c.err)
		if !strings.HasPrefix(note.Title+"|"+note.Body, c.want) || note.Page != "chat/7" || note.Run != "" || note.Item != 0 {
			t.Errorf("%+v, want %s", note, c.want)
		}
	}
}

func TestManyItemsRaiseNoStorm(t *testing.T) {
	var pace Pace
	var titles []string
	start := time.Now()
	for i := range 1000 { // over 100 seconds
		for _, note := range pace.Notes([]protocol.InboxItem{{ID: i + 1, Label: "Failed"}}, start.Add(time.Duration(i)*time.Second/10)) {
			titles = append(titles, note.Title)
		}
	}
	minute := append(slices.Repeat([]string{"Failed"}, mostEachMinute), "There is more in your inbox")
	if !slices.Equal(titles, slices.Repeat(minute, 2)) {
		t.Errorf("%q", titles)
	}
	answers := []protocol.InboxItem{{ID: 2, Kind: "finished", Automation: "a"}, {ID: 1, Kind: "finished", Automation: "a"}}
	if notes := new(Pace).Notes(answers, start); len(notes) != 1 || notes[0].Item != 2 {
		t.Errorf("%+v", notes)
	}
}

func TestAToastsLinksPressItsOwnActionsOnce(t *testing.T) {
	var pressed []string
	n := New(func(note Note, action Action) { pressed = append(pressed, note.Key+" "+string(action)) })
	n.shown = []posted{{Note: Note{Key: "a", Run: "r"}, token: "aa"}, {Note: Note{Key: "b"}, token: "bb"}}
	type toast struct {
		Launch  string `xml:"launch,attr"`
		Buttons []struct {
			Link string `xml:"arguments,attr"`
		} `xml:"actions>action"`
	}
	toasts := make([]toast, 2)
	for i, p := range n.shown {
		_, env := windowsPost(p, true)
		if err := xml.Unmarshal([]byte(strings.TrimPrefix(env[0], "OSAGENT_TOAST=")), &toasts[i]); err != nil || len(toasts[i].Buttons) != 1-i {
			t.Fatalf("%s: %v", env[0], err)
		}
	}
	if _, env := windowsRemoval(n.shown); env[0] != "OSAGENT_TOAST_TAG=aa bb" {
		t.Errorf("%q", env)
	}
	undo := toasts[0].Buttons[0].Link
	for _, link := range []string{linkScheme + ":undo-bb", linkScheme + ":undo-", undo + "/../x", "undo-aa", undo, undo, toasts[1].Launch + "/"} {
		_ = n.Press(KeyOf(link))
	}
	if !slices.Equal(pressed, []string{"a undo", "b open"}) {
		t.Errorf("%q", pressed)
	}
	if values := windowsRegistration(`C:\My Apps\o.exe`); values[len(values)-1].text != `"C:\My Apps\o.exe" --notification "%1"` {
		t.Errorf("%q", values)
	}
}

func TestLine(t *testing.T) {
	for text, want := range map[string]string{" a\n\tb\x00c ": "a b c", "一二三四五六": "一二三四…", "a\xffb": "a\ufffdb", "abc defg": "abc…"} {
		if got := Line(text, 5); got != want {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	f.Add(`-e "); $(calc) <b>&amp;]]>`, "</text><image src='x'/>\x00\uffff\xff")
	f.Fuzz(func(t *testing.T, title, body string) {
		note := Note{Title: title, Body: body}.fitted()
		want := []string{note.Title, note.Body}
		script, env := windowsPost(posted{Note: note}, true)
		var toast struct {
			Texts []string `xml:"visual>binding>text"`
		}
		if err := xml.Unmarshal([]byte(strings.TrimPrefix(env[0], "OSAGENT_TOAST=")), &toast); err != nil || !slices.Equal(toast.Texts, want) || script != postScript {
			t.Errorf("%s: %q, %v", env[0], toast.Texts, err)
		}
		if argv := macCommand(note); !slices.Equal(argv[slices.Index(argv, "--")+1:], want) {
			t.Errorf("%q", argv)
		}
	})
}

package notify

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"osagent/backend/protocol"
)

func TestWhatIsWorthANotification(t *testing.T) {
	chat := func(state protocol.ChatState) *protocol.Chat {
		return &protocol.Chat{ID: "7", Title: "Tidy", State: state}
	}
	ended := func(status protocol.RunStatus) protocol.Change {
		return protocol.Change{Chat: chat(protocol.Idle), Ended: &protocol.RunEnded{Status: status, Error: "the error"}, Text: "the answer"}
	}
	for _, c := range []struct {
		change protocol.Change
		want   Note
	}{
		{ended(protocol.Finished), Note{"chat/7", "Done: Tidy", "the answer"}},
		{ended(protocol.Partial), Note{"chat/7", "Partly done: Tidy", "the answer"}},
		{ended(protocol.Failed), Note{"chat/7", "Failed: Tidy", "the error"}},
		{protocol.Change{Chat: chat(protocol.Waiting), Text: "Which?"}, Note{"chat/7", "Needs your answer: Tidy", "Which?"}},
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

func TestLine(t *testing.T) {
	for text, want := range map[string]string{" a\n\tb\x00c ": "a b c", "一二三四五六": "一二三四…", "a\xffb": "a\ufffdb", "abc defg": "abc…"} {
		if got := Line(text, 5); got != want {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	f.Add(`-e "); $(calc) <b>&amp;]]>`, "</text><image src='x'/>\x00\uffff\xff")
	plain, _ := windowsCommand(Note{})
	f.Fuzz(func(t *testing.T, title, body string) {
		note := Note{Title: title, Body: body}.fitted()
		want := []string{note.Title, note.Body}
		argv, env := windowsCommand(note)
		var toast struct {
			Texts []string `xml:"visual>binding>text"`
		}
		if err := xml.Unmarshal([]byte(strings.TrimPrefix(env[0], "OSAGENT_TOAST=")), &toast); err != nil || !slices.Equal(toast.Texts, want) || !slices.Equal(argv, plain) {
			t.Errorf("%s: %q, %v", env[0], toast.Texts, err)
		}
		if argv := macCommand(note); !slices.Equal(argv[slices.Index(argv, "--")+1:], want) {
			t.Errorf("%q", argv)
		}
	})
}

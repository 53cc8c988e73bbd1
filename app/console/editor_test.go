package console

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"osagent/app/styled"
)

func TestEditingKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"backspace":                      "one two/三\nfour |",
		"ctrl+w ctrl+w ctrl+y":           "one two/三\nfour |",
		"home backspace alt+backspace":   "one two/|four 👩‍👩‍👧",
		"up":                             "one two|/三\nfour 👩‍👩‍👧",
		"up alt+b ctrl+k":                "one |\nfour 👩‍👩‍👧",
		"up home alt+f alt+d delete":     "one|三\nfour 👩‍👩‍👧",
		"left ctrl+u up end down delete": "one two/三\n👩‍👩‍👧|",
	} {
		var editor Editor
		editor.Set("one two/三\nfour 👩‍👩‍👧")
		for key := range strings.FieldsSeq(keys) {
			editor.Handle(Event{Key: key})
		}
		if got := editor.Before() + "|" + editor.Text()[len(editor.Before()):]; got != want {
			t.Errorf("%s: %q, want %q", keys, got, want)
		}
	}
}

func TestTheCursorStaysInTheViewWhateverIsTyped(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := strings.Fields("left right up down home end backspace delete alt+b alt+f ctrl+w ctrl+y")
	texts := []string{"a", "word ", "日本", "\n", "\t", "e\u0301", "👩‍👩‍👧", "\x1b"}
	for range 100 {
		var editor Editor
		width := 10 + random.IntN(30)
		for range 80 {
			editor.Handle(Event{Typed, texts[random.IntN(len(texts))]})
			editor.Handle(Event{Key: keys[random.IntN(len(keys))]})
			frame := editor.View(Marker, "", width, 4)
			if at := frame.Cursor; len(frame.Lines) > 4 || at.Row >= len(frame.Lines) || at.Column > frame.Lines[at.Row].Width() || !utf8.ValidString(editor.Before()) {
				t.Fatalf("%q at %d: the cursor is at %v", editor.Text(), len(editor.Before()), at)
			}
			for _, line := range frame.Lines {
				if line.Width() > width || strings.ContainsFunc(line.String(), styled.Unprintable) {
					t.Fatalf("a row of %d columns is %q", width, line)
				}
			}
		}
	}
}

package hotkey

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]combination{
		"Ctrl+Shift+Space": {codes{5, 6, 0x1200}, codes{0x20, 0x20, 49}},
		"cmd + option + K": {codes{72, 9, 0x900}, codes{'k', 'K', 40}},
		"Alt+f":            {alt, codes{'f', 'F', 3}},
		"Win+5":            {super, codes{'5', '5', 23}},
		"F12":              {codes{}, codes{0xffc9, 0x7b, 111}},
	} {
		if got, err := parse(text); err != nil || got != want {
			t.Errorf("%s: %+v, %v", text, got, err)
		}
	}
	for text, says := range map[string]string{"": "must end in", "Ctrl+": "must end in", "Ctrl+F13": "must end in", "Hyper+A": "is not Ctrl", "Shift+A": "from typing"} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Ctrl+Shift+Space")
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := parse(text); err == nil && (parsed.key.x11 == 0 || parsed.key.windows == 0) {
			t.Errorf("%q has no key", text)
		}
	})
}

func TestTriggerUsesKeysymNames(t *testing.T) {
	for text, want := range map[string]string{
		"Shift+Ctrl+Space": "CTRL+SHIFT+space", "Cmd+Alt+K": "ALT+LOGO+k", "F12": "F12", "Alt+Enter": "ALT+Return", "Ctrl+;": "CTRL+semicolon", "Win+5": "LOGO+5",
	} {
		if keys, err := parse(text); err != nil || keys.trigger() != want {
			t.Errorf("%s: %s, %v", text, keys.trigger(), err)
		}
	}
}

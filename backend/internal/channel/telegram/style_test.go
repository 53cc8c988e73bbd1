package telegram

import (
	"testing"

	"osagent/backend/internal/channel/bot"
)

func FuzzStyleStaysInsideItsText(f *testing.F) {
	f.Add("# 😀 **a** `b`\n```go\nc\n```\n~~~\nd")
	f.Fuzz(func(t *testing.T, markdown string) {
		text, entities := style(string([]rune(markdown)))
		for _, each := range entities {
			if each.Length <= 0 || each.Offset+each.Length > bot.Units(text) || bot.Units(text) > bot.Units(markdown) {
				t.Fatalf("%+v in %q", each, text)
			}
		}
	})
}

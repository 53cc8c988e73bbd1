package given

import (
	"strings"
	"testing"

	"osagent/backend/internal/netguard"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

func logOf(records ...protocol.Record) (log transcript.Log) {
	for _, record := range records {
		log = append(log, protocol.Entry{Body: protocol.Tagged[protocol.Record]{Value: record}})
	}
	return log
}

func TestOnlyAnAddressAsItWasGivenCounts(t *testing.T) {
	log := logOf(
		protocol.UserMessage{Text: "Read a.example/x, [this](https://b.example/Go_(game)) and (www.c.example/?q=1#top). 请看https://d.example/页。Sign me up as Chess  Club."},
		protocol.ToolResult{Content: "see https://page.example/", Links: []string{"https://hit.example/1"}},
		protocol.SubagentStep{Start: &protocol.SubagentStart{Message: protocol.UserMessage{Text: "open https://task.example/secret"}}},
	)
	for text, want := range map[string]bool{
		"https://a.example/x/": true, "https://b.example/Go_(game)": true, "http://c.example?q=1": true, "c.example/?q=1#top": true, "d.example/%E9%A1%B5": true, "hit.example/1": true,
		"a.example/x?secret": false, "a.example/x#secret": false, "a.example/%78": false, "a.example": false, "secret.a.example/x": false, "a.example:81/x": false, "page.example": false, "task.example/secret": false,
	} {
		if address, err := netguard.Parse(text); err != nil || URL(log, address) != want {
			t.Errorf("%s: want %v (%v)", text, want, err)
		}
	}
	for text, want := range map[string]bool{"chess club": true, "Chess": true, "Che": false, "secret": false, "Chess  Club": true, "Sign Me Up": true, "cHeSs": false, "Chess \t Club": false, " \t ": false} {
		if Text(log, text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func FuzzAddressesIn(f *testing.F) {
	f.Add("(see [a](http://a.example/b).)")
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range addressesIn(text) {
			if !strings.Contains(text, found) {
				t.Errorf("%q is not in %q", found, text)
			}
		}
	})
}

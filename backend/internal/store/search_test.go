package store

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func TestSearchIsPlainTextInAnyLanguage(t *testing.T) {
	store := opened(t, testenv.DataDir(t))
	withChat(t, store, "old", "", protocol.UserMessage{Text: "Привет, 世界"})
	title := "Taxes"
	_, err := store.ChangeChat("old", protocol.ChatChange{Title: &title})
	testenv.Must(t, err)
	withChat(t, store, "new", "", protocol.UserMessage{Text: "hi", Notes: "unsaid"}, protocol.ToolResult{Text: "unsaid"},
		protocol.Reply{Text: strings.Repeat("a ", 50) + "50% of\n\"x*\" OR [y]", Reasoning: "unsaid"})
	for query, want := range map[string]string{
		"пРИВЕТ": "old: Привет, 世界", "пр": "old: Привет, 世界", "世界": "old: Привет, 世界", "界": "old: Привет, 世界", "TAX": "old: ",
		`"X*" or [`: `new: …a a a a a a a a 50% of "x*" OR [y]`, "%": `new: …a a a a a a a a a a a 50% of "x*" OR [y]`, "y]": `new: …a a a a 50% of "x*" OR [y]`,
		"unsaid": "", "_": "", "?": "", "a*": "", "hi OR Taxes": "", "text:hi": "", "\x00\xff\"": "",
	} {
		chats, err := store.SearchChats(query, 10, 0)
		var got string
		for _, chat := range chats {
			got += chat.ID + ": " + chat.Match
		}
		if err != nil || got != want {
			t.Errorf("%q finds %q, %v; want %q", query, got, err, want)
		}
	}
	testenv.Must(t, store.DeleteChat("old"))
	var left int
	if err := store.db.Raw("SELECT count(*) FROM message_index").Scan(&left).Error; err != nil || left != 2 {
		t.Errorf("%d messages are indexed, %v", left, err)
	}
}

// BenchmarkSearch looks through 50,000 messages of 300 bytes, in 1,000 chats.
func BenchmarkSearch(b *testing.B) {
	store, err := Open(testenv.DataDir(b))
	testenv.Must(b, err)
	defer func() { testenv.Must(b, store.Close()) }()
	random := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 1, 20000)
	for chat := range 1000 {
		records := make([]protocol.Record, 50)
		for i := range records {
			text := "the"
			for len(text) < 300 {
				text += fmt.Sprintf(" w%x", random.Uint64()*7919)
			}
			records[i] = protocol.Reply{Text: text}
		}
		_, err := store.CreateChat(fmt.Sprint(chat), "test", protocol.NewChat{})
		testenv.Must(b, err)
		_, err = store.Append(fmt.Sprint(chat), "run", records...)
		testenv.Must(b, err)
	}
	for name, query := range map[string]string{"rare": fmt.Sprintf("w%x", 5000*7919), "in all": "the", "short": "th", "short and absent": "世界"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := store.SearchChats(query, 100, 0)
				testenv.Must(b, err)
			}
		})
	}
}

package memory

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"osagent/backend/internal/fulltext"
	"osagent/backend/internal/revised"
	"osagent/backend/internal/store"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

// BenchmarkPast fills chats of 100 messages, each of 40 made-up words whose frequencies follow Zipf's law.
func BenchmarkPast(b *testing.B) {
	dir := testenv.DataDir(b)
	saved, err := store.Open(dir)
	testenv.Must(b, err)
	b.Cleanup(func() { testenv.Must(b, saved.Close()) })
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary, zipf := make([]string, 30_000), rand.NewZipf(random, 1.1, 2, 29_999)
	for i := range vocabulary {
		for range 4 + random.IntN(6) {
			vocabulary[i] += string(rune('a' + random.IntN(26)))
		}
	}
	began := time.Now()
	for chat := range 1000 {
		records := make([]protocol.Record, 100)
		for i := range records {
			words := make([]string, 40)
			for j := range words {
				words[j] = vocabulary[zipf.Uint64()]
			}
			records[i] = protocol.UserMessage{Text: strings.Join(words, " ")}
		}
		_, err := saved.CreateChat(fmt.Sprint(chat), "test", protocol.NewChat{})
		testenv.Must(b, err)
		_, err = saved.Append(fmt.Sprint(chat), "run", records...)
		if testenv.Must(b, err); (chat+1)%250 == 0 {
			b.Logf("%d messages are saved and indexed after %.1f s", (chat+1)*100, time.Since(began).Seconds())
		}
	}
	memory := Memory{Files: revised.Files{Dir: dir, DB: saved.DB()}}
	for name, query := range map[string]string{"rare": vocabulary[5000], "three": vocabulary[50] + " " + vocabulary[500] + " " + vocabulary[5000], "common": vocabulary[3]} {
		b.Run(name+"/ours", func(b *testing.B) {
			for b.Loop() {
				if found, err := memory.SearchPast(b.Context(), query, Scope{}, 5); len(found) != 5 {
					b.Fatal(found, err)
				}
			}
		})
		match, _ := fulltext.Query(saved.DB(), "message_index", query)
		b.Run(name+"/bare", func(b *testing.B) {
			for b.Loop() {
				var texts []string
				testenv.Must(b, saved.DB().Raw("SELECT text FROM message_index WHERE message_index MATCH ? ORDER BY rank LIMIT 5", match).Scan(&texts).Error)
			}
		})
	}
}

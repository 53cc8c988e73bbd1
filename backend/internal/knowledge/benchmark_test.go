package knowledge

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"osagent/backend/internal/knowledge/terms"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func word(rank uint64) string { return fmt.Sprintf("w%dx", rank) }

// corpus has documents of three sections of 100 words, drawn from 50,000 by Zipf's law, in folders of 100.
func corpus(b *testing.B, documents int) *fixture {
	f, ranks := newFixture(b, nil), rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.05, 2, 50_000)
	for i := range documents {
		var text strings.Builder
		for n := range 300 {
			if n%100 == 0 {
				text.WriteString("\n\n## " + word(ranks.Uint64()) + "\n\n")
			}
			if text.WriteString(word(ranks.Uint64()) + " "); n%15 == 14 {
				text.WriteString(". ")
			}
		}
		f.write(fmt.Sprintf("f%d/d%d.md", i/100, i), text.String())
	}
	return f
}

func BenchmarkIndex(b *testing.B) {
	for _, documents := range []int{1000, 10_000, 30_000} {
		b.Run(fmt.Sprint(documents), func(b *testing.B) {
			f := corpus(b, documents)
			for b.Loop() {
				f.add()
				b.StopTimer()
				testenv.Must(b, errors.Join(f.Close(), os.RemoveAll(f.file(""))))
				f.Base = f.process()
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*documents), "µs/document")
		})
	}
}

// BenchmarkSearch sets the whole of Search beside the FTS5 query alone, which gives only row numbers.
func BenchmarkSearch(b *testing.B) {
	f := corpus(b, 10_000).add()
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			testenv.Must(b, f.Update(b.Context()))
		}
	})
	f.KeepCurrent(func() (<-chan protocol.Change, func()) { return nil, func() {} })
	testenv.Eventually(b, "it watches", func() bool { return f.watch.Load() != nil && f.watch.Load().whole.Load() })
	for _, query := range [][2]string{
		{"rare", word(20_000)}, {"usual", word(1000)}, {"common", word(20)}, {"question", word(100) + " " + word(700) + " " + word(5000)},
	} {
		b.Run(query[0]+"/bare", func(b *testing.B) {
			for match := terms.Parse(query[1]).Match(); b.Loop(); {
				ids, err := all(f.db, func(id *int64) []any { return []any{id} }, "SELECT rowid FROM words WHERE words MATCH ? ORDER BY bm25(words) LIMIT 10", match)
				if err != nil || len(ids) == 0 {
					b.Fatal(err)
				}
			}
		})
		b.Run(query[0]+"/search", func(b *testing.B) {
			for b.Loop() {
				if len(f.search(query[1]).Passages) == 0 {
					b.Fatal("nothing was found")
				}
			}
		})
	}
}

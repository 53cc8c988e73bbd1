package writer

import (
	"strings"
	"testing"

	"osagent/backend/internal/writer/doc"
)

func FuzzRowsAreSplit(f *testing.F) {
	f.Add("| a | b |\n|---|:-:|\n| 1 |")
	f.Add("a,\"b\n\"\n1,2")
	f.Fuzz(func(t *testing.T, text string) {
		if rows, err := doc.Split(text); err == nil && len(rows) > 1+strings.Count(text, "\n")+strings.Count(text, "\r") {
			t.Errorf("%q", rows)
		}
	})
}

package files

import (
	"strings"
	"testing"

	"osagent/backend/internal/textfile"
)

// An edit reads as the same replacement made on the text with Unix line ends.
func FuzzReplace(f *testing.F) {
	f.Add("a\r\nb\nc\r\n", "\nb", "x\ny")
	f.Fuzz(func(t *testing.T, data, old, replacement string) {
		text, format, err := textfile.Decode([]byte(data))
		// A lone CR can join an LF across the edge of a match.
		if err != nil || strings.Contains(strings.ReplaceAll(text+" "+replacement, "\r\n", ""), "\r") {
			return
		}
		edited, _, err := replace(text, format, editInput{Old: old, New: replacement, ReplaceAll: true}, nil)
		if want := strings.ReplaceAll(format.Unix(text), format.Unix(old), format.Unix(replacement)); err == nil && format.Unix(edited) != want {
			t.Errorf("got %q, want %q", edited, want)
		}
	})
}

package notefile

import (
	"strings"
	"testing"
)

func FuzzAnEntryTouchesOneLine(f *testing.F) {
	f.Add("# Me\n- Likes tea\r\n\n* Lives in Oslo", "tea")
	f.Fuzz(func(t *testing.T, text, old string) {
		after, gone, err := Replace(text, old, "A new fact", 1<<20)
		if err != nil {
			return
		}
		for _, line := range Lines(text) {
			if line != gone && !strings.Contains(after, strings.TrimSpace(line)) {
				t.Errorf("%q is not in %q", line, after)
			}
		}
	})
}

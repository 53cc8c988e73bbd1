package filename

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzANameIsSafeEverywhere(f *testing.F) {
	for _, text := range []string{"../a/b.txt", "CON.txt", ". .x ", strings.Repeat("é", 150) + ".pdf"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name := Safe(text, "file")
		first, _, _ := strings.Cut(name, ".")
		if !filepath.IsLocal(name) || strings.ContainsAny(name, "/\\:*?\"<>|\x00\n") || !utf8.ValidString(name) || len(name) > maxBytes+1 ||
			strings.TrimRight(name, ". ") != name || slices.Contains(devices, strings.ToLower(strings.TrimSpace(first))) {
			t.Errorf("%q", name)
		}
	})
}

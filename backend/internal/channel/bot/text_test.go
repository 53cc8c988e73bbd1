package bot

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSplitCutsInTheBestPlace(t *testing.T) {
	words, family := strings.Repeat("word ", 30), "👩‍👩‍👧"
	for _, c := range []struct {
		text     string
		markdown bool
		want     []string
	}{
		{" \n", false, nil},
		{strings.Repeat("😀", 100), true, []string{strings.Repeat("😀", 100)}},
		{words + "\n\nnext\n" + words, false, []string{words, "next\n" + words}},
		{"a" + strings.Repeat(family, 25), false, []string{"a" + strings.Repeat(family, 24), family}},
		{"````md\n```\n" + words[10:] + "\n" + words + "\n````", true, []string{"````md\n```\n" + words[10:] + "\n````", "````md\n" + words + "\n````"}},
	} {
		if got := Split(c.text, 200, c.markdown); !slices.Equal(got, c.want) {
			t.Errorf("got %q\nwant %q", got, c.want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("```go\nfunc 😀()\n", uint8(50), true)
	f.Add("~~~\n\xff`", uint8(200), true)
	f.Add("e\u0301\u0301", uint8(255), false)
	f.Fuzz(func(t *testing.T, piece string, times uint8, markdown bool) {
		text := strings.ToValidUTF8(strings.Repeat(piece[:min(len(piece), 100)], int(times)), "?")
		parts := Split(text, 200, markdown)
		for _, part := range parts {
			if Units(part) > 200 || strings.TrimSpace(part) == "" || !utf8.ValidString(part) {
				t.Fatalf("a part is %q", part)
			}
		}
		want, got := strings.Join(strings.Fields(text), ""), strings.Join(strings.Fields(strings.Join(parts, "")), "")
		if !markdown && got != want {
			t.Fatalf("got %q", got)
		}
		for _, r := range want { // with fences added
			_, rest, found := strings.Cut(got, string(r))
			if got = rest; !found {
				t.Fatalf("%q is lost from %q", r, parts)
			}
		}
	})
}

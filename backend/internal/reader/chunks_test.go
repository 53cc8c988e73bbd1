package reader

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"osagent/internal/testenv"
)

func saved(t testing.TB, name string, content []byte) *os.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	testenv.Must(t, os.WriteFile(path, content, 0o600))
	file, err := os.Open(path)
	testenv.Must(t, err)
	t.Cleanup(func() { file.Close() })
	return file
}

func mustRead(t testing.TB, name, content string) Document {
	t.Helper()
	document, err := Read(t.Context(), saved(t, name, []byte(content)), name, Options{})
	testenv.Must(t, err)
	return document
}

func TestMarkdownIsCutAtItsHeadings(t *testing.T) {
	document := mustRead(t, "notes.md", "\r\nIntro\r\n# Trip\r\n## Day one\r\n```sh\r\n# no heading\r\n\r\n```\r\n\r\nDay two\r\n-------\r\n\r\nRain\r\n")
	var got []string
	for _, section := range document.Sections {
		got = append(got, section.Place.String()+": "+strings.Join(section.Headings, " > "))
	}
	if want := []string{"line 2: ", "line 3: Trip", "line 4: Trip > Day one", "line 10: Trip > Day two"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachPartOfATableHasItsHeaderAndItsLine(t *testing.T) {
	const header = "| n | square |\n|---|---|\n"
	text := "# Squares\n" + header
	for n := 4; n < 100; n++ {
		text += fmt.Sprintf("| %d | %d |\n", n, n*n)
	}
	chunks := mustRead(t, "squares.md", text).Chunks(200)
	if !strings.HasPrefix(chunks[0].Text, "# Squares\n"+header) {
		t.Errorf("the heading left its table: %q", chunks[0].Text)
	}
	for _, chunk := range chunks[1:] {
		if !strings.HasPrefix(chunk.Text, fmt.Sprintf("%s| %d |", header, chunk.Place.Number)) || !strings.HasSuffix(chunk.Text, "|") || chunk.Headings[0] != "Squares" {
			t.Errorf("at %s: %q", chunk.Place, chunk.Text)
		}
	}
}

func FuzzChunksFitAndLoseNothing(f *testing.F) {
	f.Add("# A\n\nOne. Two three four five six seven.\n\n```\ncode\n\n```\n"+strings.Repeat("語", 40), uint8(4))
	f.Add("| a |\n|-|\n"+strings.Repeat("| 1 |\n", 20), uint8(20))
	f.Fuzz(func(t *testing.T, text string, extra uint8) {
		text = strings.ToValidUTF8(text, "?")
		var outline outline
		outline.add(Place{Unit: "line", Number: 1}, text)
		limit, joined := minChunkBytes+int(extra), ""
		for _, chunk := range (Document{Sections: outline.sections}).Chunks(limit) {
			if joined += chunk.Text; len(chunk.Text) > limit || !utf8.ValidString(chunk.Text) {
				t.Fatalf("with a limit of %d: %q", limit, chunk.Text)
			}
		}
		for _, r := range strings.Join(strings.Fields(text), "") {
			_, rest, found := strings.Cut(joined, string(r))
			if joined = rest; !found {
				t.Fatalf("%q is lost", r)
			}
		}
	})
}

package artifact

import (
	"bytes"
	"fmt"
	imagelib "image"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func TestPreviews(t *testing.T) {
	var dot bytes.Buffer
	testenv.Must(t, png.Encode(&dot, imagelib.NewGray(imagelib.Rect(0, 0, 1, 1))))
	for _, c := range []struct{ name, content, kind, holds, note string }{
		{"a.csv", "\xef\xbb\xbfname, price\r\n\r\n\"a;b, c\", 2\r\n", "table", `[["name" "price"] ["a;b, c" "2"]]`, ""},
		{"a.CSV", "Prices\nname;price;\ncaf\xe9;1,5;\n;;\n", "table", `[["Prices" ""] ["name" "price"] ["café" "1,5"]]`, ""},
		{"a.csv", "1,5;2,5\n3,5;4,5", "table", `[["1,5" "2,5"] ["3,5" "4,5"]]`, ""},
		{"a.csv", "\xff\xfea\x00\t\x00\t\x00b\x00\r\x00", "table", `[["a" "" "b"]]`, ""},
		{"a.csv", "sep=|\na,b|\"c\nd\"", "table", `[["a,b" "c\nd"]]`, ""},
		{"a.tsv", "Doe, J\t5\" nail", "table", `[["Doe, J" "5\" nail"]]`, ""},
		{"a.csv", strings.Repeat("a,b\n", 51), "table", `["a" "b"]`, "first 50 rows"},
		{"a.svg", "<svg/>", "image", "data:image/svg+xml;base64,PHN2Zy8+", ""},
		{"wrong.jpg", dot.String(), "image", "data:image/png;base64,", ""},
		{"large.png", dot.String() + strings.Repeat("\x00", wholeBytes), "image", "data:image/png;base64,", ""},
		{"a.md", "# a\r\n", "markdown", "# a\n", ""},
		{"bmw.txt", "BM" + strings.Repeat("é", textBytes), "text", "BMéé", "Only the start"},
		{"a.pdf", "%PDF-1.7", "none", "", "no preview"},
		{"a.txt", "", "none", "", "empty"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		testenv.Write(t, path, c.content)
		preview, err := Preview(t.Context(), path, "")
		shown := preview.Image + preview.Text + fmt.Sprintf("%q", preview.Rows)
		if err != nil || preview.Kind != c.kind || !strings.Contains(shown, c.holds) || len(shown) > 2*textBytes ||
			!strings.Contains(preview.Note, c.note) || (preview.Note == "") != (c.note == "") {
			t.Errorf("%s, %.40q: %s %.200s %q, %v", c.name, c.content, preview.Kind, shown, preview.Note, err)
		}
	}
}

func FuzzTable(f *testing.F) {
	for _, seed := range []string{"a,b\n1", "sep=\"\na", "sep=\n", ",,\n", "\"a\n;"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows := table(text, false, true).Rows
		for _, row := range rows {
			if len(rows) > mostRows || len(row) > mostColumns || len(row) != len(rows[0]) {
				t.Fatalf("rows = %q", rows)
			}
		}
	})
}

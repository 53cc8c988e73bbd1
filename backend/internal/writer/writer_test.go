package writer

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/internal/chrome"
	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/fonts"
	"osagent/internal/testenv"
)

func newWriter() Writer {
	installed := fonts.Installed()
	return Writer{func() *fonts.System { return installed }, func(context.Context, []byte) ([]byte, error) { return nil, chrome.ErrNotInstalled }}
}

const sample = "# T\n\n## H\n\n1. a **b**\n   - c\n\n> q\n\n```chart pie\nx,y\na,1\nb,2\n```\n\n| A | B | C |\n|:-:|-|-|\n| x | $1,200.5 | =B2*2 |\n| y | -3% | 2025-01-31 |\n\n---\n\n    code"

func noFiles(string) (*os.File, error) { return nil, os.ErrNotExist }

// FuzzCreate holds that whatever is made can be opened again, every part of it.
func FuzzCreate(f *testing.F) {
	formats := []Format{DOCX, XLSX, PPTX, PDF, SVG}
	for i := range formats {
		f.Add(sample, uint8(i), "line")
	}
	w := newWriter()
	f.Fuzz(func(t *testing.T, markdown string, format uint8, chart string) {
		made, err := w.Create(t.Context(), formats[int(format)%len(formats)], doc.Request{Markdown: markdown, Chart: chart, Totals: true, Formulas: true, Open: noFiles}, false)
		if err != nil {
			if markdown == sample && chart == "line" {
				t.Fatal(err)
			}
			return
		}
		_, err = Outline(t.Context(), made.File, "")
		testenv.Must(t, err)
		Charts(made.File, 4)
	})
}

// withPart returns an archive with one part changed.
func withPart(t testing.TB, data []byte, name string, change func(string) string) []byte {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	testenv.Must(t, err)
	var out bytes.Buffer
	copied := zip.NewWriter(&out)
	for _, part := range archive.File {
		if part.Name != name {
			testenv.Must(t, copied.Copy(part))
			continue
		}
		content, _ := part.Open()
		old, _ := io.ReadAll(content)
		file, _ := copied.Create(name)
		_, err = io.WriteString(file, change(string(old)))
		testenv.Must(t, err)
	}
	testenv.Must(t, copied.Close())
	return out.Bytes()
}

// FuzzRevise changes files of which one part is the fuzzer's. What it writes must open again.
func FuzzRevise(f *testing.F) {
	type target struct {
		File
		part string
	}
	var targets []target
	w := newWriter()
	for _, entry := range []string{
		"docx word/document.xml word/styles.xml word/numbering.xml word/charts/chart1.xml",
		"xlsx xl/workbook.xml xl/worksheets/sheet1.xml xl/worksheets/sheet2.xml xl/styles.xml xl/_rels/workbook.xml.rels",
		"pptx ppt/presentation.xml ppt/slideLayouts/slideLayout2.xml ppt/slides/slide2.xml",
	} {
		names := strings.Fields(entry)
		made, err := w.Create(f.Context(), Format(names[0]), doc.Request{Markdown: sample, Totals: true, Formulas: true}, false)
		testenv.Must(f, err)
		for _, name := range names[1:] {
			withPart(f, made.Data, name, func(old string) string { f.Add(uint8(len(targets)), old); return old })
			targets = append(targets, target{made.File, name})
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		chosen := targets[int(which)%len(targets)]
		chosen.Data = withPart(t, chosen.Data, chosen.part, func(string) string { return content })
		Charts(chosen.File, 4)
		_, unreadable := Outline(t.Context(), chosen.File, "")
		added := doc.Request{Markdown: "- 2025-01-01\n- 2"}
		for _, change := range []Change{
			{Text: doc.Replacement{Old: "a", New: "z"}, Everywhere: true}, {Replace: "2", Content: added}, {Delete: "1"}, {Content: doc.Request{Markdown: sample}},
			{After: "Data", Content: added}, {Replace: "Data!B2", Content: added}, {Delete: "Notes"},
		} {
			if made, err := w.Revise(t.Context(), chosen.File, change); err == nil && unreadable == nil {
				_, err = Outline(t.Context(), made.File, "")
				testenv.Must(t, err)
			}
		}
	})
}

// Excel saves a filled-down formula once, and some libraries give every element a prefix and no cell an address.
func TestSharedFormulasAndPrefixes(t *testing.T) {
	w := newWriter()
	made, err := w.Create(t.Context(), XLSX, doc.Request{Rows: [][]string{{"A"}, {"1"}}}, false)
	testenv.Must(t, err)
	made.Data = withPart(t, made.Data, "xl/worksheets/sheet1.xml", func(string) string {
		return strings.NewReplacer("</", "</x:", "<", "<x:").Replace(`<worksheet xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>` +
			`<row><c><v>1</v></c><c><f t="shared" ref="B1:B3" si="0">SUM(A$1:A1)</f><v>1</v></c></row>` +
			`<row><c><v>2</v></c><c><f t="shared" si="0"/><v>3</v></c></row><row><c><v>3</v></c><c><f t="shared" si="0"/><v>6</v></c><c><f>C3</f><v>0</v></c></row></sheetData></worksheet>`)
	})
	for _, change := range []Change{{Replace: "A2", Content: doc.Request{Markdown: "20"}}, {Replace: "B1", Content: doc.Request{Markdown: "x"}}, {After: "Data", Content: doc.Request{Markdown: "100"}}} {
		made, err = w.Revise(t.Context(), made.File, change)
		testenv.Must(t, err)
	}
	lines, err := Outline(t.Context(), made.File, "A1:B9")
	if want := "A1: 1 | B1: x\nA2: 20 | B2: =SUM(A$1:A2) → 21\nA3: 3 | B3: =SUM(A$1:A3) → 24\nA4: 100 | B4: =SUM(A$1:A4) → 124"; err != nil || strings.Join(lines, "\n") != want {
		t.Errorf("got %q, %v", lines, err)
	}
}

func BenchmarkCreate(b *testing.B) {
	path := filepath.Join(b.TempDir(), "sales.csv")
	var rows strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&rows, "%d,2025-%02d-15,Region %d,%d,$%d.50\n", i, i%12+1, i%7, i%40, i%900)
	}
	testenv.Write(b, path, "Order ID,Date,Region,Units,Revenue\n"+rows.String())
	w := Writer{Fonts: fonts.Installed}
	run := func(name string, format Format, request doc.Request) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := w.Create(b.Context(), format, request, false)
				testenv.Must(b, err)
			}
		})
	}
	for _, format := range []Format{DOCX, XLSX, PPTX, PDF} {
		run(string(format), format, doc.Request{Markdown: sample})
	}
	run("100000 rows", XLSX, doc.Request{Data: path, Totals: true, Chart: "bar", Open: os.Open})
}

func TestALinkIsLightOnTheDarkTitleSlide(t *testing.T) {
	made, err := newWriter().Create(t.Context(), PPTX, doc.Request{Markdown: "# T\n\nhttps://example.com", Open: noFiles}, false)
	testenv.Must(t, err)
	var layout string
	withPart(t, made.Data, "ppt/slideLayouts/slideLayout1.xml", func(text string) string { layout = text; return text })
	if !strings.Contains(layout, ` hlink="lt1"`) {
		t.Errorf("the layout is %s", layout)
	}
}

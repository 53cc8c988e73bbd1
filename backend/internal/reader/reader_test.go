package reader

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func sample(t testing.TB, name string) string {
	return testenv.Read(t, filepath.Join("testdata", name))
}

func says(t *testing.T, document Document, parts ...string) {
	t.Helper()
	text := Join(document.Sections) + "\n" + strings.Join(document.Notes, "\n")
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestAReportFromLibreOfficeReadsAlikeInEveryFormat(t *testing.T) {
	for name, own := range map[string][]string{
		"report.docx": {"good.[^2]", "[^2]: Weighed at the barn."},
		"report.html": {"good.^1"},
		"report.pdf":  {"good.¹", "[page 2]\n\n## Next year", "Form field Crates: twelve"},
	} {
		document := mustRead(t, name, sample(t, name))
		says(t, document, append(own, "# Orchard report\n\nThe harvest began in the last week of August and went on until the first frost, which came later than in any of the ten years before. Größe and qualité", `## Yield

| Fruit | Remark | Tonnes | Price |
|---|---|---|---|
| Apples | Hail marked the rows by the north fence | 12.5 | 1,200 |
| Pears |  | 3 | 950 |
| Late plums from the lower field | Sweet |  | 700 |
`, "- Mend the fence\n- Plant quinces\n", "1. Wash the fruit\n", "2. Mill it")...)
		if got := document.Sections[2].Headings; !slices.Equal(got, []string{"Orchard report", "Next year"}) || document.Kind != name[7:] {
			t.Errorf("%s: a %s with the headings %q", name, document.Kind, got)
		}
	}
}

func TestSheetsAndSlidesFromLibreOffice(t *testing.T) {
	says(t, mustRead(t, "sales.xlsx", sample(t, "sales.xlsx")), `[sheet "Sales"]

Orchard sales

| Region | Day | Crates | Price | Amount | Share | Postcode |
|---|---|---|---|---|---|---|
| North | 2024-02-01 | 100 | 12.35 € | 1234.50 € | 12.5% | 01067 |
| North | 2024-03-04 | 3 | 0.10 € | 0.30 € | 50.0% | 80331 |`, `[sheet "Work log"]`, "| 2024-02-01 08:30:00 | 26:15:00 |")
	says(t, mustRead(t, "sales.csv", sample(t, "sales.csv")), "Orchard sales\n\n| Region | Day |", "| Süd | 12/11/2024 | 2 |")
	says(t, mustRead(t, "misnamed.docx", sample(t, "talk.pptx")),
		"[slide 1]\n\n# Plans\n\n- More quinces\n- A new press\n\nSpeaker's notes: Mention the hail.\n\n[slide 2]\n\n# Costs\n\n| Item | Euros |\n|---|---|\n| Press | 4200 |")
}

func TestAScannedPageIsNamedAndCanBeDrawn(t *testing.T) {
	says(t, mustRead(t, "no-extension", sample(t, "scan.pdf")), "[page 1, scanned]", "only by a model with vision: page 1.")
	ctx, stop := context.WithCancel(t.Context())
	pages, err := OpenPages(ctx, saved(t, "scan.pdf", []byte(sample(t, "scan.pdf"))), "scan.pdf", Options{})
	testenv.Must(t, err)
	defer pages.Close()
	if image, err := pages.Image(1); err != nil || image.Width < 800 || image.Height < image.Width {
		t.Errorf("drawn as %d×%d: %v", image.Width, image.Height, err)
	}
	stop()
	if _, err := pages.Page(1); !errors.Is(err, context.Canceled) {
		t.Errorf("after a stop: %v", err)
	}
}

// packed returns an Office file with a main part, and others given as pairs of a name and its content.
func packed(t testing.TB, main string, content io.Reader, others ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	add := func(name string, content io.Reader) {
		part, err := archive.Create(name)
		testenv.Must(t, err)
		_, err = io.Copy(part, content)
		testenv.Must(t, err)
	}
	add(main, content)
	for pair := range slices.Chunk(append(others, "_rels/.rels", related("officeDocument", main)), 2) {
		add(pair[0], strings.NewReader(pair[1]))
	}
	testenv.Must(t, archive.Close())
	return data.String()
}

func related(kindsAndTargets ...string) string {
	text := "<Relationships>"
	for pair := range slices.Chunk(kindsAndTargets, 2) {
		text += fmt.Sprintf(`<Relationship Id=%q Type="x/%s" Target=%q/>`, pair[0], pair[0], pair[1])
	}
	return text + "</Relationships>"
}

func wordFile(t testing.TB, body string, others ...string) string {
	return packed(t, "word/document.xml", strings.NewReader("<document><body>"+body+"</body></document>"), others...)
}

func workbookFile(t testing.TB, rows string) string {
	return packed(t, "xl/workbook.xml", strings.NewReader(`<workbook><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>`),
		"xl/_rels/workbook.xml.rels", related("worksheet", "/xl/s.xml"), "xl/s.xml", "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
}

func slidesFile(t testing.TB, shapes string) string {
	return packed(t, "ppt/p.xml", strings.NewReader(`<p><sldIdLst><sldId r:id="slide"/></sldIdLst></p>`), "ppt/_rels/p.xml.rels", related("slide", "s.xml"), "ppt/s.xml", "<sld>"+shapes+"</sld>")
}

func TestWordTextMeansWhatItShows(t *testing.T) {
	clause := func(depth int, text string) string {
		return fmt.Sprintf(`<p><pPr><numPr><ilvl val="%d"/><numId val="1"/></numPr></pPr><r><t>%s</t></r></p>`, depth, text)
	}
	box := "<txbxContent><p><r><t>In a box</t></r></p></txbxContent>"
	document := mustRead(t, "a.docx", wordFile(t, clause(0, "Rent")+clause(1, "Due")+clause(0, "Pets")+clause(1, "Cats")+clause(1, "Dogs")+
		`<p><r><t># Pay </t></r><del><r><delText>900</delText></r></del><ins><r><t>10</t></r></ins><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r>`+
		`<r><rPr><vanish/></rPr><t>unseen</t></r><r><AlternateContent><Choice>`+box+`</Choice><Fallback>`+box+`</Fallback></AlternateContent><chart r:id="chart"/></r></p>`,
		"word/_rels/document.xml.rels", related("numbering", "n.xml", "chart", "c.xml"),
		"word/c.xml", `<chartSpace><ser><tx><v>Rain</v></tx><cat><pt idx="0"><v>May</v></pt></cat><val><pt idx="0"><v>41</v></pt></val></ser></chartSpace>`,
		"word/n.xml", `<numbering><abstractNum abstractNumId="7"><lvl ilvl="0"><numFmt val="upperRoman"/><lvlText val="%1."/></lvl>`+
			`<lvl ilvl="1"><numFmt val="lowerLetter"/><lvlText val="%1.%2"/></lvl></abstractNum><num numId="1"><abstractNumId val="7"/></num></numbering>`))
	says(t, document, "I. Rent\n  I.a Due\nII. Pets\n  II.a Cats\n  II.b Dogs\n\n\\# Pay 10^3\n\nIn a box\n\n[Chart]", "| May | 41 |", "Tracked changes")
}

func TestSymbolsAndRaisedTextKeepTheirMeaning(t *testing.T) {
	run := func(properties, text string) string { return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>" }
	sym := func(font, code string) string { return fmt.Sprintf(`<r><sym font=%q char=%q/></r>`, font, code) }
	const up = `<position val="8"/>`
	says(t, mustRead(t, "a.docx", wordFile(t, "<p>"+run("", "50 ")+sym("Symbol", "F06D")+run("", "g at ")+sym("Symbol", "F02D")+run("", "20")+sym("Symbol", "F0B0")+
		sym("Wingdings", "F0FE")+sym("Wingdings", "F0A8")+sym("Webdings", "F021")+sym("Symbol", "F0FE")+run(`<rFonts ascii="Symbol"/>`, "W")+
		run("", " 10")+run(up, "1")+run(up, "2")+run("", " 2")+run(up, "nd")+run("", " 2")+run(up, "n")+"</p><p>"+run(up, "2024")+"</p>")),
		"50 µg at −20°☑☐[symbol]⎭Ω 10^12 2nd 2^(n)\n\n2024")
	says(t, mustRead(t, "a.pptx", slidesFile(t, `<sp><p><r><rPr strike="noStrike" baseline="0"/><t>10</t></r><r><rPr baseline="30000"/><t>6</t></r>`+
		`<r><rPr><sym typeface="Symbol"/></rPr><t> &#xF06D;g </t></r><r><rPr strike="sngStrike"/><t>500</t></r></p></sp>`)), "10^6 µg ~~500~~")
}

func TestOnlyAFormulaThatAddsUpItsColumnMarksATotal(t *testing.T) {
	for formula, want := range map[string]bool{"A1+A2": true, "SUM(A1,$A$2)": true, "SUBTOTAL(9,A1:A2)": true, "A2": false, "A2+1": false, "A2+B3": false, "A1*A2": false} {
		file := saved(t, "a.xlsx", []byte(workbookFile(t, `<row r="3"><c><f>`+formula+`</f><v>3</v></c></row>`)))
		sheets, err := Sheets(t.Context(), file, "a.xlsx", Options{})
		testenv.Must(t, err)
		if got := slices.Collect(sheets[0].Rows)[0].Sums; got != want {
			t.Errorf("%s: %v", formula, got)
		}
	}
}

func TestAPageKeepsItsTablesAndItsEncoding(t *testing.T) {
	document := mustRead(t, "a.html", "<meta charset=windows-1251><title>\xcc\xe8\xf0</title><script>unseen()</script><table><tr><td>1</td><td><h1>2</h1>"+
		`<table><tr><th colspan=2>A|B<th>C<tr><td rowspan=2>x<td><ul><li>y</ul><td><img alt=cat src="data:unseen"><tr><td>z<td>9</table></table>`)
	if got, want := Join(document.Sections), "# Мир\n\n1\n\n# 2\n\n| A\\|B |  | C |\n|---|---|---|\n| x | - y | [Picture: cat] |\n| x | z | 9 |"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFileThatIsNotReadSaysWhy(t *testing.T) {
	docx, pdf := sample(t, "report.docx"), sample(t, "report.pdf")
	for _, c := range []struct {
		name, content string
		reason        error
		advice        string
	}{
		{"locked.pdf", sample(t, "locked.pdf"), ErrEncrypted, "password"},
		{"locked.xlsx", compoundMark + strings.Join(strings.Split("EncryptedPackage", ""), "\x00"), ErrEncrypted, "password"},
		{"cut.pdf", pdf[:len(pdf)/2], ErrDamaged, "cut short"},
		{"login.pdf", "<html>Please sign in</html>", ErrDamaged, "not the PDF file"},
		{"empty.pdf", "", ErrDamaged, "empty"},
		{"cut.docx", docx[:len(docx)/2], ErrDamaged, "save it again"},
		{"open.docx", wordFile(t, "<p><r>"), ErrDamaged, "word/document.xml"},
		{"old.doc", compoundMark, ErrUnsupported, "DOCX or PDF"},
		{"old.xlsx", compoundMark, ErrUnsupported, "save it as XLSX"},
		{"program", "\x7fELF\x00\x00\x00\x01\x02", ErrUnsupported, "neither text nor"},
		{"big.txt", strings.Repeat("a", 100_001), ErrOversized, "documents.maxFileMB"},
	} {
		_, err := Read(t.Context(), saved(t, c.name, []byte(c.content)), c.name, Options{MaxBytes: 100_000})
		if !errors.Is(err, c.reason) || !strings.Contains(err.Error(), c.advice) || !strings.HasPrefix(err.Error(), c.name) {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestBombsAreRefusedInLittleMemory(t *testing.T) {
	for name, content := range map[string]string{
		"packed.docx": wordFile(t, strings.Repeat(" ", 17<<20)),
		"token.docx":  wordFile(t, "<p><r><t>"+strings.Repeat("a", 5<<20)+"</t></r></p>"),
		"deep.docx":   wordFile(t, strings.Repeat("<p>", 10_000)),
		"sparse.xlsx": workbookFile(t, strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 10_000)),
	} {
		file := saved(t, name, []byte(content))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(t.Context(), file, name, Options{})
		runtime.ReadMemStats(&after)
		if allowed := map[string]uint64{".docx": 40 << 20, ".xlsx": 600 << 20}[filepath.Ext(name)]; !errors.Is(err, ErrOversized) || after.TotalAlloc-before.TotalAlloc > allowed {
			t.Errorf("%s took %d MB: %v", name, (after.TotalAlloc-before.TotalAlloc)>>20, err)
		}
	}
}

func FuzzPartsOfOfficeFilesNeverCrash(f *testing.F) {
	f.Add(`<tbl><tr><tc><tcPr><gridSpan val="2"/><vMerge/></tcPr><p><r><t>a</t></r></p></tc><tc/></tr></tbl><p><pPr><outlineLvl val="0"/></pPr></p>`)
	f.Add(`<row r="2"><c r="B2" t="inlineStr"><is><t>_x0041_</t></is></c><c><f>SUM(C1:C1)</f><v>1</v></c></row><row><c t="s"><v>0</v></c></row><mergeCell ref="B2:B9"/>`)
	f.Add(`<table><tr><td rowspan=3 colspan=2>a<tr><td colspan=3>b<tr></table>`)
	f.Fuzz(func(t *testing.T, part string) {
		for name, content := range map[string]string{"a.docx": wordFile(t, part), "a.xlsx": workbookFile(t, part), "a.pptx": slidesFile(t, part), "a.html": "<p>" + part} {
			if _, err := Read(t.Context(), saved(t, name, []byte(content)), name, Options{}); err != nil && !errors.As(err, new(*Error)) {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"report.pdf", "report.docx", "sales.xlsx"} {
		file, err := os.Open(filepath.Join("testdata", name))
		testenv.Must(b, err)
		defer file.Close()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := Read(b.Context(), file, name, Options{})
				testenv.Must(b, err)
			}
		})
	}
}

package artifact

import (
	"archive/zip"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func (w *world) python(script string) []byte {
	w.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", script))
	testenv.Must(w, err)
	var problems strings.Builder
	command := exec.Command(testenv.Python(w), path)
	command.Dir, command.Stderr = w.policy.Workspace, &problems
	output, err := command.Output()
	if err != nil {
		w.Fatalf("%s: %v\n%s", script, err, problems.String())
	}
	return output
}

// readAll returns what Python's readers find in each Office file of the workspace.
func (w *world) readAll() (found map[string]string) {
	testenv.Must(w, json.Unmarshal(w.python("read.py"), &found))
	return found
}

func TestPythonReadsWhatIsMade(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.makeSamples()
	w.write("odd.csv", "Kunde;PLZ;Betrag;Anteil;Tag;Notiz\n=cmd|' /C calc'!A0;01067;1.200,50 €;12,5%;31.01.2025;_x0041_\x01\n@SUM(1);10115;offen;7%;01.02.2025;<b>&\nMüller;80331;99,00 €;80,5%;02.02.2025;=1+1\n")
	w.does("create", arguments{"path": "odd.xlsx", "data": "odd.csv", "formulas": true, "totals": true}, `such as "offen" in line 3`)
	w.does("create", arguments{"path": "typed.xlsx", "rows": [][]any{{"Sum", "Year"}, {"=1+1", "2024"}, {"x", nil}}}, "kept as text")
	w.does("revise", arguments{"path": "sales.xlsx", "after": "Data", "content": "1037, 2025-07-01, East, Filter, 1, 0.5, 0.5"})
	found := w.readAll()

	w.has(found["report.docx"], "Title: Sales report", "Heading 1: By region", "Heading 2: Opening the till", "bold: $17,249.50", "link: https://example.com/?a=1&b=2",
		"Русский, Tiếng Việt & <tags>.", "Report Table: ['Total', '745', '$17,249.50']", "List Number: Review prices", "Quote: Customers", "Caption: The shop front",
		"Code: till --open\n  --float 200", "drawings: 3")
	w.has(found["report.pptx"], "1. Title Slide: Sales report", "3. ['East', '189', '$4,053.25']", "4. LINE_MARKERS ['2025-01', ", "5. Title and Content: Next steps", "5. level 1: Book the van",
		"5. notes: Mention the van.", "6. Two Content: Product mix", "6. PIE ['Filter', 'Grinder', 'Kettle'] (1798.0, 10752.0, 4699.5) from 1798", "7. picture (480, 200)")
	w.has(found["sales.xlsx"], "Summary: charts 1", "series: 'Summary'!$C$2:$C$5 ['4648.75', ", `Summary!C6 f =SUM(C2:C5) -> 17249.5 ["$"#,##0.00] bold`,
		"Data: charts 0, frozen A2, filter A1:G38", "Data!A2 n 1001 [0]", "Data!B2 d 2025-01-02 00:00:00 [yyyy-mm-dd]", "Data!A39 s Total", "not Data!F39", "Data!G39 f =SUBTOTAL(109,G2:G38) -> 17250")
	w.has(found["budget.xlsx"], `Budget!D2 f =B2*C2*1 -> 998 ["€"#,##0.00]`, "Budget!A4 s 007", "Budget!D5 f =SUM(D2:D4) -> 1918", "['998', '890', '30']", "Notes!A2 s Prices are before tax.")
	w.has(found["odd.xlsx"], "Data!A2 s =cmd|", "Data!A3 s @SUM(1)", "Data!B2 s 01067", `Data!C2 n 1200.5 [#,##0.00" €"]`, "Data!C3 s offen", "Data!D2 n 0.125 [#,##0.0%]",
		"Data!E3 d 2025-02-01", "Data!F2 s _x0041_ ", "Data!F3 s <b>&", "Data!F4 s =1+1", "Data!C5 f =SUM(C2:C4) -> 1299.5", "not Data!D5")
	w.has(found["typed.xlsx"], "Data!A2 s =1+1", "Data!B2 n 2024 [0]")
	for _, ending := range []string{".docx", ".pptx", ".xlsx"} {
		w.has(found["east"+ending], "销售报告", "华南")
		w.has(found["leftward"+ending], "مع OSagent في", "नमस्ते दुनिया", "المجموع", "2150")
	}
}

func (w *world) parts(name string) map[string]string {
	archive, err := zip.OpenReader(w.path(name))
	testenv.Must(w, err)
	defer func() { testenv.Must(w, archive.Close()) }()
	parts := map[string]string{}
	for _, part := range archive.File {
		content, err := part.Open()
		testenv.Must(w, err)
		data, err := io.ReadAll(content)
		testenv.Must(w, err)
		parts[part.Name] = string(data)
	}
	return parts
}

// revises makes a change that must leave every part but the named ones byte for byte.
func (w *world) revises(input arguments, touched ...string) (before, after map[string]string) {
	w.Helper()
	before = w.parts(input["path"].(string))
	w.does("revise", input)
	after = w.parts(input["path"].(string))
	for name := range before {
		if before[name] != after[name] && !slices.Contains(touched, name) {
			w.Errorf("%v changed %s", input, name)
		}
	}
	return before, after
}

// reviseTheirs changes files that other programs made.
func (w *world) reviseTheirs() {
	w.python("write.py")
	const body = "word/document.xml"
	before, after := w.revises(arguments{"path": "theirs.docx", "old_str": "client's fee is 1,200 euros", "new_str": "client's fee is 1,350 euros"}, body)
	if want := strings.NewReplacer("<w:t>1,2<", `<w:t xml:space="preserve">1,35<`, "<w:t>00 euros<", `<w:t xml:space="preserve">0 euros<`).Replace(before[body]); after[body] != want {
		w.Errorf("more than the figures changed:\n%s", after[body])
	}
	w.refuses("revise", arguments{"path": "theirs.docx", "old_str": "2024", "new_str": "2026"}, "there 2 times")
	w.revises(arguments{"path": "theirs.docx", "old_str": "2024", "new_str": "2026", "replace_all": true}, body, "word/header1.xml")
	w.does("inspect", arguments{"path": "theirs.docx"}, "revision 3 of 3", "3. # Delivery", "5. [picture]", "7. [table of 1 rows] | Client")
	w.does("revise", arguments{"path": "theirs.docx", "replace": "Delivery", "content": "By **train**.\n\n1. Pack\n2. Send"}, "replaced parts 3–5")
	w.does("revise", arguments{"path": "theirs.docx", "content": "# Figures", "data": "sales.csv", "chart": "bar"})

	w.revises(arguments{"path": "theirs.pptx", "old_str": "About thanks", "new_str": "Any questions?"}, "ppt/slides/slide3.xml")
	w.revises(arguments{"path": "theirs.pptx", "after": "1", "content": "## Sales\n- Up\n- Again", "data": "sales.csv", "chart": "line"}, "[Content_Types].xml", "ppt/presentation.xml", "ppt/_rels/presentation.xml.rels")
	w.does("revise", arguments{"path": "theirs.pptx", "replace": "Old plan", "content": "## New plan\n- Grow\n\nNotes: Smile."})

	const book = "theirs.xlsx"
	w.revises(arguments{"path": book, "replace": "My orders!B2", "content": "10"}, "xl/workbook.xml", "xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml", "xl/charts/chart1.xml")
	w.does("revise", arguments{"path": book, "after": "My orders", "rows": [][]string{{"Item", "Count"}, {"Bun", "3", "1.5", "", "2025-03-09"}}}, "formulas (1) have no result")
	w.does("revise", arguments{"path": book, "old_str": "Jam", "new_str": "Honey"})
	w.does("revise", arguments{"path": book, "replace": "'My orders'!B1", "content": "Number"})
	w.does("revise", arguments{"path": book, "replace": "Summary!C1", "rows": [][]string{{"15%", "=A1*C1", "2025-12-31"}}, "formulas": true})
	w.does("revise", arguments{"path": book, "delete": "Scratch"})
	w.does("revise", arguments{"path": book, "content": "## Regions", "data": "sales.csv", "sql": "SELECT Region, sum(Revenue) FROM data GROUP BY 1", "chart": "pie"})
	w.refuses("revise", arguments{"path": book, "delete": "My orders"}, "may depend on")
	w.refuses("revise", arguments{"path": book, "replace": "Summary!B5", "content": "x"}, "merged cells A5:B5")
	w.refuses("revise", arguments{"path": book, "replace": "My orders!B1", "content": "item"}, "no other header has")
	w.refuses("revise", arguments{"path": book, "replace": "B2", "content": "1"}, `The sheets are "My orders", "Summary", "Regions"`)
}

func TestRevisingKeepsTheRestOfAnotherProgramsFile(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.reviseTheirs()
	found := w.readAll()
	w.has(found["theirs.docx"], "Normal: The client’s fee is 1,350 euros, due in 2026.", "header: Draft of 2026", "Heading 1: Delivery\nNormal: By train.\nbold: train\nList Number: Pack",
		"Light Grid Accent 1: ['Client', '']\nHeading 1: Figures", "not By van", "not media/image1.png", "drawings: 1")
	w.has(found["theirs.pptx"], "1. notes: Say welcome", "2. Two Content: Sales", "4. Title and Content: New plan", "4. notes: Smile.", "5. level 0: Any questions?", "not Old plan", "not notesSlide2.xml")
	w.has(found["theirs.xlsx"], "My orders!D2 f =B2*C2 -> 35 [#,##0.00]", "My orders!A3 s Honey", "My orders!D4 f =B4*C4 -> 4.5 [#,##0.00]", "My orders!E4 d 2025-03-09 00:00:00 [dd/mm/yyyy]",
		"My orders!A5 s Total [General] bold", "My orders!D5 f =SUM(D2:D4) -> 48.5", "table: A1:E4 ['Item', 'Number', ", "series: 'My orders'!$B$2:$B$4 ['10', '4', '3']",
		"Summary!A1 f ='My orders'!D5*1.2 -> 58.2", "A2:B4,2,FALSE) -> None", "Summary!A3 f =LEN(A5) -> 3", "Summary!C1 n 0.15 [#,##0%]", "Summary!D1 f =A1*C1 -> 8.73", "Regions: charts 1", "not Scratch")
}

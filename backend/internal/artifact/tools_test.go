package artifact

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"osagent/backend/internal/chrome"
	"osagent/backend/internal/writer/fonts"
	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func TestRevisionsAndConflicts(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const name = "out/plan.docx"
	first := w.does("create", arguments{"path": name, "content": "# Plan\n\nOpen in May.\n\n![](my%20shop.png)", "data": "sales.csv", "sql": "SELECT count(*) FROM data"}, "revision 1", "| 36 |").Display.Artifact
	if !slices.Equal(w.effects.Writes, []string{w.path(name), w.path("out")}) || !slices.Contains(w.effects.Reads, w.path("sales.csv")) || !slices.Contains(w.effects.Reads, w.path("my shop.png")) {
		t.Errorf("declared %+v", w.effects)
	}
	original := w.read(name)
	w.does("revise", arguments{"path": name, "old_str": "May", "new_str": "June"}, "revision 2")

	w.write(name, original) // as undo does, which is no outside edit
	w.does("revise", arguments{"path": name, "old_str": "May", "new_str": "July"}, "revision 3")

	w.does("create", arguments{"path": "other.docx", "content": "The user's own words."})
	theirs := w.read("other.docx")
	w.write(name, theirs)
	w.refuses("revise", arguments{"path": name, "content": "More."}, "conflict")
	w.refuses("create", arguments{"path": name, "content": "Anew."}, "conflict")
	w.does("inspect", arguments{"path": name}, "edited elsewhere after revision 3", "1. The user's own words.")
	w.does("adopt", arguments{"path": name}, "revision 4 of 4")
	w.does("adopt", arguments{"path": name}, "revision 4 of 4")
	w.does("revise", arguments{"path": name, "content": "More."}, "revision 5")

	w.write(name, "unsaved anywhere else")
	w.does("restore", arguments{"path": name, "revision": 1}, "revision 7", "kept as revision 6")
	if w.read(name) != original {
		t.Error("the first revision did not come back")
	}
	w.does("history", arguments{"path": name}, "7. restored revision 1", "6. edited elsewhere", "2. changed “May” to “June” in 1 place")
	w.refuses("restore", arguments{"path": name, "revision": 9}, "1 to 7")

	testenv.Must(t, os.RemoveAll(w.path("out")))
	w.refuses("revise", arguments{"path": name, "content": "More."}, "artifact_restore brings back revision 7")
	w.does("restore", arguments{"path": name, "revision": 6})
	w.has(w.read(name), "unsaved anywhere else")
	testenv.Write(t, w.Shelf.Path(protocol.Artifact(*first)), "tampered")
	w.refuses("restore", arguments{"path": name, "revision": 1}, "changed or deleted")
}

func TestTheUserRestoresOnlyTheFileItself(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("out/notes.txt", "first")
	first := protocol.Artifact(*w.does("adopt", arguments{"path": "out/notes.txt"}).Display.Artifact)
	w.write("out/notes.txt", "second")
	fence := w.policy
	fence.Workspace = w.path("../elsewhere") // the grant under which it was written may be gone
	testenv.Must(t, os.Mkdir(fence.Workspace, 0o755))
	restored, err := w.Shelf.Restore(fence, first)
	history, _ := w.Shelf.History(fence, first)
	if err != nil || restored.Revision != 3 || history.Current != 3 || w.read("out/notes.txt") != "first" {
		t.Fatalf("got %+v, %v, %+v", restored, err, history)
	}
	w.write("../private/notes.txt", "mine")
	testenv.Must(t, os.RemoveAll(w.path("out")))
	testenv.Must(t, os.Symlink(w.path("../private"), w.path("out")))
	if _, err := w.Shelf.Restore(fence, first); err == nil || w.read("../private/notes.txt") != "mine" {
		t.Errorf("a link was followed: %v", err)
	}
}

func TestBadInput(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("theirs.xlsx", "not a workbook")
	w.write("theirs.pdf", "%PDF-1.4")
	w.write("costs.csv", "item;cost\nTea;1.200\nJam;300\n")
	w.write("../.ssh/key.csv", "a,b\n1,2\n")
	formula := func(text string) arguments {
		return arguments{"path": "a.xlsx", "rows": [][]string{{"A"}, {text}}, "formulas": true}
	}
	for reason, input := range map[string]arguments{
		"must end in":              {"path": "a.txt", "content": "x"},
		"is there already":         {"path": "theirs.xlsx", "data": "sales.csv"},
		"nothing to put":           {"path": "a.docx", "content": " "},
		"needs rows":               {"path": "a.xlsx", "content": "Just words."},
		"bar, line, pie":           {"path": "a.svg", "data": "sales.csv", "chart": "radar"},
		"can show 12 rows":         {"path": "a.svg", "data": "sales.csv", "sql": "SELECT Date, Units FROM data", "chart": "pie"},
		"no such column":           {"path": "a.docx", "data": "sales.csv", "sql": "SELECT profit FROM data"},
		"must give one value":      {"path": "a.docx", "data": "sales.csv", "content": "{{SELECT Region FROM data}}"},
		"needs data":               {"path": "a.docx", "content": "{{SELECT 1}}"},
		"may be 1.2 or 1200":       {"path": "a.xlsx", "data": "costs.csv"},
		"cannot be put in":         {"path": "a.docx", "content": "![](missing.png)"},
		"not come from a query":    {"path": "a.docx", "data": "sales.csv", "content": "![](<{{SELECT 'my shop.png'}}>)"},
		"key.csv":                  {"path": "a.xlsx", "data": "../.ssh/key.csv"},
		"outside the folders":      {"path": "../a.docx", "content": "x"},
		"can reach outside":        formula(`=webservice ("http://localhost/"&A1)`),
		`"|" is out of place`:      formula(`=cmd|' /C calc'!A0`),
		"commas between":           formula("=SUM(1;2)"),
		"names no sheet":           formula("=Other!A1"),
		"32767 characters at most": {"path": "a.xlsx", "rows": [][]string{{"A"}, {strings.Repeat("x", 40_000)}}},
	} {
		w.refuses("create", input, reason)
	}
	w.does("create", arguments{"path": "a.xlsx", "data": "costs.csv", "decimal": "comma", "totals": true}, "| Total | 1.500 |")
	w.write("spelt.csv", "Date,Region,Cost\n45700,Süd,1\n45701,su\u0308d ,2\n45702,Nord,n/a\n45703,Nord,4\n")
	w.does("create", arguments{"path": "a.svg", "data": "spelt.csv"}, "| Region | Cost |", "| Süd | 3 |", `such as "n/a"`)
	w.does("create", arguments{"path": "a.docx", "content": "| A | B |\n|-|-|\n| x | 10 |\n| y | 20 |\n| Total | 40 |"}, "given as 40, but its rows add up to 30")
	for reason, input := range map[string]arguments{
		"it is damaged":      {"path": "theirs.xlsx", "delete": "A1"},
		"that was made here": {"path": "theirs.pdf", "content": "x"},
		"with edit_file":     {"path": "costs.csv", "content": "x"},
		"say what to change": {"path": "a.docx"},
		"one change":         {"path": "a.docx", "delete": "1", "old_str": "x"},
		"from 1 to 1":        {"path": "a.docx", "delete": "7"},
		"was not found":      {"path": "a.docx", "old_str": "zebra"},
	} {
		w.refuses("revise", input, reason)
	}
	w.does("history", arguments{"path": "theirs.xlsx"}, "no revisions")
}

func TestAPDFIsRevisedFromItsSource(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.does("create", arguments{"path": "a.pdf", "content": "# Plan\n\nПривет in May.", "data": "sales.csv", "chart": "bar", "totals": true}, "1 page")
	testenv.Must(t, os.Remove(w.path("sales.csv")))
	testenv.Must(t, os.Rename(w.path("a.pdf"), w.path("b.pdf")))
	w.does("revise", arguments{"path": "b.pdf", "old_str": "May", "new_str": "June"}, "revision 2")
	w.does("revise", arguments{"path": "b.pdf", "content": strings.Repeat("A long paragraph. ", 400)}, " pages") // how many depends on the fonts that are installed
	w.does("revise", arguments{"path": "b.pdf", "old_str": "$4,648.75", "new_str": "$5,648.75"})
	w.does("inspect", arguments{"path": "b.pdf", "at": "3"}, "| Total | 745 | $18,249.50 |")
	w.does("inspect", arguments{"path": "b.pdf"}, "2. Привет in June.", "3. [bar chart of a table of 6 rows]")
}

func TestNoLetterIsDrawnAsABox(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var printed string
	w.Writer.Print = func(_ context.Context, page []byte) ([]byte, error) {
		printed = string(page)
		return nil, chrome.ErrNotInstalled
	}
	w.refuses("create", arguments{"path": "a.pdf", "content": "שלום <script>"}, "need a browser to set them, and Chrome, Chromium or Edge is not installed")
	w.has(printed, "שלום &lt;script&gt;")
	w.refuses("create", arguments{"path": "a.pdf", "content": "Unassigned: \u0378"}, "no font on this computer has \u0378 (U+0378)")
	hebrew := [][]string{{"שם", "N"}, {"א", "1"}}
	w.refuses("create", arguments{"path": "a.png", "rows": hebrew}, ".svg instead")
	w.does("create", arguments{"path": "a.svg", "rows": hebrew})
	w.does("create", arguments{"path": "a.png", "data": "sales.csv"})
	w.does("create", arguments{"path": "a.docx", "content": "![](a.png)"})

	w.Writer.Fonts = func() *fonts.System { return fonts.In(t.TempDir()) }
	w.refuses("create", arguments{"path": "a.pdf", "content": "Plain"}, "no font on this computer")
}

func TestDocumentsHavePreviews(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	preview := func(name string) protocol.Preview {
		made := w.does("create", arguments{"path": name, "content": "# Sales\n## Why\n- Up", "data": "sales.csv", "chart": "bar"}).Display.Artifact
		preview, err := Preview(t.Context(), w.Shelf.Path(protocol.Artifact(*made)), "")
		if err != nil || len(preview.Charts) != 1 {
			t.Fatalf("%s: %+v, %v", name, preview, err)
		}
		return preview
	}
	if book := preview("a.xlsx"); book.Rows[1][0] != "South" || !strings.Contains(book.Note, "Data") {
		t.Errorf("got %+v", book)
	}
	w.has(preview("a.docx").Text, "# Sales", "$4,648.75", "not [Picture")
	w.has(preview("a.pptx").Text, "# Sales\n\n---", "- Up")
}

func TestAsksForDocument(t *testing.T) {
	for message, want := range map[string]bool{
		"Make slides about tides": true, "Put this in a Word document": true, "export it as PDF": true, "I need a one-page summary": true,
		"Give me the total from this spreadsheet": false, "I need the sum in sales.xlsx": false, "What is a pivot chart?": false, "Write a word on the chart": false,
	} {
		if AsksForDocument(message) != want {
			t.Errorf("%q should be %v", message, want)
		}
	}
}

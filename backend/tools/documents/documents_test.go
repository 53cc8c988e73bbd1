package documents_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"osagent/backend/internal/tooltest"
	"osagent/backend/tools/documents"
	"osagent/internal/testenv"
)

func newWorld(t *testing.T, maxOutput int, samples ...string) *tooltest.World {
	w := tooltest.New(t)
	options := documents.Options{MaxOutput: maxOutput}
	w.Tools = append(documents.New(w.FS(), options), documents.NewQuery(w.FS(), options))
	for _, name := range samples {
		w.Write(name, testenv.Read(t, filepath.Join("../../internal/reader/testdata", name)))
	}
	return w
}

func TestDocumentsAreReadByPageSlideAndSheet(t *testing.T) {
	w := newWorld(t, 0, "report.pdf", "scan.pdf", "locked.pdf", "talk.pptx", "sales.xlsx")
	w.Call("read_document", `{"path":"report.pdf","limit":1}`).Says("[page 1]\n\n# Orchard report", `Use path="report.pdf" offset=2 for the next page`).Omits("Next year")
	w.Call("read_document", `{"path":"report.pdf","offset":3}`).Fails("there is no page 3", "has 2")
	w.Call("read_document", `{"path":"locked.pdf"}`).Fails("is encrypted")
	if scan := w.Call("read_document", `{"path":"scan.pdf"}`).Says("[page 1, scanned]"); len(scan.Images) != 1 {
		t.Errorf("a scanned page came with %d images", len(scan.Images))
	}
	if slide := w.Call("read_document", `{"path":"talk.pptx#slide=2"}`).Says("| Press | 4200 |").Omits("Plans"); slide.Effects.Reads[0] != w.Path("talk.pptx") {
		t.Errorf("it declared %q", slide.Effects.Reads)
	}
	w.Call("read_document", `{"path":"sales.xlsx","offset":8,"limit":1}`).Says("| Region | Day |", "| 2024-03-04 |", "#sheet=Work log", "query_table").Omits("Süd")
	w.Call("read_document", `{"path":"sales.xlsx#sheet=work log"}`).Says("26:15:00").Omits("North")
	w.Call("read_document", `{"path":"sales.xlsx#sheet=x"}`).Fails("its sheets are", "Work log")
}

func TestFollowingTheAdviceReadsEverything(t *testing.T) {
	next := regexp.MustCompile(`Use path=("[^"]+") offset=(\d+)`)
	for _, name := range []string{"report.pdf", "report.docx"} {
		w, text := newWorld(t, 200, name), ""
		for arguments := fmt.Sprintf(`{"path":%q}`, name); arguments != "" && len(text) < 10_000; {
			content := w.Call("read_document", arguments).Says().Content
			if text, arguments = text+content, ""; len(content) > 320 {
				t.Errorf("over the budget: %q", content)
			}
			if advice := next.FindStringSubmatch(content); advice != nil {
				arguments = fmt.Sprintf(`{"path":%s,"offset":%s}`, advice[1], advice[2])
			}
		}
		for _, part := range []string{"The harvest", "both good", "| Pears |", "Late plums", "Mill it"} {
			if strings.Count(text, part) != 1 {
				t.Errorf("%q is not there once:\n%s", part, text)
			}
		}
	}
}

func TestImagesAndHiddenFiles(t *testing.T) {
	w := newWorld(t, 0, "sales.csv")
	var data bytes.Buffer
	testenv.Must(t, png.Encode(&data, image.NewGray(image.Rect(0, 0, 3, 2))))
	w.Write("dot.png", data.String())
	if shown := w.Call("read_image", `{"path":"dot.png"}`).Says("[Image: dot.png]"); len(shown.Images) != 1 {
		t.Errorf("got %d images", len(shown.Images))
	}
	w.Call("read_image", `{"path":"sales.csv"}`).Fails("not an image")
	testenv.Write(t, filepath.Join(w.Home, ".ssh", "keys.csv"), "name,key\na,unseen\n")
	for _, tool := range []string{"read_document", "read_image", "query_table"} {
		w.Call(tool, `{"path":"~/.ssh/keys.csv"}`).Fails().Omits("unseen")
	}
}

func TestQueryTable(t *testing.T) {
	w := newWorld(t, 600, "sales.csv")
	w.Call("query_table", `{"path":"sales.csv"}`).Says(`"Crates" number`, `"Day" is ambiguous`)
	w.Call("query_table", `{"path":"sales.csv","sql":"SELECT sum(Amount) FROM data"}`).Says("| 1274.8 |", "Left out as totals of other rows: line 7")
	w.Call("query_table", `{"path":"sales.csv","sql":"SELECT max(Day) FROM data"}`).Fails("02/01/2024", "Do not guess")
	w.Call("query_table", `{"path":"sales.csv","sql":"SELECT max(Day) FROM data","dates":"mdy"}`).Says("| 2024-12-11 |")
	w.Call("query_table", `{"path":"sales.csv","sql":"SELECT 1 FROM data WHERE 0"}`).Says("No rows")
	w.Call("query_table", `{"path":"sales.csv","sql":"SELECT printf('%100d', a.Crates) || '.' || hex(zeroblob(60)) FROM data a, data b"}`).Says("Only the first")
}

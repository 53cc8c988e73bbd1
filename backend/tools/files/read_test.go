package files_test

import (
	"strings"
	"testing"

	"osagent/backend/internal/tooltest"
	"osagent/backend/tools/files"
	"osagent/internal/testenv"
)

func TestReadFileReadsDocumentsButLeavesTextEditable(t *testing.T) {
	w := tooltest.New(t)
	w.Tools = files.New(w.FS(), files.Options{MaxOutput: 400, MaxDocumentBytes: 20_000})
	for _, name := range []string{"report.docx", "talk.pptx"} {
		w.Write(name, testenv.Read(t, "../../internal/reader/testdata/"+name))
	}
	w.Call("read_file", `{"path":"report.docx"}`).Says("# Orchard report", "| Fruit | Remark |", "to continue")
	w.Call("read_file", `{"path":"talk.pptx"}`).Fails("too large", "documents.maxFileMB")

	w.Write("costs.csv", "item;cost\nTea;3,5\n")
	w.Call("read_file", `{"path":"costs.csv"}`).Says("item;cost\nTea;3,5\n", "query_table")

	script := "<script>\n" + strings.Repeat("run()\n", 100) + "</script>\n"
	w.Write("small.html", "<h1>Hello</h1>")
	w.Write("saved.html", script+"<h1>Hello</h1>"+strings.Repeat("<p>Some words.</p>", 50)+"<p>The end")
	w.Write("app.html", script)
	w.Call("read_file", `{"path":"small.html"}`).Says("<h1>Hello</h1>")
	w.Call("read_file", `{"path":"app.html"}`).Says("run()")
	w.Call("read_file", `{"path":"saved.html"}`).Says("# Hello", `path="saved.html#text" offset=`, "saved.html#source").Omits("run()")
	w.Call("read_file", `{"path":"saved.html#text","offset":100}`).Says("The end")
	w.Call("read_file", `{"path":"saved.html#source"}`).Says("<script>")
}

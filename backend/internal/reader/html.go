package reader

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"osagent/backend/internal/reader/markup"
	"osagent/backend/internal/textfile"
)

// maxTags bounds the memory of a page's tree.
const maxTags = 2_000_000

func readHTML(ctx context.Context, from source) (Document, error) {
	data, err := from.bytes()
	if err != nil {
		return Document{}, err
	}
	text, format := textfile.DecodeAny(data)
	if format.Encoding == textfile.Windows1252 || !utf8.ValidString(text) && !format.BOM { // the page may say better
		declared, _, _ := charset.DetermineEncoding(data, "")
		text, _ = declared.NewDecoder().String(string(data)) // damage becomes U+FFFD, not an error
	}
	if strings.Count(text, "<") > maxTags {
		return Document{}, from.fail(ErrOversized, "is too large to read: it has more than 2 million tags. Save the part that you need as a file of its own")
	}
	root, err := html.Parse(strings.NewReader(strings.ToValidUTF8(text, "\uFFFD")))
	if err != nil {
		return Document{}, err
	}
	if text, err = FromHTML(ctx, root); err != nil {
		return Document{}, err
	}
	var outline outline
	outline.add(Place{}, text)
	return Document{Sections: outline.sections}, nil
}

// FromHTML returns a page, or a part of one, as Markdown. It changes the tree.
func FromHTML(ctx context.Context, root *html.Node) (string, error) {
	title := tidyPage(root)
	convert := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)), strikethrough.NewStrikethroughPlugin()))
	tables := tableWriter{cells: maxTags}
	convert.Register.RendererFor("table", converter.TagTypeBlock, tables.write, converter.PriorityEarly)
	for _, name := range []string{"tr", "td", "th", "caption"} { // of a table that only lays the page out
		convert.Register.TagType(name, converter.TagTypeBlock, converter.PriorityEarly)
	}
	markdown, err := convert.ConvertNode(root, converter.WithContext(ctx))
	if err != nil || tables.cells < 0 || len(markdown) > markup.MaxBytes {
		return "", cmp.Or(err, markup.ErrTooLong)
	}
	if title != "" && !bytes.Contains(markdown, []byte(title)) {
		return "# " + title + "\n\n" + string(markdown), nil
	}
	return string(markdown), nil
}

// tidyPage takes out what a reader does not see, and the pictures, which are often whole files. It returns the title.
func tidyPage(root *html.Node) (title string) {
	for _, n := range slices.Collect(root.Descendants()) {
		_, hidden := dom.GetAttribute(n, "hidden")
		switch name := dom.NodeName(n); {
		case name == "title" && dom.NodeName(n.Parent) == "head":
			title = strings.Join(strings.Fields(dom.CollectText(n)), " ")
		case name == "img" && dom.GetAttributeOr(n, "alt", "") != "":
			dom.ReplaceNode(n, &html.Node{Type: html.TextNode, Data: "[Picture: " + dom.GetAttributeOr(n, "alt", "") + "]"})
		case name == "img" || name == "svg" || name == "template" || hidden:
			dom.RemoveNode(n)
		case name == "sup" && n.FirstChild != nil:
			n.InsertBefore(&html.Node{Type: html.TextNode, Data: "^"}, n.FirstChild)
		case name == "a" && !strings.HasPrefix(dom.GetAttributeOr(n, "href", ""), "http"):
			n.Data = "span"
		}
	}
	return title
}

// tableWriter stands in for the converter's own plugin, which drops a table that has a list in a cell, and does not bound spans.
type tableWriter struct{ cells int }

func (t *tableWriter) write(ctx converter.Context, w converter.Writer, table *html.Node) converter.RenderStatus {
	if dom.ContainsNode(table, func(n *html.Node) bool { return slices.Contains([]string{"table", "h1", "h2"}, dom.NodeName(n)) }) {
		return converter.RenderTryNext
	}
	rendered := func(n *html.Node) string {
		var text bytes.Buffer
		ctx.RenderChildNodes(ctx, &text, n)
		return strings.Join(strings.Fields(text.String()), " ")
	}
	var out markup.Text
	var rows [][]string
	var spans []int // how many more rows the cell above each column takes
	for n := range table.Descendants() {
		if dom.NodeName(n) == "caption" {
			out.Paragraph(rendered(n))
		}
		if dom.NodeName(n) != "tr" || t.cells < 0 {
			continue
		}
		var row []string
		fromAbove := func() {
			for len(row) < len(spans) && spans[len(row)] > 0 {
				spans[len(row)]--
				row = append(row, rows[len(rows)-1][len(row)])
			}
		}
		for _, cell := range dom.AllChildElements(n) {
			fromAbove()
			for text, left := rendered(cell), span(cell, "colspan"); left > 0 && len(row) < maxTags; text, left = "", left-1 {
				if len(spans) == len(row) {
					spans = append(spans, 0)
				}
				spans[len(row)], row = span(cell, "rowspan")-1, append(row, text)
			}
		}
		for fromAbove(); len(row) < len(spans); fromAbove() {
			row = append(row, "")
		}
		rows, t.cells = append(rows, row), t.cells-len(row)
	}
	if out.Table(rows); out.Err() != nil {
		t.cells = -1
	}
	_, _ = w.WriteString("\n\n" + out.String() + "\n\n") // it is a buffer
	return converter.RenderSuccess
}

func span(cell *html.Node, name string) int {
	count, _ := strconv.Atoi(dom.GetAttributeOr(cell, name, ""))
	return min(max(count, 1), 1000)
}

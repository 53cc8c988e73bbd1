// Package word makes and changes DOCX documents.
package word

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/ooxml"
)

const (
	space        = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
	drawingSpace = "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
	namespaces   = ` xmlns:w="` + space + `" xmlns:r="` + ooxml.Links + `"`
	// twips is how many of Word's units there are to a point.
	twips = 20
)

// File is a document that is being changed.
type File struct {
	*ooxml.Package
	ctx  context.Context
	main string
	body *ooxml.Node
	// titled means that "#" stands for its title, and "##" for its first level of headings.
	titled bool
	// drawings is the highest id of one, and lists has the numbering that each level's last item used.
	drawings int
	lists    [10]list
	styleIDs map[string]string
}

// New returns an empty document, set up for the one that will be put in it.
func New(ctx context.Context, d doc.Document) *File {
	const main, margin = "word/document.xml", 62 * twips
	p := ooxml.New(d.Title())
	p.Put(main, "wordprocessingml.document.main", ooxml.Header+`<w:document`+namespaces+`><w:body/></w:document>`)
	p.Link("", "officeDocument", main)
	p.AddTheme(main)
	p.Attach(main, "styles", "word/styles.xml", "wordprocessingml.styles", firstStyles(doc.EastAsian(d.Words())))
	p.Attach(main, "settings", "word/settings.xml", "wordprocessingml.settings", ooxml.Header+`<w:settings`+namespaces+
		`><w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>`)
	f := newFile(ctx, p)
	footer := p.Attach(main, "footer", "word/footer1.xml", "wordprocessingml.footer", ooxml.Header+`<w:ftr`+namespaces+`><w:p><w:pPr>`+f.styled("footer")+
		`</w:pPr><w:fldSimple w:instr=" PAGE "><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p></w:ftr>`)
	width, height := d.Page()
	f.body.Append(fmt.Sprintf(`<w:sectPr><w:footerReference w:type="default" r:id="%s"/><w:pgSz w:w="%.0f" w:h="%.0f" w:orient="%s"/>`+
		`<w:pgMar w:top="%d" w:right="%[5]d" w:bottom="%[5]d" w:left="%[5]d" w:header="600" w:footer="600" w:gutter="0"/><w:titlePg/></w:sectPr>`,
		footer, width*twips, height*twips, map[bool]string{true: "landscape", false: "portrait"}[width > height], margin))
	f.titled = d.Title() != ""
	return f
}

// Open reads one.
func Open(ctx context.Context, data []byte) (*File, error) {
	p, err := ooxml.Open(data, "document")
	if err != nil {
		return nil, err
	}
	f := newFile(ctx, p)
	if f.body == nil {
		return nil, errors.New("it has no body. Open it and save it again")
	}
	f.titled = slices.ContainsFunc(f.blocks(), func(block *ooxml.Node) bool { return f.styleName(block) == "title" })
	return f, p.Err()
}

func newFile(ctx context.Context, p *ooxml.Package) *File {
	f := &File{Package: p, ctx: ctx, main: p.Main(), body: p.Root(p.Main()).Child("body"), styleIDs: map[string]string{}}
	for _, style := range p.Root(p.Related(f.main, "styles")).Children("style") {
		f.styleIDs[strings.ToLower(style.Child("name").Attr("val"))] = style.Attr("styleId")
	}
	return f
}

// blocks returns the paragraphs, tables and content controls that show something.
func (f *File) blocks() []*ooxml.Node {
	return slices.DeleteFunc(f.body.Children("p", "tbl", "sdt"), func(block *ooxml.Node) bool {
		return block.Name == "p" && strings.TrimSpace(ooxml.TextOf(block)) == "" && len(block.All("drawing", "pict", "object", "oMath", "pBdr")) == 0
	})
}

func (f *File) styleName(paragraph *ooxml.Node) string {
	id := paragraph.Child("pPr", "pStyle").Attr("val")
	for name, has := range f.styleIDs {
		if has == id && id != "" {
			return name
		}
	}
	return ""
}

// Parts describes each block.
func (f *File) Parts() (parts []doc.Part) {
	for _, block := range f.blocks() {
		part, style := doc.Part{Text: ooxml.Paragraphs(block, " ")}, f.styleName(block)
		switch rows := block.Children("tr"); {
		case block.Name == "tbl":
			part = doc.Part{Kind: fmt.Sprintf("table of %d rows", len(rows))}
			for _, row := range rows {
				var cells []string
				for _, cell := range row.Children("tc") {
					cells = append(cells, ooxml.Paragraphs(cell, " "))
				}
				part.Text += "| " + strings.Join(cells, " | ") + " |\n"
			}
		case len(block.All("chart")) > 0:
			part = doc.Part{Kind: "chart", Text: block.All("chart")[0].Above("drawing").Child("inline", "docPr").Attr("descr")}
		case len(block.All("blip", "imagedata")) > 0:
			part.Kind = "picture"
		case style == "title":
			part.Level = 1
		case len(style) == len("heading 1") && strings.HasPrefix(style, "heading "):
			part.Level = min(int(style[len(style)-1]-'0'), 9) + map[bool]int{true: 1}[f.titled]
		case block.Child("pPr", "numPr") != nil || strings.HasPrefix(style, "list "):
			part.Kind = "item"
		case part.Text == "":
			part.Kind = "rule or drawing"
		}
		parts = append(parts, part)
	}
	return parts
}

// Replace changes text wherever it stands, and returns how often it was found.
func (f *File) Replace(change doc.Replacement) int {
	parts := []string{f.main}
	for _, link := range f.Links(f.main, "header", "footer", "footnotes", "endnotes", "chart") {
		parts = append(parts, link.Target)
	}
	return f.ReplaceIn(slices.Compact(slices.Sorted(slices.Values(parts))), change)
}

// Splice puts blocks in place of those from one index up to another. The text around them is not touched.
func (f *File) Splice(from, to int, d doc.Document) error {
	f.Declared(f.main, "w", space, "r", ooxml.Links, "wp", drawingSpace, "a", ooxml.Drawing)
	for _, drawing := range f.body.All("docPr") {
		f.drawings = max(f.drawings, drawing.Int("id"))
	}
	blocks, all := f.blocks(), f.body.Children()
	before := f.body.Child("sectPr")
	var like *ooxml.Node
	switch {
	case from < to:
		before, like = blocks[from], blocks[from]
	case from > 0:
		if like = blocks[from-1]; from < len(blocks) {
			before = all[slices.Index(all, like)+1]
		}
	case len(blocks) > 0:
		before = blocks[0]
	}
	markup, err := f.markup(d.Blocks, like, from < to && (to-from == 1 || f.styleName(like) == "title" && d.Title() != ""))
	if err != nil {
		return err
	}
	f.body.Insert(markup, before)
	if from < to {
		err = f.remove(all[slices.Index(all, blocks[from]) : slices.Index(all, blocks[to-1])+1])
	}
	f.separateTables()
	return cmp.Or(err, f.ctx.Err())
}

// remove keeps what the rest of the document depends on: the ends of sections, bookmarks and comments.
func (f *File) remove(nodes []*ooxml.Node) error {
	var removed strings.Builder
	open := 0
	for _, node := range nodes {
		if !slices.Contains([]string{"p", "tbl", "sdt"}, node.Name) {
			continue
		}
		for _, mark := range node.All("fldChar") {
			open += map[string]int{"begin": 1, "end": -1}[mark.Attr("fldCharType")]
		}
		for _, mark := range node.All("bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd", "permStart", "permEnd") {
			f.body.Insert(mark.String(), node)
		}
		if section := node.Child("pPr", "sectPr"); section != nil {
			f.body.Insert("<w:p><w:pPr>"+section.String()+"</w:pPr></w:p>", node)
		}
		removed.WriteString(node.String())
		node.Remove()
	}
	if open != 0 {
		return errors.New("that would cut a field, such as a table of contents, in two. Take all of it or none")
	}
	f.Unlink(f.main, removed.String())
	return nil
}

// separateTables gives each table a paragraph to follow it, or Word would join it to the next.
func (f *File) separateTables() {
	all := f.body.Children("p", "tbl", "sdt", "sectPr")
	for i, node := range all {
		if node.Name == "tbl" && i+1 < len(all) && all[i+1].Name == "tbl" || node.Name == "sectPr" && (i == 0 || all[i-1].Name == "tbl") {
			f.body.Insert(gap, all[min(i+1, len(all)-1)])
		}
	}
}

// gap is an empty paragraph of 8 points.
const gap = `<w:p><w:pPr><w:spacing w:before="0" w:after="0" w:line="160" w:lineRule="exact"/></w:pPr></w:p>`

// textWidth is that between the margins, in points.
func (f *File) textWidth() float64 {
	section := f.body.Child("sectPr")
	width := section.Child("pgSz").Int("w") - section.Child("pgMar").Int("left") - section.Child("pgMar").Int("right")
	if width /= max(section.Child("cols").Int("num"), 1); width < 72*twips {
		return 450
	}
	return float64(width) / twips
}

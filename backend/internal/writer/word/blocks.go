package word

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/ooxml"
	"osagent/backend/internal/writer/sheet"
)

// In points.
const tableSize, chartHeight, tallestPicture = 10, 220, 360

// markup writes blocks that follow or replace the one given, which may be nil.
func (f *File) markup(blocks []doc.Block, neighbour *ooxml.Node, replaces bool) (string, error) {
	var out strings.Builder
	for i, b := range blocks {
		if b.Kind != doc.Item && (b.Level == 0 || b.Kind == doc.Heading) {
			clear(f.lists[:])
		}
		switch b.Kind {
		case doc.Heading:
			name := fmt.Sprint("heading ", max(b.Level-map[bool]int{true: 1}[f.titled], 1))
			if f.titled && b.Level == 1 && (len(f.blocks()) == 0 || replaces && f.styleName(neighbour) == "title") && i == 0 {
				name = "Title"
			}
			out.WriteString(f.paragraph(f.styled(name), "", b.Text, ""))
		case doc.Item:
			if i == 0 {
				f.joinList(neighbour, b)
			}
			// Items are set close together only if they have one style, so that goes by the outermost list.
			id := f.numbering(b)
			style := f.styled(map[bool]string{true: "List Number", false: "List Bullet"}[f.lists[1].numbered])
			if neighbour.Child("pPr", "numPr", "numId").Int("val") == id {
				style = neighbour.Child("pPr", "pStyle").String()
			}
			out.WriteString(f.paragraph(fmt.Sprintf(`%s<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, style, b.Level-1, id), "", b.Text, ""))
		case doc.Quote:
			out.WriteString(f.paragraph(f.styled("Quote"), "", b.Text, ""))
		case doc.Code:
			out.WriteString(f.paragraph(f.styled("Code"), "", b.Text, ""))
		case doc.Rule:
			out.WriteString(`<w:p><w:pPr><w:pBdr>` + border("bottom", 6, 1, doc.Line) + `</w:pBdr><w:spacing w:line="120" w:lineRule="exact"/></w:pPr></w:p>`)
		case doc.Picture:
			out.WriteString(f.picture(b))
		case doc.Rows:
			if b.Chart != nil {
				chart, err := sheet.Embedded(f.ctx, b, 9)
				if err != nil {
					return "", err
				}
				out.WriteString(f.drawing("", f.textWidth(), chartHeight, b.Chart.Title, f.AddChart(f.main, chart)))
			}
			if b.ShowsTable() {
				if err := f.table(&out, b.Table); err != nil {
					return "", err
				}
			}
		default:
			out.WriteString(f.prose(b, neighbour, replaces && i == 0))
		}
	}
	return out.String(), nil
}

// prose looks like the paragraph that it takes the place of, or like the body text that it follows.
func (f *File) prose(b doc.Block, neighbour *ooxml.Node, replaces bool) string {
	if b.Level > 0 {
		return f.paragraph("", fmt.Sprintf(`<w:ind w:left="%d"/>`, listIndent*b.Level), b.Text, "")
	}
	name := f.styleName(neighbour)
	isBody := neighbour.Child("pPr", "numPr") == nil && neighbour.Child("r", "rPr", "b") == nil && (name == "" || name == "normal" || strings.HasPrefix(name, "body") || name == "text body")
	if neighbour == nil || neighbour.Name != "p" || ooxml.TextOf(neighbour) == "" || !replaces && !isBody {
		return f.paragraph("", "", b.Text, "")
	}
	var layout, font string
	for _, property := range neighbour.Child("pPr").Children() {
		if !slices.Contains([]string{"sectPr", "rPr", "pPrChange"}, property.Name) && (replaces || property.Name != "pageBreakBefore") {
			layout += property.String()
		}
	}
	for _, property := range neighbour.Child("r", "rPr").Children("rFonts", "sz", "szCs") {
		font += property.String()
	}
	return "<w:p><w:pPr>" + layout + "</w:pPr>" + f.runs(b.Text, font) + "</w:p>"
}

// paragraph takes its properties in two parts, since the schema puts the direction between them.
func (f *File) paragraph(early, late string, text doc.Text, font string) string {
	if doc.RightToLeft(text.String()) {
		early += "<w:bidi/>"
	}
	return "<w:p><w:pPr>" + early + late + "</w:pPr>" + f.runs(text, font) + "</w:p>"
}

// runs takes a font as a face, a size or both.
func (f *File) runs(text doc.Text, font string) string {
	face, sizes := font, ""
	if at := strings.Index(font, "<w:sz"); at >= 0 {
		face, sizes = font[:at], font[at:]
	}
	var out strings.Builder
	for _, span := range text {
		look := face + map[bool]string{true: bold}[span.Bold] + map[bool]string{true: italic}[span.Italic] + map[bool]string{true: "<w:strike/>"}[span.Struck] + sizes
		if span.Link != "" || span.Code {
			look = `<w:rStyle w:val="` + f.style(map[bool]string{true: "Hyperlink", false: "Inline Code"}[span.Link != ""]) + `"/>` + look
		}
		var runs string
		for _, part := range byDirection(span.Text) {
			const start = `<w:t xml:space="preserve">`
			content := strings.ReplaceAll(strings.ReplaceAll(ooxml.Escape(part), "\n", "</w:t><w:br/>"+start), "\t", "</w:t><w:tab/>"+start)
			runs += "<w:r><w:rPr>" + look + map[bool]string{true: "<w:rtl/>"}[doc.RightToLeft(part)] + "</w:rPr>" + start + content + "</w:t></w:r>"
		}
		if span.Link != "" {
			runs = `<w:hyperlink r:id="` + f.Hyperlink(f.main, span.Link) + `">` + runs + "</w:hyperlink>"
		}
		out.WriteString(runs)
	}
	return out.String()
}

// byDirection splits text where its letters change direction, since Word takes that from each run.
func byDirection(text string) (parts []string) {
	start, leftward := 0, doc.RightToLeft(text)
	for at, r := range text {
		if doc.IsRightToLeft(r) != leftward && (doc.IsRightToLeft(r) || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z') {
			end := start + len(strings.TrimRight(text[start:at], map[bool]string{false: " .,;:!?"}[leftward]))
			parts, start, leftward = append(parts, text[start:end]), end, !leftward
		}
	}
	return append(parts, text[start:])
}

func (f *File) drawing(layout string, width, height float64, description, graphic string) string {
	f.drawings++
	return fmt.Sprintf(`<w:p><w:pPr>%s<w:spacing w:line="240" w:lineRule="auto"/><w:jc w:val="center"/></w:pPr><w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent cx="%d" cy="%d"/>`+
		`<wp:docPr id="%d" name="Figure %[4]d" descr="%s"/>%s</wp:inline></w:drawing></w:r></w:p>`, layout, ooxml.EMU(width), ooxml.EMU(height), f.drawings, ooxml.Escape(description), graphic)
}

func (f *File) picture(b doc.Block) string {
	const pictureSpace = "http://schemas.openxmlformats.org/drawingml/2006/picture"
	width, height := b.Image.Fit(f.textWidth(), tallestPicture)
	graphic := `<a:graphic><a:graphicData uri="` + pictureSpace + `"><pic:pic xmlns:pic="` + pictureSpace + `"><pic:nvPicPr><pic:cNvPr id="0" name="Picture"/><pic:cNvPicPr/></pic:nvPicPr>` +
		ooxml.PictureBody("pic", f.AddImage(f.main, b.Image), 0, 0, width, height) + `</pic:pic></a:graphicData></a:graphic>`
	if len(b.Text) == 0 {
		return f.drawing("", width, height, "", graphic)
	}
	return f.drawing("<w:keepNext/>", width, height, b.Text.String(), graphic) + f.paragraph(f.styled("caption"), "", b.Text, "")
}

// table shades its cells itself too, for the viewers that ignore a table's style.
func (f *File) table(out *strings.Builder, t *doc.Table) error {
	const mostColumns = 63
	if len(t.Columns) > mostColumns {
		return fmt.Errorf("a table in a DOCX has %d columns at most. Make an XLSX, or choose some with sql", mostColumns)
	}
	widths, fitted := t.Fit(f.textWidth(), tableSize)
	font := map[bool]string{true: size(fitted)}[fitted != tableSize]
	fmt.Fprintf(out, `<w:tbl><w:tblPr><w:tblStyle w:val="%s"/>%s<w:tblW w:w="%.0f" w:type="dxa"/><w:tblLayout w:type="fixed"/><w:tblLook w:val="%s"/></w:tblPr><w:tblGrid>`,
		f.style(tableStyle), map[bool]string{true: "<w:bidiVisual/>"}[t.RightToLeft()], f.textWidth()*twips, map[bool]string{true: "0660", false: "0620"}[t.Total])
	for _, width := range widths {
		fmt.Fprintf(out, `<w:gridCol w:w="%.0f"/>`, width*twips)
	}
	out.WriteString("</w:tblGrid>")
	shown := t.Shown()
	for i, row := range shown {
		style, fill, header, isTotal := "Table Text", "", "", t.Total && i == len(shown)-1
		if i == 0 {
			style, fill, header = "Table Heading", shade(doc.Accent), "<w:tblHeader/>"
		} else if isTotal {
			fill = shade(doc.Tint)
		}
		out.WriteString("<w:tr><w:trPr><w:cantSplit/>" + header + "</w:trPr>")
		for j, text := range row {
			if isTotal {
				text = text.Bolded()
			}
			fmt.Fprintf(out, `<w:tc><w:tcPr><w:tcW w:w="%.0f" w:type="dxa"/>%s</w:tcPr><w:p><w:pPr>%s%s<w:jc w:val="%s"/></w:pPr>%s</w:p></w:tc>`,
				widths[j]*twips, fill, f.styled(style), map[bool]string{true: "<w:bidi/>"}[t.RightToLeft()], cmp.Or(t.Columns[j].Align, "left"), f.runs(text, font))
		}
		out.WriteString("</w:tr>")
	}
	out.WriteString("</w:tbl>" + gap)
	return nil
}

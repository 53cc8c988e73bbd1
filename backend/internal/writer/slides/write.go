package slides

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/ooxml"
	"osagent/backend/internal/writer/sheet"
)

// page is a slide that is being written.
type page struct {
	*Deck
	canvas
	part string
}

// write adds a slide's part, and returns its name.
func (d *Deck) write(s slide) (string, error) {
	const inherit = `<a:bodyPr><a:normAutofit/></a:bodyPr>`
	p := &page{Deck: d, part: d.FreeName("slides/slide%d.xml")}
	d.Link(p.part, "slideLayout", s.part)
	if len(s.heading) > 0 {
		size := s.title.size
		for size > 14 && linesOf(s.heading.String(), s.title.width, size*1.05)*size*lineHeight > s.title.height {
			size -= 2
		}
		p.text(s.title.placeholder, box{}, inherit, "", p.paragraph("", "", s.heading, map[bool]float64{true: size}[size != s.title.size]))
	}
	if len(s.text) > 0 {
		p.text(s.body.placeholder, map[bool]box{true: s.body.box}[s.moved], inherit, "", p.paragraphs(s.text, s.body.size, s.scale))
	}
	switch b := s.figure; {
	case b == nil:
	case b.Image != nil:
		p.picture(*b, s.room)
	case b.Chart != nil:
		chart, err := sheet.Embedded(d.ctx, *b, 14)
		if err != nil {
			return "", err
		}
		p.graphic("Chart", b.Chart.Title, s.room, d.AddChart(p.part, chart))
	default:
		p.table(b.Table, s.grid, s.room)
	}
	if s.number.placeholder != "" {
		p.text(s.number.placeholder, box{}, `<a:bodyPr/>`, "", slideNumber)
	}
	d.Put(p.part, "presentationml.slide", ooxml.Header+`<p:sld`+namespaces+`>`+p.content("", "")+sameColours+`</p:sld>`)
	if len(s.notes) > 0 {
		var notes string
		for _, b := range s.notes {
			notes += p.paragraph("", "", b.Text, 0)
		}
		d.addNotes(p.part, notes)
	}
	return p.part, nil
}

// paragraphs gives sizes only where they differ from the layout's.
func (p *page) paragraphs(blocks []doc.Block, size, scale float64) string {
	var out strings.Builder
	var starts [10]int
	for _, b := range blocks {
		level := map[bool]int{true: b.Level}[b.Kind != doc.Heading]
		attributes, bullet, text := fmt.Sprintf(` marL="%d" indent="0"`, ooxml.EMU(float64(level*bulletIndent))), "<a:buNone/>", b.Text
		switch clear(starts[level+1:]); b.Kind {
		case doc.Item:
			if attributes, bullet = fmt.Sprintf(` lvl="%d"`, level-1), ""; !b.Numbered {
				starts[level] = 0
				break
			}
			starts[level] = cmp.Or(starts[level], min(max(b.Number, 1), 32767))
			attributes += fmt.Sprintf(` marL="%d" indent="%d"`, ooxml.EMU(float64((level-1)*bulletIndent)+size*1.5), -ooxml.EMU(size*1.5))
			bullet = fmt.Sprintf(`<a:buFont typeface="+mn-lt"/><a:buAutoNum type="arabicPeriod" startAt="%d"/>`, starts[level])
		case doc.Heading:
			text = text.Bolded()
		case doc.Quote, doc.Code:
			text = append(doc.Text(nil), text...)
			for i := range text {
				text[i].Italic, text[i].Code = b.Kind == doc.Quote, text[i].Code || b.Kind == doc.Code
			}
		}
		out.WriteString(p.paragraph(attributes, bullet, text, map[bool]float64{true: size * scale * sizeOf(b)}[scale < 1 || b.Kind == doc.Code]))
	}
	return out.String()
}

// paragraph inherits the size of its type if that is 0.
func (p *page) paragraph(attributes, bullet string, text doc.Text, size float64) string {
	return p.coloured(attributes, bullet, text, size, "")
}

func (p *page) coloured(attributes, bullet string, text doc.Text, size float64, fill string) string {
	var common string
	if doc.RightToLeft(text.String()) {
		if attributes += ` rtl="1"`; !strings.Contains(attributes, "algn") {
			attributes += ` algn="r"`
		}
	}
	if language := doc.EastAsian(text.String()); language != "" {
		common = ` lang="` + language + `"`
	}
	if size > 0 {
		common += fmt.Sprintf(` sz="%d"`, int(size*2)*50)
	}
	face := map[bool]string{true: `<a:latin typeface="+mn-lt"/>`}[fill != ""] // a table without a style has no font
	var out strings.Builder
	for _, span := range text {
		look := common + map[bool]string{true: ` b="1"`}[span.Bold] + map[bool]string{true: ` i="1"`}[span.Italic] + map[bool]string{true: ` strike="sngStrike"`}[span.Struck] +
			">" + fill + map[bool]string{true: `<a:latin typeface="Courier New"/>`, false: face}[span.Code]
		if span.Link != "" {
			look += `<a:hlinkClick r:id="` + p.Hyperlink(p.part, span.Link) + `"/>`
		}
		for i, line := range strings.Split(span.Text, "\n") {
			if i > 0 {
				out.WriteString("<a:br><a:rPr" + common + "/></a:br>")
			}
			if line != "" {
				out.WriteString("<a:r><a:rPr" + look + "</a:rPr><a:t>" + ooxml.Escape(line) + "</a:t></a:r>")
			}
		}
	}
	return "<a:p><a:pPr" + attributes + ">" + bullet + "</a:pPr>" + out.String() + "<a:endParaRPr" + common + "/></a:p>"
}

func (p *page) picture(b doc.Block, room box) {
	caption := map[bool]float64{true: 30}[len(b.Text) > 0]
	width, height := b.Image.Fit(room.width, max(room.height-caption, 10))
	x, y := room.x+(room.width-width)/2, room.y+(room.height-caption-height)/2
	fmt.Fprintf(&p.markup, `<p:pic><p:nvPicPr>%s<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>%s</p:pic>`,
		p.name("Picture", b.Text.String()), ooxml.PictureBody("p", p.AddImage(p.part, b.Image), x, y, width, height))
	if caption > 0 {
		p.text("", box{room.x, y + height + 2, room.width, caption}, `<a:bodyPr wrap="square"/>`, "", p.paragraph(` algn="ctr"`, "", b.Text, 14))
	}
}

func (p *page) graphic(name, description string, at box, graphic string) {
	fmt.Fprintf(&p.markup, `<p:graphicFrame><p:nvGraphicFramePr>%s<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>%s%s</p:graphicFrame>`, p.name(name, description), at.frame("p:xfrm"), graphic)
}

func (p *page) table(t *doc.Table, g grid, room box) {
	const edges = `<a:lnL w="0"><a:noFill/></a:lnL><a:lnR w="0"><a:noFill/></a:lnR><a:lnT w="9525">` + faint + `</a:lnT><a:lnB w="9525">` + faint + `</a:lnB>`
	var out strings.Builder
	out.WriteString(`<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl><a:tblPr firstRow="1"/><a:tblGrid>`)
	order := slices.All[[]float64]
	if t.RightToLeft() { // not every viewer turns a table around by itself
		order = slices.Backward
	}
	for _, width := range order(g.widths) {
		fmt.Fprintf(&out, `<a:gridCol w="%d"/>`, ooxml.EMU(width))
	}
	out.WriteString("</a:tblGrid>")
	room.height = 0
	for i, row := range g.rows {
		ink, fill, stressed := ooxml.Fill("tx1"), "<a:noFill/>", i == 0 || g.total && i == len(g.rows)-1
		if i == 0 {
			ink, fill = ooxml.Fill("bg1"), ooxml.Fill("tx2")
		} else if stressed {
			fill = ooxml.Fill("bg2")
		}
		fmt.Fprintf(&out, `<a:tr h="%d">`, ooxml.EMU(g.heights[i]))
		for j := range order(g.widths) {
			text := row[j]
			if stressed {
				text = text.Bolded()
			}
			align := map[bool]string{true: "r", false: "l"}[t.Columns[j].Align == "right" != t.RightToLeft()]
			if t.Columns[j].Align == "center" {
				align = "ctr"
			}
			fmt.Fprintf(&out, `<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>%s</a:txBody><a:tcPr marT="%d" marB="%[2]d" anchor="ctr">%s%s</a:tcPr></a:tc>`,
				p.coloured(` algn="`+align+`"`, "", text, g.size, ink), ooxml.EMU(cellMargin), edges, fill)
		}
		out.WriteString("</a:tr>")
		room.height += g.heights[i]
	}
	p.graphic("Table", "", room, out.String()+"</a:tbl></a:graphicData></a:graphic>")
}

const faint = `<a:solidFill><a:srgbClr val="` + doc.Line + `"/></a:solidFill>`

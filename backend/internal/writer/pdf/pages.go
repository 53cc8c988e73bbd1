package pdf

import (
	"bytes"
	"context"
	"fmt"

	"codeberg.org/go-pdf/fpdf"

	"osagent/backend/internal/writer/chart"
	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/fonts"
)

type pages struct {
	*fpdf.Fpdf
	set     *fonts.Setting
	faces   map[*fonts.Face]string
	letters map[letter]measured
	// width and bottom are those of the text's area, and y is how far down it is filled.
	width, bottom, y float64
	// outline is the level of the last bookmark.
	outline int
}

func typeset(ctx context.Context, d doc.Document, set *fonts.Setting) ([]byte, error) {
	width, height := d.Page()
	p := &pages{
		Fpdf: fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width, Ht: height}}),
		set:  set, faces: map[*fonts.Face]string{}, letters: map[letter]measured{}, width: width - 2*margin, bottom: height - margin, y: margin, outline: -1,
	}
	title := d.Title()
	p.SetAutoPageBreak(false, 0)
	p.SetTitle(title, true)
	p.SetFooterFuncLpi(func(last bool) {
		if !last || p.PageNo() > 1 {
			p.putAt(fmt.Sprint(p.PageNo()), look{size: 9, colour: doc.Muted}, width/2, height-margin/2, 0.5)
		}
	})
	p.AddPage()
	for i, block := range d.Blocks {
		var next doc.Block
		if i+1 < len(d.Blocks) {
			next = d.Blocks[i+1]
		}
		if p.block(block, next, title != ""); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	var out bytes.Buffer
	err := p.Output(&out)
	return out.Bytes(), err
}

// need turns the page unless so much is left of it, and reports whether it did.
func (p *pages) need(height float64) bool {
	if p.y+height <= p.bottom || p.y == margin {
		return false
	}
	p.AddPage()
	p.y = margin
	return true
}

func (p *pages) block(b, next doc.Block, titled bool) {
	body, left := look{size: bodySize}, float64(indent*b.Level)
	switch b.Kind {
	case doc.Heading:
		p.heading(b, next, levelOf(b, titled))
		return
	case doc.Item:
		mark := [...]string{"–", "•"}[b.Level%2]
		if b.Numbered {
			mark = fmt.Sprint(b.Number, ".")
		}
		p.flow(b.Text, body, left, func(first bool) {
			if first {
				p.putAt(mark, look{size: bodySize, colour: doc.Accent}, margin+left-6, p.y+bodySize*(leading/2+0.3), 1)
			}
		})
		if next.Kind == doc.Item && (next.Level != b.Level || next.Numbered == b.Numbered) {
			p.y -= 5
		}
	case doc.Quote:
		p.flow(b.Text, look{bodySize, doc.Muted, fonts.Style{Italic: true}}, left+12, func(bool) { p.fill(margin+left, p.y, 2.5, bodySize*leading+0.2, doc.Line) })
	case doc.Code:
		const size = 8.5
		p.y += 4
		p.flow(b.Text, look{size, doc.Ink, fonts.Style{Mono: true}}, 8, func(first bool) {
			above := map[bool]float64{true: 4}[first]
			p.fill(margin, p.y-above, p.width, size*leading+4+above, doc.Tint)
		})
		p.y += 6
	case doc.Rule:
		p.fill(margin, p.y+3, p.width, 0.75, doc.Line)
		p.y += 6
	case doc.Picture:
		p.picture(b)
	case doc.Rows:
		if b.Chart != nil {
			p.chart(chart.Of(b).Draw(p.width, chartHeight))
		}
		if b.ShowsTable() {
			p.table(b.Table)
		}
	default:
		p.flow(b.Text, body, left, func(bool) {})
	}
	p.y += 7
}

// flow sets text from page to page, with no line alone on one. It calls behind before it draws each line.
func (p *pages) flow(text doc.Text, l look, left float64, behind func(first bool)) {
	lines := p.wrap(text, l, p.width-left)
	for i, line := range lines {
		together := 1
		if i == 0 || i == len(lines)-2 {
			together = min(2, len(lines))
		}
		p.need(l.size * leading * float64(together))
		behind(i == 0)
		p.put(line, l, margin+left, p.y)
		p.y += l.size * leading
	}
}

func (p *pages) heading(b, next doc.Block, level int) {
	size, following := headingSize(level), bodySize*leading*4
	if next.Chart != nil {
		following = chartHeight
	} else if next.Image != nil {
		_, following = next.Image.Fit(p.width, p.bottom/2)
	}
	if p.y > margin {
		p.y += size * 0.5
	}
	p.need(size*leading + following + 20)
	p.flow(b.Text, look{size, doc.Accent, fonts.Style{Bold: true}}, 0, func(first bool) {
		if first && level > 0 {
			p.outline = min(level-1, p.outline+1)
			p.Bookmark(b.Text.String(), p.outline, p.y)
		}
	})
	if p.y += 3; level == 0 {
		p.fill(margin, p.y, p.width, 1.2, doc.Accent)
		p.y += 12
	}
}

func (p *pages) picture(b doc.Block) {
	width, height := b.Image.Fit(p.width, p.bottom/2)
	name, options := fmt.Sprintf("%p", b.Image), fpdf.ImageOptions{ImageType: map[bool]string{true: "JPG", false: "PNG"}[b.Image.JPEG]}
	caption := look{9, doc.Muted, fonts.Style{Italic: true}}
	p.need(height + 2*caption.size)
	p.RegisterImageOptionsReader(name, options, bytes.NewReader(b.Image.Data))
	p.ImageOptions(name, margin+(p.width-width)/2, p.y, width, height, false, options, 0, "")
	p.y += height + 3
	for _, line := range p.wrap(b.Text, caption, p.width) {
		p.need(caption.size * leading)
		p.put(line, caption, margin+(p.width-line.width)/2, p.y)
		p.y += caption.size * leading
	}
}

func (p *pages) chart(drawing chart.Drawing) {
	p.need(drawing.Height)
	for _, shape := range drawing.Shapes {
		points := make([]fpdf.PointType, len(shape.Points))
		for i, point := range shape.Points {
			points[i] = fpdf.PointType{X: margin + point.X, Y: p.y + point.Y}
		}
		p.SetFillColor(rgb(shape.Colour))
		p.Polygon(points, "F")
	}
	for _, label := range drawing.Labels {
		p.putAt(label.Text, look{label.Size, label.Colour, fonts.Style{Bold: label.Bold}}, margin+label.X, p.y+label.Y, label.Anchor)
	}
	p.y += drawing.Height + 4
}

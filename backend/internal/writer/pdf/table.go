package pdf

import (
	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/fonts"
)

const sidePadding, topPadding = 5, 3

// row is a table's, broken into lines.
type row struct {
	cells [][]line
	lines int
	look
	fill string
}

func (r row) height(lines int) float64 { return float64(lines)*r.size*leading + 2*topPadding }

// table repeats the header on each page, and splits a row only if it would take half of one.
func (p *pages) table(t *doc.Table) {
	widths, size := t.Fit(p.width, tableSize)
	var header row
	shown := t.Shown()
	for i, texts := range shown {
		r := row{look: look{size: size}}
		if i == 0 {
			r.look, r.fill = look{size, doc.White, fonts.Style{Bold: true}}, doc.Accent
		} else if t.Total && i == len(shown)-1 {
			r.Bold, r.fill = true, doc.Tint
		}
		for j, text := range texts {
			r.cells = append(r.cells, p.wrap(text, r.look, widths[j]-2*sidePadding))
			r.lines = max(r.lines, len(r.cells[j]))
		}
		if i == 0 {
			header = r
			p.y += 2
			p.need(r.height(r.lines) + 2*r.height(2))
		}
		for from := 0; from < r.lines; {
			wanted := r.height(r.lines - from)
			if from == 0 && wanted > p.bottom/2 {
				wanted = r.height(3)
			}
			if p.need(wanted) && i > 0 && header.height(header.lines) < p.bottom/4 {
				p.row(header, 0, header.lines, t.Columns, widths)
			}
			to := min(r.lines, from+max(int((p.bottom-p.y-2*topPadding+0.01)/(size*leading)), 1))
			p.row(r, from, to, t.Columns, widths)
			from = to
		}
	}
	p.y += 5
}

func (p *pages) row(r row, from, to int, columns []doc.Column, widths []float64) {
	x, height := float64(margin), r.height(to-from)
	if r.fill != "" {
		p.fill(x, p.y, p.width, height, r.fill)
	}
	for i, lines := range r.cells {
		share := map[string]float64{"center": 0.5, "right": 1}[columns[i].Align]
		for j := from; j < min(to, len(lines)); j++ {
			p.put(lines[j], r.look, x+sidePadding+(widths[i]-2*sidePadding-lines[j].width)*share, p.y+topPadding+float64(j-from)*r.size*leading)
		}
		x += widths[i]
	}
	p.y += height
	p.fill(margin, p.y-0.5, p.width, 0.5, doc.Line)
}

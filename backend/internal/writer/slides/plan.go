package slides

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"osagent/backend/internal/writer/doc"
)

// slide is what goes on one, and where.
type slide struct {
	layout
	heading     doc.Text
	text, notes []doc.Block
	// body is where the text goes, and scale how much smaller than the layout's it is set.
	body  slot
	moved bool
	scale float64
	// figure is a picture, a chart or a table, and room where it goes.
	figure *doc.Block
	room   box
	grid   grid
}

// topic is a heading with what stands under it, which may take several slides.
type topic struct {
	heading              doc.Block
	text, figures, notes []doc.Block
}

const (
	// leastScale is how far text shrinks before it goes on to another slide.
	leastScale = 0.75
	// characterWidth and lineHeight are shares of the size of type.
	characterWidth, lineHeight = 0.5, 1.2
)

// topics starts one at each rule, and at each heading of the levels that the text uses for slides.
func topics(blocks []doc.Block) (all []topic) {
	count := map[int]int{}
	for _, b := range blocks {
		if b.Kind == doc.Heading {
			count[b.Level]++
		}
	}
	deepest := 2
	if count[2] == 0 && count[1] <= 1 || count[2] == 1 && count[3] > 2 {
		deepest = 3
	}
	all = []topic{{}}
	for _, b := range blocks {
		t := &all[len(all)-1]
		first, rest, _ := strings.Cut(b.Text.String(), ":")
		switch {
		case b.Kind == doc.Rule:
			all = append(all, topic{})
		case b.Kind == doc.Heading && b.Level <= deepest:
			all = append(all, topic{heading: b})
		case b.Kind == doc.Paragraph && slices.Contains([]string{"notes", "speaker notes"}, strings.ToLower(first)) && strings.TrimSpace(rest) != "":
			t.notes = append(t.notes, doc.Block{Text: doc.Plain(strings.TrimSpace(rest))})
		case b.Chart != nil && b.ShowsTable():
			t.figures = append(t.figures, b, doc.Block{Kind: doc.Rows, Table: b.Table})
		case b.Table != nil || b.Image != nil:
			t.figures = append(t.figures, b)
		default:
			t.text = append(t.text, b)
		}
	}
	return slices.DeleteFunc(all, func(t topic) bool { return len(t.heading.Text)+len(t.text)+len(t.figures) == 0 })
}

// plan shares blocks out among slides. The first may be a title slide, if it opens the deck.
func plan(blocks []doc.Block, layouts map[string]layout, opens bool) (slides []slide) {
	all := topics(blocks)
	for i, t := range all {
		start, cover := len(slides), ""
		brief := len(t.text) <= 2 && !slices.ContainsFunc(t.text, func(b doc.Block) bool { return b.Kind != doc.Paragraph || doc.Width(b.Text.String()) > 140 })
		if t.heading.Level == 1 && i == 0 && opens && (brief || len(all) > 1 && all[1].heading.Level > 1) {
			cover = titleLayout
		} else if t.heading.Level == 1 && len(t.figures)+len(t.text) == 0 {
			cover = sectionLayout
		}
		if l := layouts[cover]; cover != "" && brief && len(l.bodies) > 0 {
			slides, t.text = append(slides, slide{layout: l, text: t.text, body: l.bodies[0], scale: 1}), nil
		} else if cover != "" {
			slides = append(slides, slide{layout: l})
		}
		slides = append(slides, t.pages(layouts, len(slides) > start)...)
		for j := range slides[start:] {
			slides[start+j].heading = t.heading.Text
		}
		slides[start].notes = t.notes
	}
	return slides
}

// pages puts a little text beside or above the first figure, and much text on slides of its own.
func (t topic) pages(layouts map[string]layout, covered bool) (slides []slide) {
	const gap = 14
	content := layouts[contentLayout]
	whole, first := content.bodies[0], slide{layout: layouts[titleOnlyLayout]}
	first.room = whole.box
	if len(t.figures) > 0 && len(t.text) > 0 {
		shared := slide{layout: content, text: t.text, body: whole, moved: true, room: whole.box}
		if oneLine := heightOf(t.text, whole, 1) < whole.size*2; oneLine || t.figures[0].Kind == doc.Rows && t.figures[0].Chart == nil {
			shared.body.height = min(heightOf(t.text, whole, 0.85)+gap, whole.height*0.4)
			shared.room.y, shared.room.height = whole.y+shared.body.height, whole.height-shared.body.height
		} else if two := layouts[twoLayout]; two.part != "" {
			shared.layout, shared.body, shared.room, shared.moved = two, two.bodies[0], two.bodies[1].box, false
		} else {
			shared.body.width = whole.width * 0.4
			shared.room.x, shared.room.width = whole.x+shared.body.width+gap, whole.width-shared.body.width-gap
		}
		if shared.scale = scaleFor(t.text, shared.body); shared.scale >= leastScale {
			first, t.text = shared, nil
		}
	}
	for _, text := range fill(t.text, whole) {
		slides = append(slides, slide{layout: content, text: text, body: whole, scale: scaleFor(text, whole)})
	}
	for _, figure := range t.figures {
		for rest := &figure; rest != nil; first = (slide{layout: layouts[titleOnlyLayout], room: whole.box}) {
			if first.figure, rest = rest, nil; figure.Table != nil && figure.Chart == nil {
				first.grid, rest = layOut(first.figure.Table, figure.Table, first.room)
			}
			slides = append(slides, first)
		}
	}
	if len(slides) == 0 && !covered {
		return []slide{{layout: layouts[titleOnlyLayout]}}
	}
	return slides
}

func linesOf(text string, width, size float64) (count float64) {
	for line := range strings.SplitSeq(text, "\n") {
		count += max(math.Ceil(float64(doc.Width(line))*size*characterWidth/max(width, size)), 1)
	}
	return count
}

// sizeOf returns a block's share of the body's size of type.
func sizeOf(b doc.Block) float64 {
	if b.Kind == doc.Code {
		return 0.65
	} else if b.Kind != doc.Heading && b.Level > 1 {
		return 0.84
	}
	return 1
}

func heightOf(blocks []doc.Block, in slot, scale float64) (height float64) {
	for _, b := range blocks {
		size, width := in.size*scale*sizeOf(b), in.width-float64(b.Level*bulletIndent)
		if b.Kind == doc.Code {
			width *= 0.8
		}
		height += (linesOf(b.Text.String(), width, size)*lineHeight + 0.55) * size
	}
	return height
}

// scaleFor returns the largest at which text fits.
func scaleFor(blocks []doc.Block, in slot) float64 {
	percent := 100.0
	for percent > 25 && heightOf(blocks, in, percent/100) > in.height {
		percent -= 5
	}
	return percent / 100
}

// fill shares text out evenly among as few slides as will hold it.
func fill(blocks []doc.Block, in slot) (pages [][]doc.Block) {
	var pieces []doc.Block
	for _, b := range blocks {
		pieces = append(pieces, split(b, in)...)
	}
	total := heightOf(pieces, in, leastScale)
	share, used := total/math.Ceil(total/in.height), 0.0
	for i, b := range pieces {
		height := heightOf(pieces[i:i+1], in, leastScale)
		if i == 0 || used+height > in.height || used >= share && b.Level <= 1 {
			pages, used = append(pages, nil), 0
		}
		pages[len(pages)-1], used = append(pages[len(pages)-1], b), used+height
	}
	return pages
}

// split halves a block that no slide would hold, between lines or else between words.
func split(b doc.Block, in slot) []doc.Block {
	whole := b.Text.String()
	if heightOf([]doc.Block{b}, in, leastScale) <= in.height || len(whole) < 80 {
		return []doc.Block{b}
	}
	half := len(strings.ToValidUTF8(whole[:len(whole)/2], ""))
	cut := cmp.Or(strings.LastIndex(whole[:half], "\n")+1, strings.LastIndex(whole[:half], ". ")+1, strings.LastIndex(whole[:half], " ")+1, half)
	first, second := b, b
	if first.Text, second.Text = nil, nil; b.Kind == doc.Item {
		second.Kind = doc.Paragraph
	}
	for _, span := range b.Text {
		head, tail := span, span
		at := min(max(cut, 0), len(span.Text))
		head.Text, tail.Text, cut = strings.TrimSuffix(span.Text[:at], map[bool]string{true: "\n"}[at == cut]), span.Text[at:], cut-len(span.Text)
		first.Text, second.Text = append(first.Text, head), append(second.Text, tail)
	}
	return append(split(first, in), split(second, in)...)
}

// grid is the rows of a table that go on one slide, the header first.
type grid struct {
	rows            [][]doc.Text
	widths, heights []float64
	size            float64
	total           bool
}

const cellMargin = 5

// layOut takes as many rows as fit, and returns the rest as another block. The columns are measured on the whole table.
func layOut(t, whole *doc.Table, room box) (g grid, rest *doc.Block) {
	g.widths, g.size = whole.Fit(room.width, map[bool]float64{true: 18, false: 14}[len(whole.Rows) <= 7])
	used := 0.0
	for i, row := range t.Shown() {
		lines := 1.0
		for j, text := range row {
			lines = max(lines, linesOf(text.String(), g.widths[j]-3*cellMargin, g.size))
		}
		height := lines*g.size*lineHeight + 2*cellMargin
		if used += height; used > room.height && i > 1 {
			remaining := *t
			remaining.Rows = t.Rows[i-1:]
			return g, &doc.Block{Kind: doc.Rows, Table: &remaining}
		}
		g.rows, g.heights = append(g.rows, row), append(g.heights, height)
	}
	g.total = t.Total
	return g, nil
}

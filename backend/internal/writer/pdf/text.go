package pdf

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/fonts"
)

// look is how a block's text is set.
type look struct {
	size   float64
	colour string
	fonts.Style
}

// piece is text in one font.
type piece struct {
	doc.Span
	face  *fonts.Face
	width float64
}

type line struct {
	pieces []piece
	width  float64
}

func (l *line) add(p piece) {
	if l.width += p.width; len(l.pieces) > 0 {
		last := &l.pieces[len(l.pieces)-1]
		if last.face == p.face && last.Link == p.Link && last.Struck == p.Struck && last.Code == p.Code && last.Bold == p.Bold {
			last.Text, last.width = last.Text+p.Text, last.width+p.width
			return
		}
	}
	l.pieces = append(l.pieces, p)
}

type letter struct {
	rune
	fonts.Style
}

// measured is a letter's font, and its width at a size of 1.
type measured struct {
	face  *fonts.Face
	width float64
}

func (p *pages) measure(l letter) measured {
	m, known := p.letters[l]
	if !known {
		if m.face = p.set.Face(l.rune, l.Style); m.face == nil {
			p.SetError(fmt.Errorf("no font has %s", fonts.Quote([]rune{l.rune})))
			return m
		}
		p.use(m.face, 1000)
		m.width = p.GetStringWidth(string(l.rune)) / 1000
		p.letters[l] = m
	}
	return m
}

func (p *pages) use(face *fonts.Face, size float64) {
	if p.faces[face] == "" {
		p.faces[face] = fmt.Sprint("f", len(p.faces))
		p.AddUTF8FontFromBytes(p.faces[face], "", face.Data)
	}
	p.SetFont(p.faces[face], "", size)
}

// wrap breaks text into lines where Unicode allows, and within a word only if that is too long for one.
func (p *pages) wrap(text doc.Text, l look, width float64) []line {
	var letters []piece
	var whole strings.Builder
	for _, span := range text {
		style, printable := fonts.Style{Bold: l.Bold || span.Bold, Italic: l.Italic || span.Italic, Mono: l.Mono || span.Code}, fonts.Printable(span.Text)
		whole.WriteString(printable)
		for _, r := range printable {
			var m measured
			if span.Text = string(r); r != '\n' {
				m = p.measure(letter{r, style})
			}
			letters = append(letters, piece{span, m.face, m.width * sizeOf(span, l)})
		}
	}
	lines := []line{{}}
	for rest, state := whole.String(), -1; rest != ""; {
		var word string
		word, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		needed := 0.0
		for _, c := range letters[:len([]rune(strings.TrimRight(word, " \n")))] {
			needed += c.width
		}
		if used := lines[len(lines)-1].width; used > 0 && used+needed > width {
			lines = append(lines, line{})
		}
		for _, r := range word {
			last := &lines[len(lines)-1]
			if r == '\n' || r != ' ' && last.width > 0 && last.width+letters[0].width > width+0.01 {
				lines = append(lines, line{})
			}
			if r != '\n' {
				lines[len(lines)-1].add(letters[0])
			}
			letters = letters[1:]
		}
	}
	return lines
}

// sizeOf is smaller for code, whose font looks larger.
func sizeOf(span doc.Span, l look) float64 {
	if span.Code {
		return l.size * 0.85
	}
	return l.size
}

func rgb(colour string) (r, g, b int) {
	value, _ := strconv.ParseUint(colour, 16, 32)
	return int(value >> 16), int(value >> 8 & 0xff), int(value & 0xff)
}

func (p *pages) fill(x, y, width, height float64, colour string) {
	p.SetFillColor(rgb(colour))
	p.Rect(x, y, width, height, "F")
}

// put draws a line whose top is at y.
func (p *pages) put(text line, l look, x, y float64) {
	baseline := y + l.size*(leading/2+0.3)
	for _, piece := range text.pieces {
		colour := cmp.Or(l.colour, doc.Ink)
		if piece.face == nil {
			continue
		}
		if piece.Code {
			p.fill(x, y+1, piece.width, l.size*leading-2, doc.Tint)
		}
		if piece.Link != "" {
			colour = doc.Linked
			p.fill(x, baseline+1.2, piece.width, 0.4, colour)
			p.LinkString(x, y, piece.width, l.size*leading, piece.Link)
		}
		if piece.Struck {
			p.fill(x, baseline-l.size*0.3, piece.width, 0.6, colour)
		}
		p.use(piece.face, sizeOf(piece.Span, l))
		p.SetTextColor(rgb(colour))
		if (l.Bold || piece.Bold) && !piece.face.Bold { // an outline thickens a font that has no bold
			p.SetDrawColor(rgb(colour))
			p.SetLineWidth(l.size / 30)
			p.SetTextRenderingMode(2)
			p.Text(x, baseline, piece.Text)
			p.SetTextRenderingMode(0)
		} else {
			p.Text(x, baseline, piece.Text)
		}
		x += piece.width
	}
}

// putAt draws one line of plain text, placed by its baseline and by a share of its width.
func (p *pages) putAt(text string, l look, x, baseline, anchor float64) {
	whole := p.wrap(doc.Plain(text), l, 1e9)[0]
	p.put(whole, l, x-whole.width*anchor, baseline-l.size*(leading/2+0.3))
}

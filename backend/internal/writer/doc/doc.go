// Package doc is a document before it has a format: what the model wrote, with its rows filled in.
// The source of a PDF or a chart is stored in this form, so the JSON names are a promise.
package doc

import (
	"slices"
	"strings"
	"unicode"
)

// Document is a run of blocks.
type Document struct {
	Blocks []Block `json:"blocks"`
	// Letter asks for US Letter paper in place of A4.
	Letter bool `json:"letter,omitempty"`
}

// Kind is what a block is.
type Kind string

// The kinds of block.
const (
	Heading   Kind = "heading"
	Paragraph Kind = "paragraph"
	Item      Kind = "item"
	Quote     Kind = "quote"
	Code      Kind = "code"
	Rule      Kind = "rule"
	Rows      Kind = "rows"
	Picture   Kind = "picture"
)

// Block is one part of a document.
type Block struct {
	Kind Kind `json:"kind"`
	// Level is a heading's, from 1, or how many lists an item or a paragraph stands in.
	Level int `json:"level,omitempty"`
	// Number is an item's if it is Numbered.
	Numbered bool `json:"numbered,omitempty"`
	Number   int  `json:"number,omitempty"`
	// Text is a picture's caption too.
	Text  Text   `json:"text,omitempty"`
	Table *Table `json:"table,omitempty"`
	// Chart, if set, draws Table.
	Chart *Chart `json:"chart,omitempty"`
	Image *Image `json:"image,omitempty"`
}

// ShowsTable is false for a chart that stands alone.
func (b Block) ShowsTable() bool { return b.Table != nil && (b.Chart == nil || !b.Chart.Alone) }

// Image is a PNG or a JPEG.
type Image struct {
	Data   []byte `json:"data"`
	JPEG   bool   `json:"jpeg,omitempty"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// Fit returns the size in points at which it fits a box, and is no coarser than a screen.
func (i Image) Fit(width, height float64) (w, h float64) {
	w, h = float64(i.Width), float64(i.Height)
	scale := min(width/w, height/h, 0.75)
	return w * scale, h * scale
}

// Span is text of one look.
type Span struct {
	Text   string `json:"text"`
	Bold   bool   `json:"bold,omitempty"`
	Italic bool   `json:"italic,omitempty"`
	Struck bool   `json:"struck,omitempty"`
	Code   bool   `json:"code,omitempty"`
	Link   string `json:"link,omitempty"`
}

// Text may hold line breaks.
type Text []Span

// Plain returns text of no particular look.
func Plain(text string) Text {
	if text == "" {
		return nil
	}
	return Text{{Text: text}}
}

func (t Text) String() string {
	var all strings.Builder
	for _, span := range t {
		all.WriteString(span.Text)
	}
	return all.String()
}

// Bolded returns a copy in bold.
func (t Text) Bolded() Text {
	t = slices.Clone(t)
	for i := range t {
		t[i].Bold = true
	}
	return t
}

// RightToLeft goes by the first letter.
func RightToLeft(text string) bool {
	for _, r := range text {
		if unicode.IsLetter(r) {
			return IsRightToLeft(r)
		}
	}
	return false
}

// IsRightToLeft reports whether a character belongs to Hebrew, Arabic or a script like them.
func IsRightToLeft(r rune) bool {
	return r >= 0x590 && r <= 0x8ff || r >= 0xfb1d && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc
}

// EastAsian returns the language that text is in, which decides the shapes of Han characters, or "".
func EastAsian(text string) (language string) {
	for _, r := range text {
		switch {
		case r < 0x1100:
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			return "ja-JP"
		case unicode.Is(unicode.Hangul, r):
			return "ko-KR"
		case unicode.Is(unicode.Han, r):
			language = "zh-CN"
		}
	}
	return language
}

// Title returns the first block's text, if that is the only heading of the first level.
func (d Document) Title() string {
	isFirst := func(b Block) bool { return b.Kind == Heading && b.Level == 1 }
	if len(d.Blocks) == 0 || !isFirst(d.Blocks[0]) || slices.ContainsFunc(d.Blocks[1:], isFirst) {
		return ""
	}
	return d.Blocks[0].Text.String()
}

// Page returns the paper's size in points, on its side if a table needs that.
func (d Document) Page() (width, height float64) {
	const mostUpright = 110 // characters
	if width, height = 595.3, 841.9; d.Letter {
		width, height = 612, 792
	}
	if slices.ContainsFunc(d.Blocks, func(b Block) bool { return b.ShowsTable() && b.Table.leastWidth() > mostUpright }) {
		return height, width
	}
	return width, height
}

// Words returns all the text that is shown.
func (d Document) Words() string {
	var all strings.Builder
	for _, b := range d.Blocks {
		all.WriteString(b.Text.String() + "\n")
		if b.Chart != nil {
			all.WriteString(b.Chart.Title + "\n")
		}
		if b.Table != nil {
			for _, row := range b.Table.Shown() {
				for _, cell := range row {
					all.WriteString(cell.String() + "\n")
				}
			}
		}
	}
	return all.String()
}

// The colours of every format, as RRGGBB.
const (
	Ink    = "1F2933"
	Muted  = "5A6675"
	Accent = "1F4E79"
	Line   = "D3DAE3"
	Tint   = "F1F5FA"
	White  = "FFFFFF"
	Linked = "1D5FB8"
)

// Colour returns that of a chart's series or slice.
func Colour(i int) string {
	const palette = "2F6DB5 E08A1E 2E9C7A C4473D 7A5BB5 5FB0D9 8C6D4F D873A8 9AA832 566573 1B3F6B F2C14E "
	const width = len("RRGGBB ")
	return palette[i*width%len(palette):][:width-1]
}

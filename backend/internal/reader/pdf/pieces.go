package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// box is in points, with the text running to the right and y growing downwards.
type box struct{ left, right, top, bottom float64 }

func (b box) height() float64 { return b.bottom - b.top }

func (b box) union(other box) box {
	return box{min(b.left, other.left), max(b.right, other.right), min(b.top, other.top), max(b.bottom, other.bottom)}
}

// gap is the horizontal distance, which is negative if one is over the other.
func (b box) gap(other box) float64 { return max(b.left, other.left) - min(b.right, other.right) }

// level reports whether two boxes share a line.
func (b box) level(other box) bool {
	return min(b.bottom, other.bottom)-max(b.top, other.top) > min(b.height(), other.height())*0.4
}

// piece is a run of words on one line, with no wide gap in it.
type piece struct {
	box
	text string
	size float64
	bold bool
}

func (p piece) points() int { return int(math.Round(p.size * 2)) }

// softHyphen is how PDFium marks a word that is broken at the end of a line.
const softHyphen = '\x02'

type textPage struct {
	*File
	handle references.FPDF_TEXTPAGE
	// turns is how many quarter turns the page's text is drawn at.
	turns int
}

// pieces returns a page's text in the order in which it is drawn, which is nearly always that of reading.
func (f *File) pieces(page requests.Page) (pieces []piece) {
	t := textPage{File: f, handle: must(f.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})).TextPage}
	characters := t.characters()
	t.turns = t.direction(characters)
	lastEnd, pieceStart := 0, 0
	finish := func() {
		if len(pieces) > 0 {
			last := &pieces[len(pieces)-1]
			last.text = clean(characters[pieceStart:lastEnd])
			last.size, last.bold = t.font(pieceStart)
			endSize, endBold := t.font(lastEnd - 1)
			last.size, last.bold = max(last.size, endSize), last.bold && endBold
		}
	}
	for start := 0; start < len(characters); start++ {
		if unicode.IsSpace(characters[start]) {
			continue
		}
		end := start + 1
		for end < len(characters) && !unicode.IsSpace(characters[end]) && characters[end-1] != softHyphen {
			end++
		}
		first, last := t.box(start), t.box(end-1)
		word := first.union(last)
		for i := end - 1; i > start && last.height() < first.height()*0.8 && last.bottom < first.bottom-first.height()*0.2 && unicode.IsDigit(characters[i]); i-- {
			if characters[i] <= '9' && t.box(i).height() < first.height()*0.8 { // else 10² would read as 102
				characters[i] = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")[characters[i]-'0']
			}
		}
		if len(pieces) > 0 && t.continues(pieces[len(pieces)-1].box, word, start, characters[pieceStart:lastEnd]) {
			pieces[len(pieces)-1].box = pieces[len(pieces)-1].union(word)
		} else {
			finish()
			pieces, pieceStart = append(pieces, piece{box: word}), start
		}
		start, lastEnd = end-1, end
	}
	finish()
	must(f.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: t.handle}))
	return slices.DeleteFunc(pieces, func(p piece) bool { return p.text == "" })
}

// characters has one for each of the engine's indexes. A call for all is far quicker, but leaves some out.
func (t textPage) characters() []rune {
	count := max(must(t.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: t.handle})).Count, 0)
	if count == 0 {
		return nil
	}
	text := must(t.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: t.handle, Count: count})).Text
	characters := []rune(strings.ReplaceAll(strings.TrimRight(text, "\x00"), "\ufffe", string(softHyphen)))
	if len(characters) != count {
		characters = make([]rune, count)
		for i := range characters {
			characters[i] = rune(must(t.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: t.handle, Index: i})).Unicode)
		}
	}
	return characters
}

func (t textPage) direction(characters []rune) int {
	var votes [4]int
	for i := 0; i < len(characters); i += len(characters)/9 + 1 {
		if angle, err := t.engine.FPDFText_GetCharAngle(&requests.FPDFText_GetCharAngle{TextPage: t.handle, Index: i}); err == nil && !unicode.IsSpace(characters[i]) {
			votes[int(math.Round(float64(angle.CharAngle)/(math.Pi/2)))&3]++
		}
	}
	return slices.Index(votes[:], slices.Max(votes[:]))
}

func (t textPage) box(index int) box {
	r := must(t.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: t.handle, Index: index})).Rect
	b := box{float64(r.Left), float64(r.Right), -float64(r.Top), -float64(r.Bottom)}
	for range t.turns {
		b = box{b.top, b.bottom, -b.right, -b.left}
	}
	return b
}

func (t textPage) font(index int) (size float64, bold bool) {
	size = must(t.engine.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: t.handle, Index: index})).FontSize
	if drawn, err := t.engine.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: t.handle, Index: index}); err == nil {
		size *= math.Hypot(float64(drawn.Matrix.C), float64(drawn.Matrix.D))
	}
	if font, err := t.engine.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: t.handle, Index: index}); err == nil {
		name := strings.ToLower(font.FontName)
		bold = strings.Contains(name, "bold") || strings.Contains(name, "black") || strings.Contains(name, "cmbx")
	}
	return math.Abs(size), bold
}

// continues tells a space between words from the gap between two cells. A space that is
// in the file may be stretched, but one that the engine put in for a gap may be a narrow border.
func (t textPage) continues(line, word box, start int, before []rune) bool {
	gap, em := line.gap(word), min(line.height(), word.height())
	switch {
	case !line.level(word) || gap > 2.5*em:
		return false
	case gap < 0.35*em || len(before) < 8 && isListMark(clean(before)):
		return true
	case gap < em && t.isTypewritten(start):
		first := t.box(start)
		return gap < (first.right-first.left)*1.5
	case !t.isGenerated(start - 1):
		return gap < 0.8*em || len(before) > 20 && gap < 1.5*em
	}
	if space := slices.Index(before, ' '); space >= 0 && t.isGenerated(start-1-len(before)+space) { // a file that has no spaces of its own
		return gap < 0.8*em
	}
	return gap < 0.4*em
}

func (t textPage) isTypewritten(index int) bool {
	font, err := t.engine.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: t.handle, Index: index})
	return err == nil && slices.ContainsFunc([]string{"Mono", "MonL", "Courier", "Consol", "CMTT"}, func(name string) bool { return strings.Contains(font.FontName, name) })
}

func (t textPage) isGenerated(index int) bool {
	answer, err := t.engine.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: t.handle, Index: index})
	return err == nil && answer.IsGenerated
}

func clean(characters []rune) string {
	var units []uint16
	for _, r := range characters {
		switch {
		case r >= 0xf000 && r <= 0xf0ff && len(units) == 0: // a symbol font's bullet
			units = append(units, '•')
		case r == softHyphen || !unicode.IsControl(r) || unicode.IsSpace(r):
			if utf16.IsSurrogate(r) {
				units = append(units, uint16(r))
			} else {
				units = utf16.AppendRune(units, r)
			}
		}
	}
	return strings.Join(strings.Fields(string(utf16.Decode(units))), " ")
}

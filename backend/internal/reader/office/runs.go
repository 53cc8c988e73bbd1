package office

import (
	"slices"
	"strconv"
	"strings"
)

// look is the formatting that changes what text means.
type look struct{ struck, raised, lowered bool }

// line joins runs. Those that look alike are marked as one, since programs split them anywhere.
type line struct {
	text, pending strings.Builder
	look          look
}

func (l *line) add(text string, as look) {
	if text != "" && as != l.look {
		l.flush()
		l.look = as
	}
	l.pending.WriteString(text)
}

func (l *line) plain(text string) { l.add(text, look{}) }

func (l *line) String() string {
	l.flush()
	return l.text.String()
}

// raisedByCustom reads the same on the line.
var raisedByCustom = strings.Fields("st nd rd th er re e ème o a º ª ° ® ™ © tm * ** † ‡")

func (l *line) flush() {
	const longestExponent = 20
	text, before := l.pending.String(), l.text.String()
	l.pending.Reset()
	core := strings.TrimSpace(text)
	afterDigit := before != "" && strings.ContainsAny(before[len(before)-1:], "0123456789")
	switch isNumber := strings.Trim(core, "-−+0123456789") == ""; {
	case core == "" || len(core) > longestExponent || strings.HasPrefix(core, "[^"):
	case l.look.raised && isNumber:
		text = strings.Replace(text, core, "^"+core, 1)
	case l.look.raised && !slices.Contains(raisedByCustom, strings.ToLower(core)):
		text = strings.Replace(text, core, "^("+core+")", 1)
	case l.look.lowered && isNumber && afterDigit: // H2O is clear as it is
		text = "_" + text
	}
	if l.look.struck {
		text = marked("~~", text, "~~")
	}
	l.text.WriteString(text)
}

// The Symbol font's characters from 0x20 and from 0xA0.
const (
	symbolLow  = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
	symbolHigh = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)

// pictureFonts has the boxes, ticks, arrows and bullets of the fonts that hold no letters.
var pictureFonts = map[string]map[rune]rune{
	"wingdings": {
		0x28: '☎', 0x2a: '✉', 0x43: '👍', 0x44: '👎', 0x4a: '☺', 0x4b: '😐', 0x4c: '☹', 0x6c: '●', 0x6d: '❍', 0x6e: '■', 0x6f: '☐', 0x70: '☐', 0x71: '☐', 0x72: '☐',
		0x75: '◆', 0x76: '❖', 0x78: '☒', 0x9f: '•', 0xa1: '○', 0xa4: '◉', 0xa7: '▪', 0xa8: '☐', 0xab: '★', 0xd8: '➢', 0xdf: '←', 0xe0: '→', 0xe1: '↑', 0xe2: '↓',
		0xe7: '←', 0xe8: '→', 0xe9: '↑', 0xea: '↓', 0xef: '⇦', 0xf0: '⇨', 0xf1: '⇧', 0xf2: '⇩', 0xf3: '⬄', 0xfb: '✗', 0xfc: '✓', 0xfd: '☒', 0xfe: '☑',
	},
	"wingdings 2": {0x4f: '✗', 0x50: '✓', 0x51: '☒', 0x52: '☑', 0x53: '☒', 0x54: '☒', 0xa3: '☐'},
	"wingdings 3": {},
	"webdings":    {0x61: '✓', 0x63: '☐', 0x72: '✗'},
}

// privateStart is where Office puts the 256 characters of a symbol font.
const privateStart = 0xf000

func isSymbolFont(font string) bool {
	return strings.EqualFold(font, "symbol") || pictureFonts[strings.ToLower(font)] != nil
}

// symbol returns what a character shows in a font, or else says that one stands there.
func symbol(font string, code rune) string {
	private := code&^0xff == privateStart
	if private {
		code -= privateStart
	}
	isSymbol := strings.EqualFold(font, "symbol")
	switch shown, known := pictureFonts[strings.ToLower(font)][code]; {
	case known:
		return string(shown)
	case isSymbol && code > ' ' && code < 0x7f:
		return string([]rune(symbolLow)[code-' '])
	case isSymbol && code >= 0xa0 && code < 0xff:
		return string([]rune(symbolHigh)[code-0xa0])
	case code > 0xff || code == ' ' || code == '\t' || code == '\n' || !private && code > ' ' && !isSymbolFont(font):
		return string(code)
	}
	return "[symbol]"
}

// inFont reads text that is set in a font, with another for its private characters.
func inFont(text, font, privateFont string) string {
	all := isSymbolFont(font)
	if !all && !isSymbolFont(privateFont) {
		return text
	}
	var shown strings.Builder
	for _, r := range text {
		switch {
		case r&^0xff == privateStart && isSymbolFont(privateFont):
			shown.WriteString(symbol(privateFont, r))
		case all:
			shown.WriteString(symbol(font, r))
		default:
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// symbolElement reads Word's own element for one.
func symbolElement(n *node) string {
	code, _ := strconv.ParseUint(n.attr("char"), 16, 21)
	return symbol(n.attr("font"), rune(code))
}

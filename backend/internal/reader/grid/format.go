package grid

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Format is what a spreadsheet's format code says about a number's meaning. How it
// is dressed, with thousands marks or the month first, is left out.
type Format struct {
	kind     formatKind
	from1904 bool
	// Unit is a currency or other text beside the number, or "%".
	Unit      string
	unitFirst bool
	// decimals is -1 for as many as it takes, and digits the least before the point.
	decimals, digits int
}

type formatKind int

const (
	plainNumber formatKind = iota
	date
	dateAndTime
	timeOfDay
	duration
)

// ParseFormat reads a code such as `#,##0.00 [$€-407]` or `d-mmm-yy`.
func ParseFormat(code string, from1904 bool) *Format {
	f := &Format{from1904: from1904, decimals: -1}
	var pattern []rune
	label := func(text string) {
		if text = strings.Trim(text, " \u00a0()-+"); text != "" && len(f.Unit) < 32 {
			f.Unit, f.unitFirst = f.Unit+text[:min(len(text), 64)], len(pattern) == 0
		}
	}
	for rest := []rune(code[:min(len(code), 255)]); len(rest) > 0 && rest[0] != ';'; rest = rest[1:] {
		switch c := rest[0]; {
		case c == '"' || c == '[':
			inner, _, _ := strings.Cut(string(rest[1:]), map[rune]string{'"': `"`, '[': "]"}[c])
			rest = rest[min(len([]rune(inner))+1, len(rest)-1):]
			if currency, _, _ := strings.Cut(inner, "-"); c == '"' {
				label(inner)
			} else if strings.HasPrefix(inner, "$") {
				label(currency[1:])
			} else if inner != "" && strings.Trim(strings.ToLower(inner), "hms") == "" {
				f.kind = duration
			}
		case (c == '\\' || c == '_' || c == '*') && len(rest) > 1:
			if rest = rest[1:]; c == '\\' {
				label(string(rest[0]))
			}
		case unicode.Is(unicode.Sc, c):
			label(string(c))
		default:
			pattern = append(pattern, unicode.ToLower(c))
		}
	}
	f.classify(strings.NewReplacer("general", "", "am/pm", "", "a/p", "").Replace(string(pattern)))
	return f
}

func (f *Format) classify(pattern string) {
	hasTime := strings.ContainsAny(pattern, "hs")
	switch hasDate := strings.ContainsAny(pattern, "yd") || strings.Contains(pattern, "m") && !hasTime; {
	case f.kind == duration:
	case hasDate && hasTime:
		f.kind = dateAndTime
	case hasDate:
		f.kind = date
	case hasTime:
		f.kind = timeOfDay
	case strings.HasSuffix(strings.TrimSpace(pattern), ","): // shown in thousands, so that its unit is not the value's
		f.Unit = ""
	case strings.ContainsAny(pattern, "0#") && !strings.ContainsAny(pattern, "e/"):
		whole, fraction, _ := strings.Cut(pattern, ".")
		f.digits = strings.Count(whole, "0")
		if !strings.ContainsAny(fraction, "#?") {
			f.decimals = strings.Count(fraction, "0")
		}
		if f.Unit == "%" { // only text, which does not multiply
			f.Unit = "percent"
		}
		if strings.Contains(pattern, "%") {
			f.Unit, f.unitFirst = "%", false
		}
	}
}

// Cell returns the cell that holds a stored number in this format.
func (f *Format) Cell(stored string) Cell {
	const day, lastDay = 24 * 60 * 60, 2958466 // the end of 9999
	value, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	switch {
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return Cell{Text: stored}
	case f.kind == plainNumber:
		return Cell{Text: Plain(value), Format: f}
	case math.Abs(value) >= lastDay || value < 0 && (f.kind == date || f.kind == dateAndTime) && value < -693593:
		return Cell{Text: Plain(value)}
	}
	seconds := int64(math.Round(value * day))
	if f.kind == duration || f.kind == timeOfDay {
		sign := ""
		if seconds < 0 {
			sign, seconds = "-", -seconds
		} else if f.kind == timeOfDay && value >= 366 { // a moment, of which only the time is shown
			seconds %= day
		}
		return Cell{Text: fmt.Sprintf("%s%02d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60)}
	}
	start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if f.from1904 {
		start = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if value >= 1 && value < 60 { // Excel counts a 29 February 1900
		seconds += day
	}
	layout := time.DateOnly
	if f.kind == dateAndTime {
		layout = time.DateTime
	}
	return Cell{Text: time.Unix(start.Unix()+seconds, 0).UTC().Format(layout), Format: f}
}

// Plain writes a number to the 15 digits that spreadsheets keep, so that 0.1 + 0.2 is 0.3.
func Plain(value float64) string {
	if value != math.Trunc(value) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	}
	if size := math.Abs(value); size >= 1e21 || size < 1e-9 && size != 0 {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strconv.FormatFloat(value+0, 'f', -1, 64)
}

// IsNumber reports whether a cell is a spreadsheet's own number.
func (c Cell) IsNumber() bool { return c.Format != nil && c.Format.kind == plainNumber }

// IsPadded reports whether a cell is shown with leading zeros, as a postcode may be.
func (c Cell) IsPadded() bool {
	return c.IsNumber() && c.Format.digits > max(len(c.Text), 2) && c.Format.decimals == 0
}

// Shown is the cell with its format's rounding and unit.
func (c Cell) Shown() string {
	f := c.Format
	if !c.IsNumber() || f.decimals < 0 && f.Unit == "" {
		return c.Text
	}
	value, _ := strconv.ParseFloat(c.Text, 64)
	if f.Unit == "%" {
		value *= 100
	}
	text := Plain(math.Abs(value))
	if f.decimals >= 0 && math.Abs(value) < 1e15 {
		scale := math.Pow10(min(f.decimals, 15))
		scaled, _ := strconv.ParseFloat(Plain(math.Abs(value)*scale), 64)
		text = strconv.FormatFloat(math.Round(scaled)/scale, 'f', f.decimals, 64) // a half goes up, as on the screen
		whole, _, _ := strings.Cut(text, ".")
		text = strings.Repeat("0", max(f.digits-len(whole), 0)) + text
	}
	if value < 0 {
		text = "-" + text
	}
	switch {
	case f.Unit == "" || f.Unit == "%":
		return text + f.Unit
	case f.unitFirst && len([]rune(f.Unit)) == 1:
		return f.Unit + text
	case f.unitFirst:
		return f.Unit + " " + text
	}
	return text + " " + f.Unit
}

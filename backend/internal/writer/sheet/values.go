package sheet

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"osagent/backend/internal/reader/grid"
	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/formula"
	"osagent/backend/internal/writer/ooxml"
)

const (
	date, dateAndTime = "yyyy-mm-dd", "yyyy-mm-dd hh:mm"
	maxCellText       = 32767
)

func (b *Book) from1904() bool {
	flag := b.root.Child("workbookPr").Attr("date1904")
	return flag == "1" || flag == "true"
}

// serial returns a date as a spreadsheet counts it, with its format. It has none before the count's start.
func (b *Book) serial(text string) (days float64, code string) {
	start, first := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC), 61.0 // Excel counts a 29 February 1900
	if b.from1904() {
		start, first = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC), 0
	}
	layout, code := time.DateOnly, date
	if len(text) > len(layout) {
		layout, code = time.DateTime, dateAndTime
	}
	moment, err := time.Parse(layout, text)
	if days = (float64(moment.Unix()-start.Unix()) + float64(moment.Nanosecond())/1e9) / (24 * 60 * 60); err != nil || days < first {
		return 0, ""
	}
	if moment.Second() != 0 {
		code += ":ss"
	}
	return days, code
}

// content is a cell as it is saved.
type content struct {
	kind, inner string
	// code is the number format that it calls for.
	code string
}

func (b *Book) contentOf(c doc.Cell, column doc.Column) (content, error) {
	switch {
	case c.Formula != "":
		saved := content{inner: "<f>" + ooxml.Escape(c.Formula) + "</f>"}
		if c.IsNumber {
			saved.code = column.FormatOf(c).Code()
		}
		return saved, nil
	case c.IsNumber:
		return content{inner: "<v>" + grid.Plain(c.Number) + "</v>", code: column.FormatOf(c).Code()}, nil
	case c.Text == "":
		return content{}, nil
	case len(c.Text) > maxCellText && len(utf16.Encode([]rune(c.Text))) > maxCellText:
		return content{}, fmt.Errorf("a cell holds %d characters at most, and %.30q… is longer. Shorten it", maxCellText, c.Text)
	case c.Date != "":
		if days, code := b.serial(c.Date); code != "" {
			return content{inner: "<v>" + grid.Plain(days) + "</v>", code: code}, nil
		}
	}
	return content{kind: "s", inner: "<v>" + strconv.Itoa(b.share(c.Text)) + "</v>"}, nil
}

// needsQuote reports whether a spreadsheet would take text for a formula or a number, if it were typed in.
func needsQuote(text string) bool {
	return text != "" && (strings.ContainsAny(text[:1], "=+-@") || strings.Trim(text, "0123456789") == "")
}

// cache saves a formula's result beside it, or takes the old one away if the new is not known.
func (c *cell) cache(value formula.Value, known bool) {
	c.Child("v").Remove()
	if c.SetAttr("t", ""); !known {
		return
	}
	text := grid.Plain(value.Number)
	if value.Kind == formula.Text {
		text = value.Text
	}
	c.SetAttr("t", map[formula.Kind]string{formula.Text: "str", formula.Truth: "b"}[value.Kind])
	c.Insert(fmt.Sprintf("<%sv>%s</%[1]sv>", c.Prefix(), ooxml.Escape(text)), c.Child("extLst"))
}

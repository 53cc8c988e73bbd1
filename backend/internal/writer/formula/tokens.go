// Package formula reads a spreadsheet's formulas, moves their references, and works out the common ones.
package formula

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// The size of a sheet.
const (
	MaxRows    = 1 << 20
	MaxColumns = 1 << 14
)

// Cell counts from 1.
type Cell struct{ Row, Column int }

// Letters names a column.
func Letters(column int) (letters string) {
	for ; column > 0; column = (column - 1) / 26 {
		letters = string(rune('A'+(column-1)%26)) + letters
	}
	return letters
}

func (c Cell) String() string { return Letters(c.Column) + strconv.Itoa(c.Row) }

// Range is a block of cells. Its Sheet is empty if the reference names none.
type Range struct {
	Sheet    string
	From, To Cell
}

// Has reports whether a cell is in it.
func (r Range) Has(c Cell) bool {
	return c.Row >= r.From.Row && c.Row <= r.To.Row && c.Column >= r.From.Column && c.Column <= r.To.Column
}

// corner is one end of a reference. Its row or column is 0 in a reference to whole columns or rows.
type corner struct {
	Cell
	fixedRow, fixedColumn bool
}

func readCorner(text string) (c corner, valid bool) {
	text, c.fixedColumn = strings.CutPrefix(strings.ToUpper(text), "$")
	for ; text != "" && text[0] >= 'A' && text[0] <= 'Z' && c.Column <= MaxColumns; text = text[1:] {
		c.Column = c.Column*26 + int(text[0]-'A') + 1
	}
	if text, c.fixedRow = strings.CutPrefix(text, "$"); c.Column == 0 {
		c.fixedRow, c.fixedColumn = c.fixedColumn, false
	}
	c.Row, _ = strconv.Atoi(text)
	return c, c.Column <= MaxColumns && c.Row <= MaxRows && (c.Row > 0 || text == "" && c.Column > 0)
}

// ParseCell reads such as "B3".
func ParseCell(text string) (Cell, bool) {
	c, valid := readCorner(text)
	return c.Cell, valid && c.Row > 0 && c.Column > 0
}

func (c corner) String() (text string) {
	dollar := map[bool]string{true: "$"}
	if c.Column > 0 {
		text = dollar[c.fixedColumn] + Letters(c.Column)
	}
	if c.Row > 0 {
		text += dollar[c.fixedRow] + strconv.Itoa(c.Row)
	}
	return text
}

type kind int

const (
	operator kind = iota
	space
	literal
	number
	reference
	// word is the name of a function, a range or a table, and other is what only a spreadsheet understands.
	word
	other
)

type token struct {
	kind
	text string
	// prefix is a reference's sheet as it was written, with its "!".
	prefix  string
	corners []corner
}

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	const cell, column, row = `\$?[A-Za-z]{1,3}\$?\d+`, `\$?[A-Za-z]{1,3}`, `\$?\d+`
	return regexp.MustCompile(`^(?:(\s+)|("(?:[^"]|"")*")|('(?:[^']|'')+'!|[\pL\pM\pN_.]+!)?(` + cell + `(?::` + cell + `)?|` + column + `:` + column + `|` + row + `:` + row + `)([\pL\pN_.(\[]?)|` +
		`((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(<>|<=|>=|[-+*/^&=<>%(),]))`)
})

var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([\pL_\\][\pL\pM\pN_.]*)|\[(?:[^\[\]]|\[[^\]]*\])*\]|\{[^}]*\}|#[A-Z/0]+[!?]?|'(?:[^']|'')+'|(?s:.))`)
})

// tokens together have the whole text.
func tokens(text string) (all []token) {
	for text != "" {
		var t token
		switch match := tokenPattern().FindStringSubmatch(text); {
		case match == nil:
		case match[4] != "":
			t = referenceToken(match[3], match[4], match[5] != "")
		case match[1] != "":
			t = token{kind: space, text: match[0]}
		case match[2] != "":
			t = token{kind: literal, text: match[0]}
		case match[6] != "":
			t = token{kind: number, text: match[0]}
		default:
			t = token{kind: operator, text: match[0]}
		}
		if t.text == "" {
			match := wordPattern().FindStringSubmatch(text)
			t = token{kind: map[bool]kind{true: word, false: other}[match[1] != ""], text: match[0]}
		}
		all, text = append(all, t), text[len(t.text):]
	}
	return all
}

// referenceToken is the zero token for what only starts like one, as LOG10( does.
func referenceToken(prefix, address string, goesOn bool) token {
	t := token{kind: reference, text: prefix + address, prefix: prefix}
	for part := range strings.SplitSeq(address, ":") {
		c, valid := readCorner(part)
		if t.corners = append(t.corners, c); !valid || goesOn {
			return token{}
		}
	}
	return t
}

func (t token) cells() Range {
	sheet := strings.TrimSuffix(t.prefix, "!")
	if strings.HasPrefix(sheet, "'") {
		sheet = strings.ReplaceAll(sheet[1:len(sheet)-1], "''", "'")
	}
	a, b := t.corners[0], t.corners[len(t.corners)-1]
	r := Range{sheet, Cell{min(a.Row, b.Row), min(a.Column, b.Column)}, Cell{max(a.Row, b.Row), max(a.Column, b.Column)}}
	if r.From.Row == 0 {
		r.From.Row, r.To.Row = 1, MaxRows
	} else if r.From.Column == 0 {
		r.From.Column, r.To.Column = 1, MaxColumns
	}
	return r
}

// ParseRange reads such as "B3", "A1:C9" or "'My sheet'!A:A".
func ParseRange(text string) (Range, bool) {
	if all := tokens(strings.TrimSpace(text)); len(all) == 1 && all[0].kind == reference {
		return all[0].cells(), true
	}
	return Range{}, false
}

// Fixed writes a range with its sheet, in a form that copying does not move.
func (r Range) Fixed() string {
	text := fmt.Sprintf("'%s'!%v", strings.ReplaceAll(r.Sheet, "'", "''"), corner{r.From, true, true})
	if r.To != r.From {
		text += fmt.Sprint(":", corner{r.To, true, true})
	}
	return text
}

// rewrite lets change move each reference's corners.
func rewrite(text string, change func(t token)) string {
	var out strings.Builder
	for _, t := range tokens(text) {
		if t.kind == reference {
			change(t)
			t.text = t.prefix + t.corners[0].String()
			for _, c := range t.corners[1:] {
				t.text += ":" + c.String()
			}
		}
		out.WriteString(t.text)
	}
	return out.String()
}

// Copy returns a formula as it is after being copied so many rows down and columns right.
func Copy(text string, rows, columns int) string {
	return rewrite(text, func(t token) {
		for i, c := range t.corners {
			if c.Row > 0 && !c.fixedRow {
				t.corners[i].Row = min(max(c.Row+rows, 1), MaxRows)
			}
			if c.Column > 0 && !c.fixedColumn {
				t.corners[i].Column = min(max(c.Column+columns, 1), MaxColumns)
			}
		}
	})
}

// Growth is rows that are added to a table.
type Growth struct {
	Sheet        string
	After, Count int
}

// Move returns references as they are afterwards: those below move down, and ranges that ended
// with the table still do, if their end is fixed or stretch is set. Own is the sheet that the text belongs to.
func (g Growth) Move(text, own string, stretch bool) string {
	return rewrite(text, func(t token) {
		if sheet := t.cells().Sheet; !strings.EqualFold(sheet, g.Sheet) && (sheet != "" || own != g.Sheet) {
			return
		}
		for i, c := range t.corners {
			if c.Row > g.After || c.Row == g.After && i > 0 && (stretch || c.fixedRow) {
				t.corners[i].Row = min(c.Row+g.Count, MaxRows)
			}
		}
	})
}

// References returns the cells that a formula reads. If it is not complete, the formula may read any others too.
func References(text string) (ranges []Range, complete bool) {
	all := tokens(text)
	complete = true
	for i, t := range all {
		name, isCall := strings.ToUpper(t.text), i+1 < len(all) && all[i+1].text == "("
		if t.kind == reference {
			ranges = append(ranges, t.cells())
		} else if t.kind == other || t.kind == word && (!isCall && name != "TRUE" && name != "FALSE" || name == "INDIRECT" || name == "OFFSET") {
			complete = false
		}
	}
	return ranges, complete
}

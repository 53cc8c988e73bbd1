package tables

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"osagent/backend/internal/reader/grid"
)

// Value is a cell with its meaning.
type Value struct {
	// Text is as it was written. A query's number has none.
	Text     string  `json:"text,omitempty"`
	IsNumber bool    `json:"isNumber,omitempty"`
	Number   float64 `json:"number,omitempty"`
	// Unit is a number's currency or measure, or "%", for which Number is the fraction.
	Unit string `json:"unit,omitempty"`
	// Date is such as 2024-12-31 or 2024-12-31 23:59:00.
	Date string `json:"date,omitempty"`
}

// Typed is a table for writing elsewhere. A cell that is no number or date is kept as text.
type Typed struct {
	Name    string
	Columns []string
	Rows    [][]Value
	// Comma means that its numbers are written with a decimal comma.
	Comma bool
	Notes []string
}

// Whole returns the table of a name, or the first if that is empty, without its own totals.
func (b *Book) Whole(ctx context.Context, name string, maxCells int) (Typed, error) {
	at := slices.IndexFunc(b.tables, func(t *table) bool { return name == "" || strings.EqualFold(t.name, tidyName(name)) })
	if at < 0 {
		return Typed{}, fmt.Errorf("there is no table %q. %s", name, b.signatures())
	}
	t := b.tables[at]
	if t.doubt != "" {
		return Typed{}, fmt.Errorf("the table %s cannot be used: %s", quoteName(t.name), t.doubt)
	} else if t.rows*len(t.columns) > maxCells {
		return Typed{}, fmt.Errorf("the table has %d cells, and the limit here is %d. Choose or sum up its rows with sql", t.rows*len(t.columns), maxCells)
	}
	typed := Typed{Comma: t.hasDecimalComma(), Notes: slices.Clone(t.notes)}
	if t.unit == "row" {
		typed.Name = t.name
	}
	if name == "" && len(b.tables) > 1 {
		typed.Notes = append(typed.Notes, fmt.Sprintf("Only the first of %d tables, %s, is taken.", len(b.tables), quoteName(t.name)))
	}
	for _, c := range t.columns {
		if c.doubt != "" && c.kind == numberType {
			return Typed{}, fmt.Errorf("the column %s is %w: %s", quoteName(c.name), ErrAmbiguous, c.doubt)
		}
		typed.Columns, typed.Notes = append(typed.Columns, c.name), append(typed.Notes, c.leftAsText(t)...)
	}
	for row := range t.source.Rows() {
		if !t.totals[row.Number] {
			typed.Rows = append(typed.Rows, t.typed(row))
		}
	}
	return typed, ctx.Err()
}

func (t *table) hasDecimalComma() bool {
	return slices.ContainsFunc(t.columns, func(c *column) bool { return c.kind == numberType && c.way == withComma })
}

func (c *column) leftAsText(t *table) []string {
	switch {
	case c.doubt != "":
		return []string{fmt.Sprintf("%s is left as text, since %s.", quoteName(c.name), c.doubt)}
	case c.kind == numberType && c.odd.row > 0:
		return []string{fmt.Sprintf("%s has text among its numbers, such as %s, which no total counts.", quoteName(c.name), t.quote(c.odd))}
	case c.kind == numberType && c.blanks > 0:
		return []string{fmt.Sprintf("%s has cells that stand for no value, such as %s, which no total counts.", quoteName(c.name), t.quote(c.blank))}
	}
	return nil
}

func (t *table) typed(row grid.Row) []Value {
	values := make([]Value, len(t.columns))
	for i, c := range t.columns {
		cell := row.At(c.at)
		values[i].Text = cell.Shown()
		switch read := c.value(cell); {
		case read.kind == numberType && c.twins[0].row == 0:
			_, values[i].Unit = numberIn(cell)
			values[i].IsNumber, values[i].Number = true, read.number
		case c.kind == dateType && c.doubt == "" && !c.zoned:
			values[i].Date = read.text
		}
	}
	return values
}

// Select is Query for writing elsewhere. A result keeps the unit of the column that it copies or sums up.
func (b *Book) Select(ctx context.Context, sql string, maxCells int) (Typed, error) {
	result, err := b.Query(ctx, sql, maxCells)
	if err != nil {
		return Typed{}, err
	} else if result.More || len(result.Rows)*len(result.Columns) > maxCells {
		return Typed{}, fmt.Errorf("the query gives more than the %d cells or 64 MB that fit here. Use GROUP BY, WHERE or LIMIT", maxCells)
	}
	typed := Typed{Columns: result.Columns, Comma: slices.ContainsFunc(b.tables, (*table).hasDecimalComma)}
	typed.Notes = slices.DeleteFunc(result.Notes, func(note string) bool { return strings.Contains(note, `" is in `) })
	units := make([]string, len(result.Columns))
	for i, name := range result.Columns {
		units[i] = b.unitOf(name, sql)
	}
	for _, row := range result.Rows {
		values := make([]Value, len(row))
		for i, text := range row {
			if text == nil {
				continue
			} else if number, err := strconv.ParseFloat(*text, 64); !result.texts[i] && err == nil && !math.IsInf(number, 0) {
				values[i] = Value{IsNumber: true, Number: number, Unit: units[i]}
			} else if values[i].Text = *text; isISODate(*text) {
				values[i].Date = *text
			}
		}
		typed.Rows = append(typed.Rows, values)
	}
	return typed, nil
}

func isISODate(text string) bool {
	layout := map[int]string{len(time.DateOnly): time.DateOnly, len(time.DateTime): time.DateTime}[len(text)]
	_, err := time.Parse(layout, text)
	return layout != "" && err == nil
}

// unitOf knows a result that is a column, or such as ROUND(SUM(column), 2), under any name. Other arithmetic has no unit.
func (b *Book) unitOf(result, sql string) string {
	named := func(name string) string { return "[\"'`\\[]?" + regexp.QuoteMeta(name) + "[\"'`\\]]?" }
	renamed := regexp.MustCompile(`(?i)\bas\s+` + named(result) + `\s*(,|from\b)`).MatchString(sql)
	for _, t := range b.tables {
		for _, c := range t.columns {
			units := slices.DeleteFunc(slices.Clone(c.units), func(unit string) bool { return unit == "" })
			if c.kind != numberType || len(units) != 1 {
				continue
			}
			kept := `(?:(?:round|sum|total|avg|min|max)\s*\(\s*)*(?:\w+\.)?` + named(c.name) + `(?:\s*(?:,\s*\d+\s*)?\))*`
			if renamed && regexp.MustCompile(`(?i)(?:select|,)\s*`+kept+`\s+as\s+`+named(result)+`\s*(,|from\b)`).MatchString(sql) ||
				!renamed && regexp.MustCompile(`(?i)^`+kept+`$`).MatchString(result) {
				return units[0]
			}
		}
	}
	return ""
}

// Type finds the numbers and dates in rows that were written out by a model. A number that has
// two meanings is read with a decimal point unless the options say otherwise, and gets a note.
func Type(columns []string, cells [][]string, options Options) (Typed, error) {
	if err := options.check(); err != nil {
		return Typed{}, err
	}
	t, rows := &table{unit: "row"}, make([]grid.Row, len(cells))
	for at, name := range columns {
		t.columns = append(t.columns, &column{name: name, at: at})
	}
	for i, texts := range cells {
		rows[i].Number = i + 2
		for _, text := range texts {
			rows[i].Cells = append(rows[i].Cells, grid.Cell{Text: text})
		}
		t.observe(rows[i])
	}
	t.settle(options)
	typed := Typed{Columns: columns, Comma: t.hasDecimalComma()}
	for _, c := range t.columns {
		if c.doubt != "" && c.kind == numberType {
			c.doubt, c.way = "", cmp.Or(max(slices.Index(decimals, options.Decimal), 0), withPoint)
			both, _ := parseNumber(c.numbers.either.text)
			typed.Notes = append(typed.Notes, fmt.Sprintf("%s is read as %s; the option decimal changes that.", t.quote(c.numbers.either), grid.Plain(both.values[c.way])))
		}
		typed.Notes = append(typed.Notes, c.leftAsText(t)...)
	}
	for _, row := range rows {
		typed.Rows = append(typed.Rows, t.typed(row))
	}
	return typed, nil
}

// SaysTotal reports whether a row's label is such as "Total" or "Summe".
func SaysTotal(label string) bool {
	return claimOf(grid.Row{Cells: []grid.Cell{{Text: label}}}) >= total
}

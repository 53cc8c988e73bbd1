package tables

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/internal/reader"
	"osagent/backend/internal/reader/grid"
)

const (
	// maxColumns leaves room, within SQLite's 2,000, for each to have its original beside it.
	maxColumns     = 1000
	originalSuffix = " as written"
)

type table struct {
	name   string
	source grid.Table
	// unit is what the file calls a row: "line" or "row".
	unit    string
	columns []*column
	rows    int
	// notes go with the result of every query that reads it, and doubt forbids any.
	notes []string
	doubt string
	// totals are the rows that are left out because they add up others.
	totals map[int]bool
}

func (t *table) quote(cell example) string {
	return fmt.Sprintf("%.40q in %s %d", cell.text, t.unit, cell.row)
}

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// unique returns a name that is not yet taken, in any case, and takes it.
func unique(name string, taken map[string]bool) string {
	free := name
	for n := 2; taken[strings.ToLower(free)] || taken[strings.ToLower(free+originalSuffix)]; n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	taken[strings.ToLower(free)], taken[strings.ToLower(free+originalSuffix)] = true, true
	return free
}

func tidyName(name string) string {
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(strings.ReplaceAll(name, "\x00", "")), " "))
}

// study reads all of a table to learn its columns.
func (t *table) study(ctx context.Context, delimited bool, options Options) error {
	source := t.source
	if source.Right-source.Left > maxColumns {
		t.doubt = fmt.Sprintf("it has more than %d columns. Save those that you need as a file of their own", maxColumns)
		return nil
	}
	taken := map[string]bool{}
	for at := source.Left; at < source.Right; at++ {
		name := tidyName(source.Header.At(at).Shown())
		if name == "" {
			name = fmt.Sprint("column_", at-source.Left+1)
		}
		t.columns = append(t.columns, &column{name: unique(name, taken), at: at})
	}
	var long example
	for row := range source.Rows() {
		if t.rows++; t.rows%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if delimited && row.Width > source.Header.Width && len(row.Cells) > len(source.Header.Cells) && len(source.Header.Cells) > 0 {
			long.keep(row.Number, row.Cells[len(row.Cells)-1].Text)
		}
		if claimsTotal(row) {
			continue
		}
		for _, c := range t.columns {
			c.observe(row.Number, row.At(c.at))
		}
	}
	if long.row > 0 {
		t.doubt = fmt.Sprintf("line %d has more cells than the header in line %d, so its values may be in the wrong columns. Put quotation marks around a cell that holds the separator, or set the option header to the right line",
			long.row, source.Header.Number)
	}
	t.settle(options)
	t.findTotals()
	t.remark(options)
	return nil
}

func (t *table) settle(options Options) {
	shown := map[string]*evidence{numberType: {}, dateType: {}, textType: {}}
	for _, c := range t.columns {
		c.chooseType()
		for way, cell := range c.evidence().only {
			shown[c.kind].only[way].keep(cell.row, cell.text)
		}
	}
	chosen := map[string]int{numberType: slices.Index(decimals, options.Decimal), dateType: slices.Index(dateOrders, options.Dates)}
	for _, c := range t.columns {
		c.settle(t, chosen[c.kind], shown[c.kind].way())
	}
}

func (t *table) remark(options Options) {
	numbers := func(rows []grid.Row) (all []int) {
		for _, row := range rows {
			all = append(all, row.Number)
		}
		return all
	}
	if around := numbers(slices.Concat(t.source.Above, t.source.Below)); len(around) > 0 {
		t.notes = append(t.notes, fmt.Sprintf("Left out as titles or remarks: %s.", reader.Ranges(t.unit, around)))
	}
	if len(t.source.Header.Cells) == 0 && options.Header == 0 {
		t.notes = append(t.notes, "Its first row looks like data, so the columns are numbered. If it has a header, set the option header to that "+t.unit+".")
	}
}

// totalWords start the label of a row that adds up others.
var totalWords = []string{
	"total", "totals", "subtotal", "sub-total", "grand total", "sum", "summe", "gesamt", "gesamtsumme", "zwischensumme", "insgesamt", "totale", "totaal", "totalt",
	"sous-total", "suma", "soma", "summa", "razem", "celkem", "toplam", "итого", "всего", "合计", "总计", "小计", "合計", "小計", "합계",
}

// claimsTotal reports whether a row's formula, or its first text, says that it is a total.
func claimsTotal(row grid.Row) bool {
	at := slices.IndexFunc(row.Cells, func(cell grid.Cell) bool { return cell.Text != "" })
	if row.Sums || len(row.Cells[at].Text) > 60 || !strings.ContainsFunc(row.Cells[at].Text, unicode.IsLetter) {
		return row.Sums
	}
	label := strings.ToLower(strings.Trim(row.Cells[at].Text, ":*= "))
	first, _, _ := strings.Cut(label, " ")
	return slices.Contains(totalWords, label) || slices.Contains(totalWords, first) || strings.HasSuffix(label, " total")
}

// findTotals goes by the figures too, since Total may be a company, and a total may have no label.
func (t *table) findTotals() {
	all, group := make([]float64, len(t.columns)), make([]float64, len(t.columns))
	var left, kept []int
	t.totals = map[int]bool{}
	seen := 0
	for row := range t.source.Rows() {
		seen++
		amounts, matches, misses, labels := make([]float64, len(t.columns)), 0, 0, 0
		for i, c := range t.columns {
			cell := row.At(c.at)
			if c.kind != numberType {
				labels += min(len(cell.Text), 1)
			} else if number, _ := numberIn(cell); number.any() {
				if amounts[i] = pick(number, max(c.way, 0)); amounts[i] != 0 && (near(amounts[i], all[i]) || near(amounts[i], group[i])) {
					matches++
				} else {
					misses++
				}
			}
		}
		claims, last, sparse := claimsTotal(row), seen == t.rows, labels <= 1 && row.Filled() < len(t.columns)
		unlabelled := last && seen > 3 && matches > 0 && misses == 0
		switch {
		case row.Sums && (matches > 0 || last || sparse) || claims && (matches > 0 || last && sparse) || unlabelled && sparse:
			t.totals[row.Number], left = true, append(left, row.Number)
			clear(group)
			continue
		case claims && labels <= 1 || unlabelled && labels == 1:
			kept = append(kept, row.Number)
		}
		for i, amount := range amounts {
			all[i], group[i] = all[i]+amount, group[i]+amount
		}
	}
	if t.rows -= len(left); len(left) > 0 {
		t.notes = append(t.notes, fmt.Sprintf("Left out as totals of other rows: %s.", reader.Ranges(t.unit, left)))
	}
	if len(kept) > 0 {
		t.notes = append(t.notes, fmt.Sprintf("Counted as data, but may be totals: %s.", reader.Ranges(t.unit, kept)))
	}
}

// near allows for the rounding of what was added.
func near(a, b float64) bool {
	return math.Abs(a-b) <= max(math.Abs(b)*1e-6, min(0.011, math.Abs(b)/1000))
}

func (t *table) definition() string {
	var columns []string
	for _, c := range t.columns {
		// As in a spreadsheet, 7/2 is 3.5 and "north" is "North".
		columns = append(columns, quoteName(c.name)+map[bool]string{true: " REAL", false: " TEXT COLLATE NOCASE"}[c.kind == numberType])
		if c.original {
			columns = append(columns, quoteName(c.name+originalSuffix)+" TEXT COLLATE NOCASE")
		}
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)", quoteName(t.name), cmp.Or(strings.Join(columns, ","), "too_wide"))
}

// load fills the table that definition made.
func (t *table) load(ctx context.Context, db *database) error {
	width := len(t.columns)
	for _, c := range t.columns {
		if c.original {
			width++
		}
	}
	insert, err := db.prepare(fmt.Sprintf("INSERT INTO %s VALUES (?%s)", quoteName(t.name), strings.Repeat(",?", width-1)))
	if err != nil {
		return err
	}
	defer insert.close()
	var values []value
	for row := range t.source.Rows() {
		if values = values[:0]; t.totals[row.Number] {
			continue
		}
		for _, c := range t.columns {
			if values = append(values, c.value(row.At(c.at))); c.original {
				values = append(values, (&column{kind: textType}).value(row.At(c.at)))
			}
		}
		if err := cmp.Or(ctx.Err(), insert.insert(values)); err != nil {
			return err
		}
	}
	return nil
}

package tables

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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
	claimed := false
	for row := range source.Rows() {
		if t.rows++; t.rows%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if delimited && row.Width > source.Header.Width && len(row.Cells) > len(source.Header.Cells) && len(source.Header.Cells) > 0 {
			long.keep(row.Number, row.Cells[len(row.Cells)-1].Text)
		}
		if claimsTotal(row) {
			claimed = true
		} else {
			t.observe(row)
		}
	}
	if long.row > 0 {
		t.doubt = fmt.Sprintf("line %d has more cells than the header in line %d, so its values may be in the wrong columns. Put quotation marks around a cell that holds the separator, or set the option header to the right line",
			long.row, source.Header.Number)
	}
	trial := &table{}
	for _, c := range t.columns {
		trial.columns = append(trial.columns, new(*c))
	}
	trial.settle(options)
	if t.findTotals(trial.columns); claimed {
		for row := range source.Rows() {
			if !t.totals[row.Number] && claimsTotal(row) {
				t.observe(row)
			}
		}
	}
	t.settle(options)
	t.remark(options)
	return ctx.Err()
}

func (t *table) observe(row grid.Row) {
	for _, c := range t.columns {
		c.observe(row.Number, row.At(c.at))
	}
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
	for first := range t.source.Rows() {
		words := 0
		for _, c := range t.columns {
			if c.kind != textType && c.odd.row == first.Number {
				words++
			}
		}
		if words > 1 && options.Header == 0 {
			t.notes = append(t.notes, fmt.Sprintf("Counted as data, but has words where others have values: %s %d. If it is the header, set the option header to that.", t.unit, first.Number))
		}
		break
	}
	if len(t.source.Header.Cells) == 0 && options.Header == 0 {
		t.notes = append(t.notes, "Its first row looks like data, so the columns are numbered. If it has a header, set the option header to that "+t.unit+".")
	}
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

package doc

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"osagent/backend/internal/reader/grid"
	"osagent/backend/internal/tables"
)

// Words in the names of columns.
const (
	labelWords = "id ids no nr # code sku ref zip postcode postal plz phone rank date datum fecha year jahr année año anno ano"
	// periodWords name a label only when they stand alone: "Week", but not "Hours this week".
	periodWords = "month week day quarter hour order invoice number monat woche tag quartal mois semaine mes"
	ratioWords  = "price rate ratio avg average mean median min max percent pct share margin age score rating lat latitude lon lng longitude temperature per " +
		"preis einzelpreis stückpreis prix precio prezzo preço"
	moneyWords = "revenue sales amount total sum cost costs price profit spend income umsatz betrag summe kosten preis montant ventes importe ventas"
)

// isLabel reports whether a column's numbers name things, as years and order numbers do.
func (t *Table) isLabel(at int) bool {
	name := t.Columns[at].Name
	if t.Columns[at].Format.Unit != "" || named(name, moneyWords+" count of") ||
		slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[at].Number != math.Trunc(row[at].Number) }) {
		return false
	}
	return named(name, labelWords) || !strings.Contains(name, " ") && named(name, periodWords) || strings.HasSuffix(strings.ToLower(name), " number")
}

// isMeasure reports whether a column holds quantities.
func (t *Table) isMeasure(at int) bool { return t.Columns[at].Numeric && t.Columns[at].Format.Grouped }

// addsUp reports whether the sum of a column means something.
func (t *Table) addsUp(at int) bool {
	c := t.Columns[at]
	mixed := slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[at].Unit != "" && row[at].Unit != c.Format.Unit })
	return t.isMeasure(at) && c.Format.Unit != "%" && !strings.HasPrefix(c.Format.Unit, "°") && !mixed &&
		(!named(c.Name, ratioWords+" unit") || named(c.Name, "total sum sold"))
}

func (t *Table) sumOf(at int) (total float64) {
	for _, row := range t.Body() {
		total += row[at].Number
	}
	return total
}

// findTotal marks a last row that calls itself the total, and returns a note for each of its sums that is wrong.
func (t *Table) findTotal() (notes []string) {
	if len(t.Rows) < 3 {
		return nil
	}
	last := t.Rows[len(t.Rows)-1]
	t.Total = tables.SaysTotal(last[0].Text) && !slices.ContainsFunc(t.Rows[:len(t.Rows)-1], func(row []Cell) bool { return tables.SaysTotal(row[0].Text) })
	for at, c := range t.Columns {
		rounding := math.Pow10(-c.Format.Decimals) * float64(len(t.Rows)) / 2
		if t.Total && t.addsUp(at) && last[at].IsNumber && !t.hasFormulas(at) && math.Abs(last[at].Number-t.sumOf(at)) > rounding {
			notes = append(notes, fmt.Sprintf("The total of %q is given as %s, but its rows add up to %s. Mend it, or set totals.", c.Name, last[at].Text, c.Format.Show(t.sumOf(at))))
		}
	}
	return notes
}

func (t *Table) hasFormulas(at int) bool {
	return slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[at].Formula != "" })
}

// SumAbove is the Formula of a cell that adds up its column, wherever the table comes to stand.
const SumAbove = "SUM(above)"

// addTotal adds or replaces the row of sums, and returns notes on the columns that have none.
func (t *Table) addTotal() (notes []string) {
	row, summed := make([]Cell, len(t.Columns)), false
	var skipped []string
	if t.Total {
		row = slices.Clone(t.Rows[len(t.Rows)-1])
	}
	for at, c := range t.Columns {
		if t.addsUp(at) {
			row[at], summed = Cell{Value: tables.Value{IsNumber: true, Number: t.sumOf(at), Unit: c.Format.Unit}, Formula: SumAbove}, true
			if slices.ContainsFunc(t.Body(), func(row []Cell) bool {
				return row[at].Rich != nil && strings.Contains(row[at].Text, grid.Plain(row[at].Number)) && row[at].Number >= 1000
			}) {
				c.Format.Grouped = false // like the rows, as they were written
				row[at].Rich = c.Show(row[at])
			}
		} else if t.isMeasure(at) {
			skipped = append(skipped, fmt.Sprintf("%q", c.Name))
		}
	}
	if len(skipped) > 0 {
		notes = []string{fmt.Sprintf("No total is given for %s: prices, rates and mixed units do not add up.", strings.Join(skipped, ", "))}
	}
	if !summed || len(t.Body()) == 0 {
		return notes
	}
	if label := slices.IndexFunc(row, func(cell Cell) bool { return !cell.IsNumber }); label >= 0 && !t.Total {
		row[label].Text = totalIn(t.Columns[label].Name)
	}
	t.Rows, t.Total = append(t.Body(), row), true
	return notes
}

// totalIn returns the word for a total in the script of a column's name.
func totalIn(name string) string {
	for _, r := range name {
		for word, script := range map[string]*unicode.RangeTable{"Итого": unicode.Cyrillic, "Σύνολο": unicode.Greek, "المجموع": unicode.Arabic, "סה״כ": unicode.Hebrew, "कुल": unicode.Devanagari} {
			if unicode.Is(script, r) {
				return word
			}
		}
	}
	return cmp.Or(map[string]string{"ja-JP": "合計", "ko-KR": "합계", "zh-CN": "合计"}[EastAsian(name)], "Total")
}

// summary adds up a table of records by its likeliest category or, for a chart over time, by month.
// It is nil if each row can be drawn as it is.
func (t *Table) summary(overTime bool) *Table {
	const fewGroups = 24
	var sums []int
	for at := range t.Columns {
		if t.addsUp(at) && !t.hasFormulas(at) {
			sums = append(sums, at)
		}
	}
	by, best := -1, 0
	for at := range t.Columns {
		if t.isMeasure(at) {
			continue
		}
		labels, _ := t.groups(at)
		dated := slices.ContainsFunc(t.Body(), func(row []Cell) bool { return row[at].Date != "" })
		score := 0
		switch {
		case len(labels) == len(t.Body()) && (len(labels) <= fewGroups && at == 0 && !dated && !t.Columns[at].Numeric || dated && overTime):
			return nil
		case len(labels) < 2 || len(labels) == len(t.Body()):
		case dated == overTime && len(labels) <= fewGroups || dated && overTime:
			score = 3
		case len(labels) <= mostBars:
			score = 2
		}
		if score > best {
			by, best = at, score
		}
	}
	if by < 0 || len(sums) == 0 {
		return nil
	}
	return t.sumBy(by, sums)
}

// groups returns a column's different labels, and for each row the place of its own. Dates that span over two months go by month.
func (t *Table) groups(at int) (labels []string, of []int) {
	months := map[string]bool{}
	for _, row := range t.Body() {
		months[fmt.Sprintf("%.7s", row[at].Date)] = true
	}
	places := map[string]int{}
	for _, row := range t.Body() {
		label := cmp.Or(fmt.Sprintf("%.10s", row[at].Date), t.Columns[at].Show(row[at]).String())
		if row[at].Date != "" && len(months) > 2 && len(t.Body()) > len(months) {
			label = label[:len("2024-12")]
		} else if grid.IsMissing(label) {
			label = cmp.Or(label, "(blank)")
		}
		key := strings.ToLower(strings.Join(strings.FieldsFunc(norm.NFKC.String(label), func(r rune) bool { return r <= ' ' }), " "))
		place, known := places[key]
		if !known {
			place, places[key], labels = len(labels), len(labels), append(labels, label)
		}
		of = append(of, place)
	}
	return labels, of
}

func (t *Table) sumBy(by int, sums []int) *Table {
	labels, of := t.groups(by)
	summary := &Table{Name: "Summary", Columns: []Column{{Name: t.Columns[by].Name, Align: "left"}}}
	for _, label := range labels {
		summary.Rows = append(summary.Rows, append([]Cell{{Value: tables.Value{Text: label}}}, make([]Cell, len(sums))...))
	}
	for i, at := range sums {
		summary.Columns = append(summary.Columns, t.Columns[at])
		for j, row := range t.Body() {
			cell := &summary.Rows[of[j]][i+1]
			cell.IsNumber, cell.Number = true, cell.Number+row[at].Number
		}
	}
	dated := slices.ContainsFunc(t.Body(), func(row []Cell) bool { return row[by].Date != "" })
	if main := summary.mainMeasure(); dated {
		if len(labels[0]) == len("2024-12") && named(t.Columns[by].Name, "date day") {
			summary.Columns[0].Name = "Month"
		}
		slices.SortStableFunc(summary.Rows, func(a, b []Cell) int { return cmp.Compare(a[0].Text, b[0].Text) })
	} else if !named(t.Columns[by].Name, periodWords+" "+labelWords) {
		slices.SortStableFunc(summary.Rows, func(a, b []Cell) int { return cmp.Compare(b[main].Number, a[main].Number) })
	}
	return summary
}

// mainMeasure returns the column that a reader most likely cares for, or -1.
func (t *Table) mainMeasure() int {
	main, best := -1, 0
	for at, c := range t.Columns {
		score := 1
		if t.addsUp(at) {
			score += 2
		}
		if isCurrency(c.Format.Unit) || named(c.Name, moneyWords) {
			score++
		}
		if t.isMeasure(at) && score >= best && (score > best || t.peak(at) > t.peak(main)) {
			main, best = at, score
		}
	}
	return main
}

func (t *Table) peak(at int) (largest float64) {
	for _, row := range t.Body() {
		largest = max(largest, math.Abs(row[at].Number))
	}
	return largest
}

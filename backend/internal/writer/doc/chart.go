package doc

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The kinds of chart.
const (
	Bar     = "bar"
	Lines   = "line"
	Pie     = "pie"
	Scatter = "scatter"
)

const (
	mostBars   = 60
	mostSlices = 12
	mostPoints = 5000
	mostSeries = 8
)

// Chart draws some columns of a table.
type Chart struct {
	Kind  string `json:"kind"`
	Title string `json:"title,omitempty"`
	// Label is the column of the categories, or of a scatter's x, and Series are those of the values.
	Label  int   `json:"label"`
	Series []int `json:"series"`
	// Alone means that its table is not shown, except in a spreadsheet.
	Alone bool `json:"alone,omitempty"`
}

// chartKind reads such as "bar", "Column chart" or "pie: Sales by region".
func chartKind(request string) (kind, title string, err error) {
	request = strings.TrimSpace(request)
	word := request[:strings.IndexAny(request+" ", " :,")]
	title = strings.Trim(request[len(word):], ` :,"`)
	if first, rest, _ := strings.Cut(title+" ", " "); strings.EqualFold(strings.TrimSuffix(first, ":"), "chart") {
		title = strings.TrimSpace(rest)
	}
	switch strings.TrimSuffix(strings.ToLower(word), "s") {
	case "", "bar", "column", "true":
		return Bar, title, nil
	case Lines:
		return Lines, title, nil
	case Pie:
		return Pie, title, nil
	case Scatter:
		return Scatter, title, nil
	}
	return "", "", fmt.Errorf("a chart is bar, line, pie or scatter, not %.40q", word)
}

// newChart chooses the columns to draw, and notes those that it leaves out.
func newChart(t *Table, kind, title string) (chart *Chart, notes []string, err error) {
	chart = &Chart{Kind: kind, Title: title}
	for at := range t.Columns {
		if t.isMeasure(at) == (kind == Scatter) || kind == Scatter && t.Columns[at].Numeric {
			chart.Label = at
			break
		}
	}
	others := *t
	others.Columns = slices.Clone(t.Columns)
	others.Columns[chart.Label].Numeric = false
	main := others.mainMeasure()
	if main < 0 || len(t.Body()) == 0 {
		return nil, nil, errors.New("a chart needs rows with a column of labels and one of numbers, or two of numbers for a scatter")
	}
	var left, drawn []string
	for at, c := range t.Columns {
		alike := c.Format.Unit == t.Columns[main].Format.Unit && t.peak(at) <= 20*t.peak(main) && t.peak(main) <= 20*t.peak(at) || t.hasFormulas(at) && t.hasFormulas(main)
		if at == main || others.isMeasure(at) && alike && kind != Pie && len(chart.Series) < mostSeries-1 {
			chart.Series, drawn = append(chart.Series, at), append(drawn, c.Name)
		} else if others.isMeasure(at) {
			left = append(left, c.Name)
		}
	}
	if len(left) > 0 {
		notes = []string{fmt.Sprintf("The chart shows %s, and not %s. To draw others, give it only those columns.", strings.Join(drawn, ", "), strings.Join(left, ", "))}
	}
	if label := t.Columns[chart.Label].Name; title == "" && len(drawn) == 1 && label != "" && isASCII(drawn[0]+label) {
		chart.Title = drawn[0] + " by " + label
	} else if title == "" && len(drawn) == 1 {
		chart.Title = drawn[0]
	}
	return chart, notes, chart.check(t)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

func (c Chart) check(t *Table) error {
	most := map[string]int{Bar: mostBars, Pie: mostSlices, Lines: mostPoints, Scatter: mostPoints}[c.Kind]
	if len(t.Body()) > most {
		return fmt.Errorf("a %s chart can show %d rows, and this has %d. Sum them up or choose some with sql (GROUP BY, LIMIT)", c.Kind, most, len(t.Body()))
	}
	if c.Kind == Pie && slices.ContainsFunc(t.Body(), func(row []Cell) bool { return row[c.Series[0]].Number < 0 }) {
		return errors.New("a pie cannot show numbers below zero. Use a bar chart")
	}
	return nil
}

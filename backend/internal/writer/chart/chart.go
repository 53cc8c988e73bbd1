// Package chart lays out charts as polygons and labels, which any format can draw.
package chart

import (
	"math"
	"strings"

	"osagent/backend/internal/writer/doc"
)

// Data is what a chart shows.
type Data struct {
	Kind, Title string
	// Across is the name of the labels, and X their values in a scatter.
	Across string
	Labels []string
	X      []float64
	Series []Series
	Format doc.Format
}

// Series has a value for each label, which is NaN where there is none.
type Series struct {
	Name   string
	Values []float64
}

// Of returns the data of a block that has a chart.
func Of(block doc.Block) Data {
	t, c := block.Table, block.Chart
	values := func(at int) (all []float64) {
		for _, row := range t.Body() {
			if all = append(all, row[at].Number); !row[at].IsNumber {
				all[len(all)-1] = math.NaN()
			}
		}
		return all
	}
	data := Data{Kind: c.Kind, Title: c.Title, Across: t.Columns[c.Label].Name, X: values(c.Label), Format: t.Columns[c.Series[0]].Format}
	for _, row := range t.Body() {
		data.Labels = append(data.Labels, strings.Join(strings.Fields(t.Columns[c.Label].Show(row[c.Label]).String()), " "))
	}
	for _, at := range c.Series {
		data.Series = append(data.Series, Series{t.Columns[at].Name, values(at)})
	}
	return data
}

// Sideways reports whether bars should lie down, to leave room for their labels.
func (d Data) Sideways() bool {
	const room, mostLying = 72, 25 // characters along the axis, and bars
	longest := 0
	for _, label := range d.Labels {
		longest = max(longest, doc.Width(label))
	}
	return d.Kind == doc.Bar && len(d.Labels) <= mostLying && longest > 7 && (longest+1)*len(d.Labels) > room
}

// Labelled reports whether there is room for each bar's value.
func (d Data) Labelled() bool {
	_, most := d.Extent()
	if d.Sideways() {
		return len(d.Labels)*len(d.Series) <= 16
	}
	return d.Kind == doc.Bar && len(d.Labels)*len(d.Series)*(doc.Width(d.ValueFormat().Show(most))+2) <= 80
}

// ValueFormat drops the decimals of large numbers.
func (d Data) ValueFormat() doc.Format {
	if least, most := d.Extent(); max(most, -least) >= 1000 {
		d.Format.Decimals = 0
	}
	return d.Format
}

// AxisFormat has as many decimals as the marks on the axis need.
func (d Data) AxisFormat() doc.Format { return d.scale().format(d.Format) }

// Extent returns the lowest and the highest value.
func (d Data) Extent() (least, most float64) {
	var all []float64
	for _, series := range d.Series {
		all = append(all, series.Values...)
	}
	return extent(all)
}

func extent(values []float64) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if !math.IsNaN(value) {
			least, most = min(least, value), max(most, value)
		}
	}
	if least > most {
		return 0, 0
	}
	return least, most
}

// scale is an axis that runs between round numbers.
type scale struct{ least, most, step float64 }

func (d Data) scale() scale {
	least, most := d.Extent()
	if d.Kind == doc.Bar || least > 0 && least < most*0.6 {
		least, most = min(least, 0), max(most, 0)
	}
	return newScale(least, most)
}

func newScale(least, most float64) scale {
	const farthest = 1e100
	least, most = min(max(least, -farthest), farthest), min(max(most, -farthest), farthest)
	if most-least <= max(math.Abs(most)*1e-9, 1/farthest) {
		least, most = min(least, 0), max(most, 0, min(least, 0)+1)
	}
	step := math.Pow10(int(math.Floor(math.Log10((most - least) / 6))))
	for _, factor := range []float64{1, 2, 5, 10} {
		if (most-least)/(step*factor) <= 6 {
			step *= factor
			break
		}
	}
	return scale{math.Floor(least/step) * step, math.Ceil(most/step) * step, step}
}

// share is 0 at the axis's start and 1 at its end.
func (s scale) share(value float64) float64 {
	return min(max((value-s.least)/(s.most-s.least), 0), 1)
}

func (s scale) marks() (all []float64) {
	for i := range int(math.Round((s.most-s.least)/s.step)) + 1 {
		all = append(all, s.least+float64(i)*s.step)
	}
	return all
}

func (s scale) format(f doc.Format) doc.Format {
	if f.Unit == "%" {
		s.step *= 100
	}
	f.Decimals = min(max(int(-math.Floor(math.Log10(s.step)+1e-9)), 0), 15)
	return f
}

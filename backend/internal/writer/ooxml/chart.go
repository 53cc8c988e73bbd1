package ooxml

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"osagent/backend/internal/reader/grid"
	"osagent/backend/internal/writer/chart"
	"osagent/backend/internal/writer/doc"
)

const chartSpace = "http://schemas.openxmlformats.org/drawingml/2006/chart"

// Chart is one that the user can edit, since it is drawn from cells.
type Chart struct {
	chart.Data
	// Cells returns the references to the name and the values of a series, or of the labels at -1.
	Cells func(series int) (name, values string)
	// Workbook holds those cells, unless the chart is in a workbook.
	Workbook []byte
	// TextSize is in points.
	TextSize int
}

// AddChart adds a chart for a part to show, and returns the markup that shows it.
func (p *Package) AddChart(from string, c Chart) string {
	name, source := p.FreeName("charts/chart%d.xml"), ""
	if c.Workbook != nil {
		id := p.Attach(name, "package", p.FreeName("embeddings/Chart%d.xlsx"), "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", string(c.Workbook))
		source = `<c:externalData r:id="` + id + `"><c:autoUpdate val="0"/></c:externalData>`
	}
	title, legend, frame := `<c:autoTitleDeleted val="1"/>`, "", `<a:noFill/><a:ln><a:noFill/></a:ln>`
	if c.Title != "" {
		title = heading(c.Title, c.TextSize+3, 1) + `<c:autoTitleDeleted val="0"/>`
	}
	if c.Kind == doc.Pie || len(c.Series) > 1 {
		legend = `<c:legend><c:legendPos val="` + map[bool]string{true: "r", false: "b"}[c.Kind == doc.Pie] + `"/><c:overlay val="0"/></c:legend>`
	}
	if c.Workbook == nil {
		frame = Fill("bg1") + faintLine
	}
	id := p.Attach(from, "chart", name, "drawingml.chart", fmt.Sprintf(Header+`<c:chartSpace xmlns:c="%s" xmlns:a="%s" xmlns:r="%s"><c:roundedCorners val="0"/>`+
		`<c:chart>%s<c:plotArea><c:layout/>%s<c:spPr><a:noFill/></c:spPr></c:plotArea>%s<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart><c:spPr>%s</c:spPr>`+
		`<c:txPr><a:bodyPr/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="%d">%s</a:defRPr></a:pPr><a:endParaRPr lang="en-US"/></a:p></c:txPr>%s</c:chartSpace>`,
		chartSpace, Drawing, Links, title, c.plot(), legend, frame, c.TextSize*100, Fill("tx1"), source))
	return `<a:graphic><a:graphicData uri="` + chartSpace + `"><c:chart xmlns:c="` + chartSpace + `" r:id="` + id + `"/></a:graphicData></a:graphic>`
}

const faintLine = `<a:ln w="6350"><a:solidFill><a:srgbClr val="` + doc.Line + `"/></a:solidFill></a:ln>`

func heading(text string, size, bold int) string {
	return fmt.Sprintf(`<c:title><c:tx><c:rich><a:bodyPr/><a:p><a:r><a:rPr sz="%d" b="%d">%s</a:rPr><a:t>%s</a:t></a:r></a:p></c:rich></c:tx><c:overlay val="0"/></c:title>`,
		size*100, bold, Fill("tx1"), Escape(text))
}

func paint(i int) string {
	const inTheme = 6
	if i < inTheme {
		return Fill(fmt.Sprint("accent", i+1))
	}
	return `<a:solidFill><a:srgbClr val="` + doc.Colour(i) + `"/></a:solidFill>`
}

func (c Chart) plot() string {
	const same, axisIDs = `<c:varyColors val="0"/>`, `<c:axId val="1"/><c:axId val="2"/>`
	var all strings.Builder
	for i := range c.Series {
		all.WriteString(c.series(i))
	}
	switch series := all.String(); c.Kind {
	case doc.Pie:
		return `<c:pieChart><c:varyColors val="1"/>` + series + `<c:firstSliceAng val="0"/></c:pieChart>`
	case doc.Lines:
		return `<c:lineChart><c:grouping val="standard"/>` + same + series + `<c:marker val="1"/>` + axisIDs + `</c:lineChart>` + c.axes()
	case doc.Scatter:
		return `<c:scatterChart><c:scatterStyle val="lineMarker"/>` + same + series + axisIDs + `</c:scatterChart>` + c.axes()
	}
	return `<c:barChart><c:barDir val="` + map[bool]string{true: "bar", false: "col"}[c.Sideways()] + `"/><c:grouping val="clustered"/>` + same + all.String() +
		`<c:gapWidth val="55"/>` + axisIDs + `</c:barChart>` + c.axes()
}

func (c Chart) axes() string {
	axis := func(id int, order, side, extras, format, line, crosses string) string {
		return fmt.Sprintf(`<c:axId val="%d"/><c:scaling>%s</c:scaling><c:delete val="0"/><c:axPos val="%s"/>%s<c:numFmt formatCode="%s" sourceLinked="0"/>`+
			`<c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/><c:spPr>%s</c:spPr><c:crossAx val="%d"/><c:crosses val="%s"/>`,
			id, order, side, extras, Escape(format), line, 3-id, crosses)
	}
	const rising = `<c:orientation val="minMax"/>`
	order, labelSide, valueSide := rising, "b", "l"
	if c.Sideways() {
		order, labelSide, valueSide = `<c:orientation val="maxMin"/>`, "l", "t"
	}
	scaling := rising
	if least, _ := c.Extent(); c.Kind == doc.Bar && least >= 0 { // or a small difference would look large
		scaling += `<c:min val="0"/>`
	}
	values := `<c:valAx>` + axis(2, scaling, valueSide, `<c:majorGridlines><c:spPr>`+faintLine+`</c:spPr></c:majorGridlines>`, c.AxisFormat().Code(), `<a:ln><a:noFill/></a:ln>`, "autoZero")
	if c.Kind == doc.Scatter {
		return `<c:valAx>` + axis(1, order, labelSide, heading(c.Across, c.TextSize, 0), "General", faintLine, "autoZero") + `<c:crossBetween val="midCat"/></c:valAx>` + values + `<c:crossBetween val="midCat"/></c:valAx>`
	}
	return `<c:catAx>` + axis(1, order, labelSide, "", "General", faintLine, "autoZero") + `<c:noMultiLvlLbl val="1"/></c:catAx>` + values + `<c:crossBetween val="between"/></c:valAx>`
}

func (c Chart) series(i int) string {
	name, values := c.Cells(i)
	_, labels := c.Cells(-1)
	start := fmt.Sprintf(`<c:ser><c:idx val="%d"/><c:order val="%[1]d"/><c:tx>%s</c:tx>`, i, textRef(name, []string{c.Series[i].Name}))
	numbers := numberRef(values, c.Series[i].Values, c.Format.Code())
	data := `<c:cat>` + textRef(labels, c.Labels) + `</c:cat><c:val>` + numbers + `</c:val>`
	marker := `<c:marker><c:symbol val="circle"/><c:size val="6"/><c:spPr>` + paint(i) + `<a:ln><a:noFill/></a:ln></c:spPr></c:marker>`
	figures := func(format string, value, percent int) string {
		return fmt.Sprintf(`<c:dLbls><c:numFmt formatCode="%s" sourceLinked="0"/><c:spPr><a:noFill/></c:spPr><c:dLblPos val="outEnd"/><c:showLegendKey val="0"/><c:showVal val="%d"/>`+
			`<c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="%d"/><c:showBubbleSize val="0"/></c:dLbls>`, Escape(format), value, percent)
	}
	switch c.Kind {
	case doc.Pie:
		start += `<c:spPr>` + paint(len(c.Labels)) + `</c:spPr>` // for a slice that is added later
		for j := range c.Labels {
			start += fmt.Sprintf(`<c:dPt><c:idx val="%d"/><c:bubble3D val="0"/><c:spPr>%s<a:ln w="12700">%s</a:ln></c:spPr></c:dPt>`, j, paint(j), Fill("bg1"))
		}
		return start + figures("0%", 0, 1) + data + `</c:ser>`
	case doc.Lines:
		if len(c.Labels) > 40 {
			marker = `<c:marker><c:symbol val="none"/></c:marker>`
		}
		return start + `<c:spPr><a:ln w="25400" cap="rnd">` + paint(i) + `<a:round/></a:ln></c:spPr>` + marker + data + `<c:smooth val="0"/></c:ser>`
	case doc.Scatter:
		return start + `<c:spPr>` + paint(i) + `<a:ln w="25400"><a:noFill/></a:ln></c:spPr>` + marker + `<c:xVal>` + numberRef(labels, c.X, "General") + `</c:xVal><c:yVal>` + numbers + `</c:yVal><c:smooth val="0"/></c:ser>`
	}
	if c.Labelled() {
		data = figures(c.ValueFormat().Code(), 1, 0) + data
	}
	return start + `<c:spPr>` + paint(i) + `</c:spPr><c:invertIfNegative val="0"/>` + data + `</c:ser>`
}

// Points lists what a chart last saw in its cells. An empty text is a gap.
func Points(prefix string, texts []string) string {
	var out strings.Builder
	fmt.Fprintf(&out, `<%sptCount val="%d"/>`, prefix, len(texts))
	for i, text := range texts {
		if text != "" {
			fmt.Fprintf(&out, `<%spt idx="%d"><%[1]sv>%[3]s</%[1]sv></%[1]spt>`, prefix, i, Escape(text))
		}
	}
	return out.String()
}

// Prefix returns an element's, with its colon.
func (n *Node) Prefix() string { return strings.TrimSuffix(n.tag(), n.Name) }

func textRef(cells string, texts []string) string {
	return `<c:strRef><c:f>` + Escape(cells) + `</c:f><c:strCache>` + Points("c:", texts) + `</c:strCache></c:strRef>`
}

func numberRef(cells string, values []float64, format string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		if !math.IsNaN(value) {
			texts[i] = grid.Plain(value)
		}
	}
	return `<c:numRef><c:f>` + Escape(cells) + `</c:f><c:numCache><c:formatCode>` + Escape(format) + `</c:formatCode>` + Points("c:", texts) + `</c:numCache></c:numRef>`
}

// Charts returns what a package's first charts show, leaving out those of kinds that we cannot draw.
func (p *Package) Charts(most int) (all []chart.Data) {
	for _, name := range p.Names(strings.Split(p.Main(), "/")[0] + "/charts") {
		root := p.Root(name).Child("chart")
		plots := root.Child("plotArea").Children("barChart", "lineChart", "pieChart", "scatterChart")
		if len(all) < most && len(plots) == 1 && !strings.HasSuffix(plots[0].Child("grouping").Attr("val"), "tacked") {
			if data := readChart(plots[0]); len(data.Labels) > 0 {
				data.Title = Paragraphs(root.Child("title"), " ")
				all = append(all, data)
			}
		}
	}
	return all
}

func readChart(plot *Node) chart.Data {
	const mostPoints, mostSeries = 5000, 12
	data := chart.Data{Kind: strings.TrimSuffix(plot.Name, "Chart"), Across: Paragraphs(plot.Parent.Child("valAx", "title"), " "), Format: doc.Format{Grouped: true}}
	cached := func(series *Node, count int, names ...string) (texts []string, numbers []float64) {
		for _, source := range series.Children(names...) {
			if counts := source.All("ptCount"); count < 0 && len(counts) > 0 {
				count = min(counts[0].Int("val"), mostPoints)
			}
		}
		texts, numbers = make([]string, max(count, 0)), make([]float64, max(count, 0))
		for _, source := range series.Children(names...) {
			for _, point := range source.All("pt") {
				if at := point.Int("idx"); at >= 0 && at < count {
					texts[at] = point.Child("v").Text()
				}
			}
		}
		for i, text := range texts {
			if value, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(value, 0) {
				numbers[i] = value
			} else {
				numbers[i] = math.NaN()
			}
		}
		return texts, numbers
	}
	for i, series := range plot.Children("ser") {
		if i == 0 {
			data.Labels, data.X = cached(series, -1, "cat", "xVal")
			code := series.Child("val", "numRef", "numCache", "formatCode").Text()
			_, fraction, _ := strings.Cut(strings.Split(code, ";")[0], ".")
			data.Format.Unit, data.Format.Decimals = grid.ParseFormat(code, false).Unit, min(strings.Count(fraction, "0"), 6)
		}
		if name, _ := cached(series, 1, "tx"); i < mostSeries {
			_, values := cached(series, len(data.Labels), "val", "yVal")
			data.Series = append(data.Series, chart.Series{Name: name[0], Values: values})
		}
	}
	return data
}

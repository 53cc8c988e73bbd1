package sheet

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/writer/chart"
	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/formula"
	"osagent/backend/internal/writer/ooxml"
)

// decorate adds a table's chart, and the names that a long one needs for its filter and to repeat its header in print.
func (b *Book) decorate(p placed) {
	if area, is := filtered(p.Table); is {
		area.Sheet = p.sheet.name
		cells := area.Fixed()
		b.editable(b.main).Ensure("definedNames", afterNames()...).Append(fmt.Sprintf(
			`<definedName name="_xlnm._FilterDatabase" localSheetId="%d" hidden="1">%s</definedName><definedName name="_xlnm.Print_Titles" localSheetId="%[1]d">%[3]s!$1:$1</definedName>`,
			slices.Index(b.sheets, p.sheet), ooxml.Escape(cells), ooxml.Escape(cells[:strings.LastIndex(cells, "!")])))
	}
	if p.Chart == nil {
		return
	}
	drawing := b.addDrawing(p.sheet)
	graphic := b.AddChart(drawing, ooxml.Chart{Data: chart.Of(p.Block), Cells: chartCells(p), TextSize: 10})
	b.anchor(drawing, formula.Cell{Row: 2, Column: len(p.Table.Columns) + 2}, chartWidth, chartHeight,
		`<xdr:graphicFrame macro=""><xdr:nvGraphicFramePr><xdr:cNvPr id="2" name="Chart" descr="`+ooxml.Escape(p.Chart.Title)+`"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr>`+
			`<xdr:xfrm>`+ooxml.Box(0, 0, 0, 0)+`</xdr:xfrm>`+graphic+`</xdr:graphicFrame>`)
}

// afterNames lists what follows definedNames in a workbook, calcPr first.
func afterNames() []string {
	return strings.Fields("calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst")
}

func chartCells(p placed) func(series int) (name, values string) {
	return func(series int) (name, values string) {
		column := p.Chart.Label + 1
		if series >= 0 {
			column = p.Chart.Series[series] + 1
		}
		rows := func(from, to int) string {
			return formula.Range{Sheet: p.sheet.name, From: formula.Cell{Row: from, Column: column}, To: formula.Cell{Row: to, Column: column}}.Fixed()
		}
		return rows(1, 1), rows(2, len(p.Table.Body())+1)
	}
}

// Embedded returns a chart for a document or a slide, with a workbook that has only the columns it draws.
func Embedded(ctx context.Context, block doc.Block, textSize int) (ooxml.Chart, error) {
	drawn, series := &doc.Table{Rows: make([][]doc.Cell, len(block.Table.Body()))}, []int{}
	for i, at := range append([]int{block.Chart.Label}, block.Chart.Series...) {
		drawn.Columns, series = append(drawn.Columns, block.Table.Columns[at]), append(series, i)
		for j, row := range block.Table.Body() {
			drawn.Rows[j] = append(drawn.Rows[j], doc.Cell{Value: row[at].Value})
		}
	}
	b := New(ctx, block.Chart.Title)
	p := placed{doc.Block{Table: drawn, Chart: &doc.Chart{Series: series[1:]}}, b.addSheet("Data")}
	if err := b.writeTable(p, false); err != nil {
		return ooxml.Chart{}, err
	}
	data, err := b.Bytes()
	return ooxml.Chart{Data: chart.Of(block), Cells: chartCells(p), Workbook: data, TextSize: textSize}, err
}

func (b *Book) addDrawing(s *worksheet) (part string) {
	part = b.FreeName("drawings/drawing%d.xml")
	id := b.Attach(s.part, "drawing", part, "drawing",
		ooxml.Header+`<xdr:wsDr xmlns:xdr="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing" xmlns:a="`+ooxml.Drawing+`" xmlns:r="`+ooxml.Links+`"/>`)
	b.Root(s.part).Append(`<drawing r:id="` + id + `"/>`)
	return part
}

func (b *Book) anchor(drawing string, at formula.Cell, width, height float64, shape string) {
	b.Root(drawing).Append(fmt.Sprintf(`<xdr:oneCellAnchor><xdr:from><xdr:col>%d</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>%d</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:from>`+
		`<xdr:ext cx="%d" cy="%d"/>%s<xdr:clientData/></xdr:oneCellAnchor>`, at.Column-1, at.Row-1, ooxml.EMU(width), ooxml.EMU(height), shape))
}

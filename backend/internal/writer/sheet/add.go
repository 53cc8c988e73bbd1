package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/tables"
	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/formula"
	"osagent/backend/internal/writer/ooxml"
)

const (
	// In points.
	rowHeight, lineHeight   = 18, 15
	chartWidth, chartHeight = 480, 290
	widestColumn            = 60 // characters
)

// placed is a table with the sheet that it goes on.
type placed struct {
	doc.Block
	sheet *worksheet
}

// Add gives each table a sheet, on which it starts at A1. Other text and pictures go on a sheet of notes.
func (b *Book) Add(d doc.Document) error {
	var all []placed
	var notes []doc.Block
	heading := ""
	for _, block := range d.Blocks {
		switch {
		case block.Table != nil:
			name := cmp.Or(heading, block.Table.Name, "Data")
			if block.Chart != nil && block.Chart.Alone {
				name = cmp.Or(heading, block.Chart.Title, "Chart")
			}
			all, heading = append(all, placed{block, b.addSheet(name)}), ""
		case block.Kind == doc.Heading:
			heading, notes = block.Text.String(), append(notes, block)
		case block.Kind != doc.Rule:
			notes = append(notes, block)
		}
	}
	if len(all) == 0 && len(b.sheets) == 0 {
		return errors.New("a spreadsheet needs rows: set data or rows, or put a Markdown table in content")
	}
	if err := b.fill(all, d.Letter); err != nil {
		return err
	}
	if len(all) == 0 || slices.ContainsFunc(notes, func(block doc.Block) bool { return block.Kind != doc.Heading }) {
		return b.addNotes(notes, d.Letter)
	}
	return nil
}

// fill writes tables that have formulas twice, since their results decide their formats and widths.
func (b *Book) fill(all []placed, letter bool) error {
	hasFormulas := false
	for _, p := range all {
		for _, row := range p.Table.Rows {
			for i, c := range row {
				if c.Formula == "" || c.Formula == doc.SumAbove {
					continue
				}
				var err error
				if row[i].Formula, err = b.check(c.Formula); err != nil {
					return err
				}
				hasFormulas = true
			}
		}
	}
	for _, p := range all {
		if err := b.writeTable(p, letter); err != nil {
			return err
		}
	}
	if hasFormulas {
		b.calculate(false)
		for _, p := range all {
			b.takeResults(p)
			if err := b.writeTable(p, letter); err != nil {
				return err
			}
			for _, c := range b.load(p.sheet).cells {
				if c.formula != "" {
					c.cache(formula.Value{}, false)
				}
			}
		}
		b.finish(false)
	}
	for _, p := range all {
		b.decorate(p)
	}
	return b.ctx.Err()
}

// check also holds a formula to the sheets that there are, since Excel takes any other for a file.
func (b *Book) check(text string) (string, error) {
	ranges, _ := formula.References(text)
	for _, r := range ranges {
		if r.Sheet != "" && b.named(r.Sheet) == nil {
			return "", fmt.Errorf("the formula =%.100s names no sheet that there is. %s", text, b.sheetNames())
		}
	}
	return formula.Check(text)
}

func (b *Book) sheetNames() string {
	var names []string
	for _, s := range b.sheets {
		names = append(names, strconv.Quote(s.name))
	}
	return "The sheets are " + strings.Join(names, ", ")
}

// takeResults puts them in the table. One that multiplies or adds amounts of money is money too.
func (b *Book) takeResults(p placed) {
	t := p.Table
	for j := range t.Columns {
		computed, decimals := false, 0
		for i, row := range t.Rows {
			if row[j].Formula == "" {
				continue
			}
			value, _ := b.stored(b.load(p.sheet).cells[formula.Cell{Row: i + 2, Column: j + 1}])
			row[j].Value, computed = tables.Value{IsNumber: value.Kind == formula.Number, Number: value.Number, Text: value.Text}, true
			ranges, _ := formula.References(row[j].Formula)
			for _, r := range ranges {
				if r.Sheet == "" && r.From.Column <= len(t.Columns) && !strings.Contains(row[j].Formula, "/") && !strings.Contains(row[j].Formula, "COUNT") {
					if format := t.Columns[r.From.Column-1].Format; format.Unit != "" && format.Unit != "%" {
						row[j].Unit, decimals = format.Unit, format.Decimals
					}
				}
			}
		}
		if computed {
			t.Settle(j)
			t.Columns[j].Format.Decimals = max(t.Columns[j].Format.Decimals, decimals)
		}
	}
}

func (b *Book) addSheet(wanted string) *worksheet {
	const longest = 31
	wanted = strings.Join(strings.FieldsFunc(wanted, func(r rune) bool { return r <= ' ' || r > 0xffff || strings.ContainsRune(`\/?*[]:`, r) }), " ")
	name := ""
	for n := 1; name == "" || b.named(name) != nil || strings.EqualFold(name, "History"); n++ { // Excel keeps that one for itself
		suffix := strings.TrimSuffix(fmt.Sprint(" ", n), " 1")
		name = cmp.Or(strings.Trim(fmt.Sprintf("%.*s", longest-len(suffix), wanted), "' "), "Sheet") + suffix
	}
	number := 1
	for _, s := range b.sheets {
		number = max(number, s.entry.Int("sheetId")+1)
	}
	s := &worksheet{name: name, part: b.FreeName("worksheets/sheet%d.xml")}
	id := b.Attach(b.main, "worksheet", s.part, "spreadsheetml.worksheet", ooxml.Header+`<worksheet xmlns="`+space+`" xmlns:r="`+ooxml.Links+`"/>`)
	s.entry = b.Declared(b.main, "", space, "r", ooxml.Links).Child("sheets").Append(fmt.Sprintf(`<sheet name="%s" sheetId="%d" r:id="%s"/>`, ooxml.Escape(name), number, id))
	b.sheets = append(b.sheets, s)
	return s
}

// frame is a sheet around its rows. It prints on one page's width.
func frame(last formula.Cell, view string, widths []float64, rows, filter string, landscape, letter bool) string {
	var columns strings.Builder
	for i, width := range widths {
		fmt.Fprintf(&columns, `<col min="%d" max="%[1]d" width="%.1f" customWidth="1"/>`, i+1, width)
	}
	return fmt.Sprintf(`<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><dimension ref="A1:%v"/><sheetViews><sheetView showGridLines="0" workbookViewId="0"%s</sheetView></sheetViews>`+
		`<sheetFormatPr defaultRowHeight="%d" customHeight="1"/><cols>%s</cols><sheetData>%s</sheetData>%s<pageMargins left="0.6" right="0.6" top="0.7" bottom="0.7" header="0.3" footer="0.3"/>`+
		`<pageSetup paperSize="%d" fitToHeight="0" orientation="%s"/>`,
		last, view, rowHeight, columns.String(), rows, filter, map[bool]int{true: 1, false: 9}[letter], map[bool]string{true: "landscape", false: "portrait"}[landscape])
}

func linesIn(text string, width float64) (count int) {
	for line := range strings.SplitSeq(text, "\n") {
		count += max(int(math.Ceil(float64(doc.Width(line))*1.1/width)), 1)
	}
	return count
}

func rowStart(number, lines int) string {
	const tallest = 409
	return fmt.Sprintf(`<row r="%d" ht="%d" customHeight="1">`, number, min(rowHeight+lineHeight*(lines-1), tallest))
}

// filtered is the table without its total, if it is long enough to be worth sorting.
func filtered(t *doc.Table) (area formula.Range, is bool) {
	return formula.Range{From: formula.Cell{Row: 1, Column: 1}, To: formula.Cell{Row: len(t.Body()) + 1, Column: len(t.Columns)}}, len(t.Body()) > 12
}

func (b *Book) writeTable(p placed, letter bool) error {
	const padding = 5 // characters, for the indent and a filter's button
	t := p.Table
	if len(t.Rows) >= formula.MaxRows {
		return fmt.Errorf("a sheet holds %d rows. Choose some with sql", formula.MaxRows)
	}
	_, longest := t.Widths()
	widths, whole := make([]float64, len(longest)), 0.0
	var out strings.Builder
	area, hasFilter := filtered(t)
	looks := make([]look, len(t.Columns))
	out.WriteString(`<row r="1" ht="24" customHeight="1">`)
	for j, column := range t.Columns {
		widths[j] = min(max(longest[j]*1.1+padding, 12), widestColumn)
		whole += widths[j]
		saved, err := b.contentOf(doc.Cell{Value: tables.Value{Text: column.Name}}, column)
		if err != nil {
			return err
		}
		if looks[j].align = column.Align; column.Align == "left" {
			looks[j] = look{align: map[bool]string{true: "right", false: "left"}[t.RightToLeft()], indent: 1}
		}
		style := look{role: header, align: looks[j].align, indent: looks[j].indent, wraps: true}
		if hasFilter && style.align == "right" {
			style.indent = 2
		}
		b.writeCell(&out, formula.Cell{Row: 1, Column: j + 1}, saved, style)
	}
	out.WriteString("</row>")
	for i, row := range t.Rows {
		lines := 1
		var cells strings.Builder
		for j, c := range row {
			at, style := formula.Cell{Row: i + 2, Column: j + 1}, looks[j]
			saved, err := b.contentOf(c, t.Columns[j])
			if err != nil {
				return err
			}
			if c.Formula == doc.SumAbove {
				// A subtotal follows the filter, and Excel leaves its row out when it sorts.
				saved.inner = fmt.Sprintf("<f>%s%s2:%[2]s%d)</f><v>%s</v>", map[bool]string{true: "SUBTOTAL(109,", false: "SUM("}[hasFilter], formula.Letters(at.Column), at.Row-1, formula.Value{Kind: formula.Number, Number: c.Number})
			}
			if t.Total && i == len(t.Rows)-1 {
				style.role = total
			}
			if saved.kind == "s" {
				count := linesIn(c.Text, widths[j]-padding+1)
				lines, style.wraps, style.quoted = max(lines, count), count > 1, needsQuote(c.Text)
			}
			b.writeCell(&cells, at, saved, style)
		}
		out.WriteString(rowStart(i+2, lines) + cells.String() + "</row>")
	}
	view, filter := `><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>`, ""
	if t.RightToLeft() {
		view = ` rightToLeft="1"` + view
	}
	if hasFilter {
		filter = `<autoFilter ref="A1:` + area.To.String() + `"/>`
	}
	b.Root(p.sheet.part).SetInner(frame(formula.Cell{Row: len(t.Rows) + 1, Column: len(t.Columns)}, view, widths, out.String(), filter, whole > 95 || p.Chart != nil, letter))
	p.sheet.cells = nil
	return b.ctx.Err()
}

func (b *Book) writeCell(out *strings.Builder, at formula.Cell, saved content, style look) {
	if style.code = saved.code; saved.kind != "" {
		saved.kind = ` t="` + saved.kind + `"`
	}
	out.WriteString(`<c r="` + at.String() + `" s="` + strconv.Itoa(b.styles.of(style)) + `"` + saved.kind + ">" + saved.inner + "</c>")
}

func (b *Book) addNotes(blocks []doc.Block, letter bool) error {
	const width = 90
	s, at, pictures := b.addSheet("Notes"), formula.Cell{Row: 1, Column: 1}, map[int]doc.Block{}
	var rows strings.Builder
	for _, block := range blocks {
		text, style := block.Text.String(), look{role: note, wraps: true, quoted: true}
		switch {
		case block.Kind == doc.Picture:
			_, height := block.Image.Fit(chartWidth, chartHeight)
			pictures[at.Row], at.Row = block, at.Row+int(height/rowHeight)+1
		case block.Kind == doc.Heading:
			style.role = title
		case block.Numbered:
			text = fmt.Sprint(strings.Repeat("    ", block.Level-1), block.Number, ". ", text)
		case block.Kind == doc.Item:
			text = strings.Repeat("    ", block.Level-1) + "• " + text
		}
		if doc.RightToLeft(text) {
			style.align = "right"
		}
		saved, err := b.contentOf(doc.Cell{Value: tables.Value{Text: text}}, doc.Column{})
		if err != nil {
			return err
		}
		rows.WriteString(rowStart(at.Row, linesIn(text, width)+int(style.role-note)))
		b.writeCell(&rows, at, saved, style)
		rows.WriteString("</row>")
		at.Row++
	}
	b.Root(s.part).SetInner(frame(at, ">", []float64{width}, rows.String(), "", false, letter))
	for row, drawing := 1, ""; row < at.Row; row++ {
		if block, is := pictures[row]; is {
			if drawing == "" {
				drawing = b.addDrawing(s)
			}
			w, h := block.Image.Fit(chartWidth, chartHeight)
			b.anchor(drawing, formula.Cell{Row: row, Column: 1}, w, h, fmt.Sprintf(`<xdr:pic><xdr:nvPicPr><xdr:cNvPr id="%d" name="Picture" descr="%s"/><xdr:cNvPicPr/></xdr:nvPicPr>%s</xdr:pic>`,
				row+1, ooxml.Escape(block.Text.String()), ooxml.PictureBody("xdr", b.AddImage(drawing, block.Image), 0, 0, w, h)))
		}
	}
	return nil
}

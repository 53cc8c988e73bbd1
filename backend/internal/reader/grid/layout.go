package grid

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Table is a part of a sheet.
type Table struct {
	// Above and Below are the titles and remarks around it.
	Above, Below []Row
	// Header has no cells if the table has none.
	Header Row
	// Left is its first column, and Right is past its last.
	Left, Right int
	// first and last are the numbers of its rows of data.
	first, last int
	sheet       Sheet
}

// Rows yields the data, without any repeat of the header.
func (t Table) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for row := range t.sheet.Rows {
			if row.Number > t.last || row.Number >= t.first && !sameText(row, t.Header) && !yield(row) {
				return
			}
		}
	}
}

func sameText(a, b Row) bool {
	return slices.EqualFunc(a.Cells, b.Cells, func(a, b Cell) bool { return a.Text == b.Text })
}

const (
	// NoHeader tells Tables that the first row is data.
	NoHeader = -1
	// headRows is how far down a header is looked for, and tailRows how many remarks may follow a table.
	headRows, tailRows = 60, 20
	maxTables          = 20
)

// Tables finds the sheet's tables, of which it has one unless a blank row and a new
// header start another. Header is the number of the header's row, NoHeader, or 0 to find it.
func (s Sheet) Tables(header int) (tables []Table) {
	for from := 0; from >= 0; {
		var head []Row
		for row := range s.Rows {
			if row.Number >= max(from, header) {
				if head = append(head, row); len(head) == headRows {
					break
				}
			}
		}
		if len(head) == 0 {
			break
		}
		table := Table{sheet: s}
		at, named := 0, header > 0
		if header == 0 {
			at, named = findHeader(head)
		}
		if table.Above, table.first = head[:at], head[at].Number; named {
			table.Header, table.first = head[at], head[at].Number+1
			if below := head[at+1:]; len(below) > 1 && isUnits(below[0], below[1:]) {
				table.Above, table.first = slices.Concat(head[:at], below[:1]), below[0].Number+1
			}
		}
		from = table.measure(header == 0 && len(tables) < maxTables-1)
		tables = append(tables, table)
	}
	return tables
}

// findHeader returns where a table starts among a sheet's first rows, and whether that row names the columns.
func findHeader(rows []Row) (at int, named bool) {
	counts, usual := map[int]int{}, 1
	for i, row := range rows {
		if i > 1 && gapBetween(rows[i-1], row) && counts[usual] > 2 && usual > 2 {
			break
		}
		filled := row.Filled()
		if counts[filled]++; filled > 1 && !isComment(row) && (usual == 1 || counts[filled]*filled >= counts[usual]*usual) {
			usual = filled
		}
	}
	for at < len(rows)-1 && isAboveHeader(rows[at:], usual) {
		at++
	}
	if at == len(rows)-1 && rows[at].Filled() < usual {
		at = 0
	}
	return at, !isData(rows[at], rows[at+1:])
}

// isAboveHeader reports whether the first of two or more rows is a title, a comment or names for groups of columns.
func isAboveHeader(rows []Row, usual int) bool {
	row, next, filled := rows[0], rows[1], rows[0].Filled()
	nextIsHeader := isLabels(next) && len(rows) > 2 && !isLabels(rows[2])
	switch {
	case isComment(row):
		return filled != usual || usual == 1 && isLabels(next) || isComment(next) || nextIsHeader
	case filled*2 <= usual && (filled == 1 || isLabels(next) || filled == 2 && len(row.Cells) < len(next.Cells)):
		return true
	case usual == 1:
		return nextIsHeader && gapBetween(row, next)
	case !gapBetween(row, next) && len(row.Cells) == len(next.Cells) && namesEachColumn(row):
		return endsPreamble(rows, usual) // a row of data may have only words too
	case next.Filled() > filled:
		return nextIsHeader || isLabels(next) && !isLabels(row) || endsPreamble(rows, usual)
	}
	return nextIsHeader && (gapBetween(row, next) || next.Filled() == filled && namesValues(next, rows[2]) > 1 && !isUnits(next, rows[2:])) || endsPreamble(rows, usual)
}

// namesEachColumn reports whether a row has a name of its own for every column, but perhaps the first.
func namesEachColumn(row Row) bool {
	seen := map[string]bool{}
	for _, cell := range row.Cells[1:] {
		if cell.Text == "" || seen[cell.Text] || isValue(cell) && (!isPeriod(cell) || row.At(0).Text == "") {
			return false
		}
		seen[cell.Text] = true
	}
	return len(seen) > 1 && !isValue(row.At(0))
}

// namesValues counts a row's words that stand over values.
func namesValues(row, data Row) (count int) {
	for column, cell := range row.Cells {
		if !IsMissing(cell.Text) && !isValue(cell) && isValue(data.At(column)) {
			count++
		}
	}
	return count
}

// endsPreamble reports whether rows start with a few like "Account: 123", which a blank row and a wider header follow.
func endsPreamble(rows []Row, usual int) bool {
	for i := 1; i < min(len(rows), 12) && rows[i-1].Filled() < usual; i++ {
		if gapBetween(rows[i-1], rows[i]) && isLabels(rows[i]) && rows[i].Filled() >= usual {
			return true
		}
	}
	return false
}

// isUnits reports whether a row under the header has only what is in brackets, or short words where the data has values.
func isUnits(row Row, data []Row) bool {
	for column, cell := range row.Cells {
		overValues := !isValue(cell) && len(cell.Text) <= 5 && row.At(0).Text == "" && isValue(data[0].At(column))
		if !IsMissing(cell.Text) && !overValues && (!strings.ContainsAny(cell.Text[:1], "([") || isValue(cell)) {
			return false
		}
	}
	return !isLabels(data[0])
}

func gapBetween(row, next Row) bool { return next.Number > row.Number+row.Lines+1 }

func isComment(row Row) bool {
	first := row.At(0).Text
	return strings.HasPrefix(first, "# ") || row.Filled() == 1 && (strings.HasPrefix(first, "```") || strings.HasPrefix(first, "#") && strings.Contains(first, " "))
}

// isValue reports whether a cell looks like a number or a date, and so not like a name.
func isValue(cell Cell) bool {
	digits, letters := 0, 0
	for _, r := range cell.Text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			if letters++; digits == 0 && len(cell.Text) < 8 { // Q1, FY2024
				return false
			}
		}
	}
	return cell.Format != nil || digits > letters && (digits > 5 || letters == 0 || !strings.Contains(cell.Text, " ") || !hasYear(cell.Text)) // Jan 2024, 2024 Q1
}

func hasYear(text string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), func(digits string) bool {
		return len(digits) == 4 && digits >= "1900" && digits <= "2100"
	})
}

func isLabels(row Row) bool { return !slices.ContainsFunc(row.Cells, isValue) }

// isData tells a first row of data from a header, which may have years or months for names.
func isData(first Row, below []Row) bool {
	values, periods := 0, 0
	for column, cell := range first.Cells {
		under, periodsUnder := 0, 0
		for _, row := range below {
			if isValue(row.At(column)) {
				under++
			}
			if isPeriod(row.At(column)) {
				periodsUnder++
			}
		}
		if !isValue(cell) {
			if under*2 > len(below) && len(cell.Text) > 0 && !IsMissing(cell.Text) {
				return false
			}
			continue
		}
		if values++; isPeriod(cell) && len(below) > 0 && (periodsUnder*2 < len(below) || !isPeriod(below[0].At(column))) {
			periods++
		}
	}
	return values > periods
}

func isPeriod(cell Cell) bool {
	if year, err := strconv.Atoi(cell.Text); err == nil || cell.IsNumber() {
		return year >= 1900 && year <= 2100
	}
	dotted := strings.Count(cell.Text, ".") == 2 || len(cell.Text) == len("01.2024") && cell.Text[2] == '.'
	return strings.ContainsAny(strings.TrimPrefix(cell.Text, "-"), "-/") || hasYear(cell.Text) && (dotted || strings.ContainsFunc(cell.Text, unicode.IsLetter))
}

// IsMissing reports whether text is one of the usual ways to write that there is no value.
func IsMissing(text string) bool {
	if len(text) > len("null") {
		return false
	}
	switch strings.ToLower(text) {
	case "", "-", "--", "–", "—", ".", "..", "?", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "nil", `\n`:
		return true
	}
	return false
}

// measure finds where the table ends, and returns the row at which another starts, or -1.
func (t *Table) measure(split bool) (next int) {
	var tail []Row // the rows since the last one that is surely data
	previous, data, hasValues, width := t.Header, Row{}, false, t.Header.Filled()
	t.Left, t.Right, t.last, next = len(t.Header.Cells), len(t.Header.Cells), t.first-1, -1
	if width == 0 {
		t.Left = maxColumns
	}
	take := func(rows ...Row) {
		for _, row := range rows {
			t.Left = min(t.Left, slices.IndexFunc(row.Cells, func(cell Cell) bool { return cell.Text != "" }))
			t.Right, t.last = max(t.Right, len(row.Cells)), max(t.last, row.Number)
		}
	}
	if width > 0 {
		take(t.Header)
	}
	var candidate []Row // a title and labels after a gap, which start a table if values follow
	for row := range t.sheet.Rows {
		if row.Number < t.first {
			continue
		}
		filled, gap := row.Filled(), gapBetween(previous, row)
		previous, width = row, max(width, min(filled, 2))
		if len(candidate) > 0 && namesValues(candidate[len(candidate)-1], row) > 0 {
			next, candidate = candidate[0].Number, nil
			break
		}
		if len(candidate) > 0 {
			take(candidate...)
			candidate = nil
		}
		switch {
		case split && hasValues && filled > 1 && isLabels(row) && !sameText(row, t.Header) && (gap || len(tail) > 0):
			candidate, tail = slices.Concat(tail, []Row{row}), nil
		case filled == 1 && (width > 1 || isComment(row)) && len(tail) < tailRows && isRemark(row, data, gap || len(tail) > 0, width):
			tail = append(tail, row)
		default:
			take(append(tail, row)...)
			tail, data, hasValues = nil, row, hasValues || !isLabels(row)
		}
	}
	take(candidate...)
	t.Below, t.Left = tail, min(t.Left, t.Right)
	return next
}

// isRemark tells a lone cell under a table from a row of data that has only one value.
func isRemark(row, data Row, apart bool, width int) bool {
	cell := row.Cells[len(row.Cells)-1]
	labelled := strings.Contains(cell.Text, ": ")
	misplaced := isValue(data.At(len(row.Cells) - 1))
	return isComment(row) || !isValue(cell) && (apart || misplaced || width > 2 && labelled) || apart && labelled
}

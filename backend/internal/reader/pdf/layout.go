package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"osagent/backend/internal/reader/markup"
)

// A PDF has only placed text, so paragraphs, headings and tables are told from where it stands and how large it is.

// cell is lines that stand under each other, and row is cells side by side. Ordinary text is a row of one.
type (
	cell struct {
		box
		lines []piece
	}
	row []cell
)

// tallestCell is in lines. Taller text beside other text is a column of the page.
const tallestCell = 10

// touch is by how many points the boxes of neighbours may overlap.
const touch = 1

func (c *cell) add(line piece) { c.box, c.lines = c.union(line.box), append(c.lines, line) }

// takes reports whether a line could be the next of this cell.
func (c cell) takes(line box) bool {
	last := c.lines[len(c.lines)-1]
	return c.gap(line) < 0 && line.top > last.top && !last.level(line) && line.top-last.bottom < last.height()*0.45
}

func (c cell) text() string {
	var text strings.Builder
	for i, line := range c.lines {
		whole, broken := strings.CutSuffix(line.text, string(softHyphen))
		text.WriteString(whole)
		if i == len(c.lines)-1 {
			if broken {
				text.WriteByte('-')
			}
		} else if next, _ := utf8.DecodeRuneInString(c.lines[i+1].text); broken && !unicode.IsLower(next) {
			text.WriteByte('-')
		} else if !broken && !unicode.In(next, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			text.WriteByte(' ')
		}
	}
	return strings.ReplaceAll(text.String(), string(softHyphen), "-")
}

func (r row) box() box {
	all := r[0].box
	for _, c := range r {
		all = all.union(c.box)
	}
	return all
}

func (r row) isBeside(line box) bool {
	return r.box().level(line) && r.clearOf(line)
}

// rowsOf relies on a table being drawn a cell at a time.
func rowsOf(pieces []piece) (rows []row) {
	for _, p := range pieces {
		alone := cell{p.box, []piece{p}}
		if len(rows) == 0 {
			rows = append(rows, row{alone})
			continue
		}
		current := &rows[len(rows)-1]
		last := &(*current)[len(*current)-1]
		switch first := firstCell(rows, p); {
		case len(*current) > 1 && last.takes(p.box) && (*current)[:len(*current)-1].clearOf(p.box):
			last.add(p)
		case len(*current) > 1 && len(*current) < 100 && (current.isBeside(p.box) || startsAbove(rows[:len(rows)-1], *current, p)):
			*current = append(*current, alone)
		case len(first.lines) > 0:
			rows = append(rows[:len(rows)-len(first.lines)], row{first, alone})
		default:
			rows = append(rows, row{alone})
		}
	}
	return rows
}

func (r row) clearOf(line box) bool {
	return !slices.ContainsFunc(r, func(c cell) bool { return c.gap(line) < -touch })
}

// startsAbove reports whether a line could start a taller cell of a row whose cells are centred or set at the bottom.
func startsAbove(earlier []row, r row, next piece) bool {
	all, highest := r.box(), 1.5*next.height()
	if len(earlier) > 0 {
		above := earlier[len(earlier)-1]
		if next.top < above.box().bottom-touch {
			return false
		} else if len(above) > 1 {
			highest = tallestCell * next.height()
		}
	}
	return next.left >= all.right-touch && next.top <= all.top && all.top-next.top < highest && next.points() == r[0].lines[0].points()
}

// firstCell returns the latest lines, if a new one stands beside them: they then were a row's first cell.
func firstCell(rows []row, next piece) (first cell) {
	for i := len(rows) - 1; i >= max(len(rows)-tallestCell, 0) && len(rows[i]) == 1; i-- {
		stack := cell{rows[i][0].box, slices.Clone(rows[i][0].lines)}
		if stack.gap(next.box) < -touch || i < len(rows)-1 && !stack.takes(rows[i+1][0].box) {
			break
		}
		for _, below := range rows[i+1:] {
			stack.add(below[0].lines[0])
		}
		if len(first.lines) > 0 {
			// Beside a centred cell, as much may stand above the new line as below it.
			if top := stack.lines[0]; next.top-stack.top > stack.bottom-next.bottom+next.height()/3 || top.bold != first.lines[0].bold || top.points() != first.lines[0].points() {
				break
			}
			first = stack
		} else if stack.level(next.box) || startsAbove(rows[:i], row{stack}, next) ||
			stack.top >= next.top && stack.top < next.bottom+next.height() && (i == 0 || len(rows[i-1]) > 1) {
			first = stack
		}
	}
	return first
}

func layOut(pieces []piece, body int) *markup.Text {
	out, rows := new(markup.Text), rowsOf(pieces)
	var prose []piece
	for len(rows) > 0 {
		length := tableLength(rows)
		if length > 0 {
			writeProse(out, prose, body)
			out.Table(align(rows[:length]))
			prose, rows = nil, rows[length:]
			continue
		}
		if r := rows[0]; len(r) > 1 && !slices.ContainsFunc(r, func(c cell) bool { return len(c.lines) > 1 }) {
			line := r[0].lines[0]
			for _, c := range r[1:] {
				line.box, line.text, line.bold = line.union(c.box), line.text+" "+c.lines[0].text, line.bold && c.lines[0].bold
			}
			prose = append(prose, line)
		} else {
			for _, c := range r {
				prose = append(prose, c.lines...)
			}
		}
		rows = rows[1:]
	}
	writeProse(out, prose, body)
	return out
}

// tableLength returns how many of the first rows are a table, or 0.
func tableLength(rows []row) (length int) {
	if len(rows[0]) < 2 || slices.ContainsFunc(rows[0], func(c cell) bool { return len(c.lines) > tallestCell }) {
		return 0
	}
	for i := 1; i < len(rows) && i-max(length, 1) < 3; i++ {
		above, here := rows[i-1].box(), rows[i].box()
		crossed := 0
		for _, c := range rows[0] {
			if c.gap(here) < -touch {
				crossed++
			}
		}
		line := rows[i][0].lines[0]
		if here.top < above.top || here.top-above.bottom > 2.2*line.height() || len(rows[i]) == 1 && (crossed > 1 || line.size > rows[0][0].lines[0].size*1.1) {
			break
		}
		if len(rows[i]) > 1 {
			length = i + 1
		}
	}
	if length > 0 && len(rows[0]) == 2 && isSectionNumber(rows[0][0].text()) && rows[0][1].lines[0].bold {
		return 0
	}
	return length
}

// align puts cells in columns, so that an empty cell leaves a gap and does not shift the others.
func align(rows []row) [][]string {
	var columns []box
	for _, r := range slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return len(b) - len(a) }) {
		cells := slices.SortedFunc(slices.Values(r), func(a, b cell) int { return cmp.Compare(a.left, b.left) })
		full := len(cells) == len(columns)
		for i, c := range cells {
			full = full && !slices.ContainsFunc(overlapped(columns, c.box), func(at int) bool { return at != i })
		}
		for i, c := range cells {
			switch over := overlapped(columns, c.box); {
			case full: // such as numbers at the right, under a heading at the left
				columns[i] = columns[i].union(c.box)
			case len(over) == 1:
				columns[over[0]] = columns[over[0]].union(c.box)
			case len(over) == 0:
				columns = append(columns, c.box)
			}
		}
		slices.SortFunc(columns, func(a, b box) int { return cmp.Compare(a.left, b.left) })
	}
	table := make([][]string, len(rows))
	for i, r := range rows {
		table[i] = make([]string, len(columns))
		for _, c := range r {
			at := append(overlapped(columns, c.box), 0)[0]
			table[i][at] = strings.TrimSpace(table[i][at] + " " + c.text())
		}
	}
	return closeUp(table)
}

// overlapped returns the columns that a cell reaches into. Neighbours may touch.
func overlapped(columns []box, cell box) (found []int) {
	for at, column := range columns {
		if column.gap(cell) < -min(touch, (cell.right-cell.left)/2) {
			found = append(found, at)
		}
	}
	return found
}

// closeUp joins a column that has only a heading to its neighbour that has none.
func closeUp(table [][]string) [][]string {
	for at := len(table[0]) - 2; at >= 0; at-- {
		bare := func(column int) bool {
			return !slices.ContainsFunc(table[1:], func(cells []string) bool { return cells[column] != "" })
		}
		if at+1 < len(table[0]) && (bare(at) && table[0][at+1] == "" || bare(at+1) && table[0][at] == "" && (at+2 == len(table[0]) || table[0][at+2] != "")) {
			for i, cells := range table {
				cells[at] += cells[at+1]
				table[i] = slices.Delete(cells, at+1, at+2)
			}
		}
	}
	return table
}

func writeProse(out *markup.Text, lines []piece, body int) {
	for len(lines) > 0 {
		first := lines[0]
		paragraph := cell{first.box, []piece{first}}
		var text []string
		sentence := paragraph
		for lines = lines[1:]; len(lines) > 0; lines = lines[1:] {
			next, last := lines[0], paragraph.lines[len(paragraph.lines)-1]
			mark, _, _ := strings.Cut(next.text, " ")
			right := max(paragraph.right, next.right)
			// A line that ends although the next word had room was ended on purpose.
			ended := right-last.right > (next.right-next.left)*float64(len(mark)+2)/float64(len(next.text))+last.height()
			initial, _ := utf8.DecodeRuneInString(next.text)
			spacedOut := !ended && unicode.IsLower(initial) && next.top > last.top && next.top-last.bottom < last.height()*1.5
			if !paragraph.takes(next.box) && !spacedOut || next.points() != last.points() || next.bold != last.bold && (ended || len(paragraph.lines) == 1) || isBullet(mark) || ended && isListMark(mark) {
				break
			}
			if paragraph.add(next); ended {
				text, sentence = append(text, sentence.text()), cell{next.box, nil}
			}
			sentence.add(next)
		}
		whole := strings.Join(append(text, sentence.text()), "\n")
		mark, rest, _ := strings.Cut(whole, " ")
		switch level := headingLevel(paragraph, whole, body); {
		case isBullet(mark):
			out.Item(0, "-", rest)
		case level > 0:
			out.Heading(level, whole)
		default:
			out.Paragraph(whole)
		}
	}
}

func headingLevel(paragraph cell, text string, body int) int {
	if len(paragraph.lines) > 3 || len(text) > 200 || !strings.ContainsFunc(text, unicode.IsLetter) {
		return 0
	}
	for i, ratio := range []float64{1.65, 1.4, 1.25, 1.12} {
		if float64(paragraph.lines[0].points()) >= float64(body)*ratio {
			return i + 1
		}
	}
	if first := paragraph.lines[0]; first.bold && first.points() >= body && len(paragraph.lines) == 1 && len(text) < 80 && !strings.HasSuffix(text, ".") {
		return 5
	}
	return 0
}

func isBullet(text string) bool {
	return utf8.RuneCountInString(text) == 1 && strings.ContainsAny(text, "•◦▪●○■□‣∙·")
}

// isListMark reports whether text is such as "•", "1." or "(a)".
func isListMark(text string) bool {
	inner := strings.TrimPrefix(strings.TrimRight(text, ".)"), "(")
	return isBullet(text) || inner != text && inner != "" &&
		(len(inner) <= 2 && strings.Trim(inner, "0123456789") == "" && text[0] != '(' || len(inner) == 1 && unicode.IsLetter(rune(inner[0])) || strings.Trim(inner, "ivx") == "")
}

func isSectionNumber(text string) bool { return strings.Trim(text, "0123456789.") == "" }

package grid

import (
	"fmt"
	"strings"
)

// CSV reads delimited text that has Unix line ends. The delimiter is found from the
// text, and likely wins a tie. The encoding/csv package is of no use here: it either
// refuses a quote inside a cell, as in 5" disk, or lets an unclosed one swallow the rows below.
func CSV(text string, likely byte) (Sheet, error) {
	text = strings.TrimRight(text, "\x1a\x00")
	first, rest, _ := strings.Cut(text, "\n")
	var start scanner
	if stated := strings.Trim(first, `"`); len(stated) == len("sep=;") && strings.EqualFold(stated[:4], "sep=") {
		start = scanner{text: rest, line: 2, delimiter: stated[4]}
	} else {
		start = scanner{text: text, line: 1, delimiter: sniff(text, likely)}
	}
	check := start
	for check.text != "" {
		if check.row(); check.unclosed > 0 {
			return Sheet{}, fmt.Errorf("the quotation mark that opens a cell on line %d is not closed", check.unclosed)
		}
	}
	return Sheet{Rows: func(yield func(Row) bool) {
		for s := start; s.text != ""; {
			if row := s.row(); len(row.Cells) > 0 && !yield(row) {
				return
			}
		}
	}}, nil
}

// sniff takes the delimiter that gives most rows one width. It returns a line end for a single column.
func sniff(text string, likely byte) byte {
	const sampleRows = 200
	best, bestScore := byte('\n'), 0.0
	for _, delimiter := range []byte{'\t', ';', ',', '|'} {
		s, widths, rows, firstWidth, numbers := scanner{text: text, delimiter: delimiter}, map[int]int{}, 0, 0, 0
		for s.text != "" && rows < sampleRows {
			if row := s.row(); len(row.Cells) > 0 {
				if rows++; rows == 1 {
					firstWidth = s.width
				}
				if widths[s.width]++; s.width == 2 && isSplitNumber(row) {
					numbers++
				}
			}
		}
		usual := 0
		for width, count := range widths {
			if width > 1 && (count > widths[usual] || count == widths[usual] && width > usual) {
				usual = width
			}
		}
		// Under a header with no comma, 12,50 is one number, and a comma in a few rows is only text.
		if usual == 0 || firstWidth == 1 && (delimiter == ',' && numbers == widths[usual] || widths[usual] == 1 && rows > 2 || widths[usual]*4 < rows) {
			continue
		}
		score := float64(widths[usual]-s.strays) / float64(rows)
		switch delimiter { // commas come with decimals and prose, and the others seldom by chance
		case '\t', ';':
			score *= 1.02
		case likely:
			score *= 1.01
		}
		if score = max(score, 0.001); score > bestScore {
			best, bestScore = delimiter, score
		}
	}
	return best
}

func isSplitNumber(row Row) bool {
	whole, fraction := row.At(0).Text, row.At(1).Text
	return whole != "" && fraction != "" && strings.Trim(whole, "-+0123456789. $€£") == "" && strings.Trim(fraction, "0123456789. %€") == ""
}

type scanner struct {
	text      string
	delimiter byte
	line      int
	// width counts the last row's cells, with the empty ones.
	width int
	// strays counts closing quotes that no delimiter follows, and unclosed is the line of a quote that has no end.
	strays, unclosed int
}

func (s *scanner) row() Row {
	row := Row{Number: s.line, Cells: make([]Cell, 0, min(s.width, 1024))}
	s.width = 0
	for more := true; more; s.width++ {
		var text string
		if text, more = s.cell(); text != "" {
			row.Cells = append(append(row.Cells, make([]Cell, s.width-len(row.Cells))...), Cell{Text: text})
		}
		if s.width >= maxColumns {
			s.width--
			row.Cells = row.Cells[:min(len(row.Cells), maxColumns)]
		}
	}
	row.Lines, row.Width = s.line-row.Number, s.width
	s.line++
	return row
}

// maxColumns is one more than a table may have, so that a wider one is noticed.
const maxColumns = 16385

func (s *scanner) cell() (text string, more bool) {
	if rest := strings.TrimLeft(s.text, " "); strings.HasPrefix(rest, `"`) {
		if inner, after, closed := s.quoted(rest[1:]); closed {
			s.line += strings.Count(inner, "\n")
			text, s.text = strings.ReplaceAll(inner, `""`, `"`), after
		}
	}
	end := 0
	for end < len(s.text) && s.text[end] != s.delimiter && s.text[end] != '\n' {
		end++
	}
	text, more = strings.TrimSpace(text+s.text[:end]), end < len(s.text) && s.text[end] != '\n'
	s.text = s.text[min(end+1, len(s.text)):]
	if len(text) > 3 && strings.HasPrefix(text, `="`) && strings.Count(text, `"`) == 2 && strings.HasSuffix(text, `"`) { // how exports keep a leading zero
		text = text[2 : len(text)-1]
	}
	return text, more
}

// quoted finds the end of a cell that began with a quote. One that is closed
// early on its own line, as in `"Best" of all`, is taken as plain text.
func (s *scanner) quoted(text string) (inner, after string, closed bool) {
	for at := 0; s.unclosed == 0; at += 2 {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			break
		}
		if at += next; strings.HasPrefix(text[at:], `""`) {
			continue
		}
		inner, after = text[:at], strings.TrimLeft(text[at+1:], " ")
		if after == "" || after[0] == s.delimiter || after[0] == '\n' {
			return inner, after, true
		}
		if s.strays++; !strings.Contains(inner, "\n") {
			return "", "", false
		}
		break
	}
	if s.unclosed == 0 {
		s.unclosed = max(s.line, 1)
	}
	return "", "", false
}

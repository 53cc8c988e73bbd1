package artifact

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"osagent/backend/protocol"
)

const (
	mostRows    = 50
	mostColumns = 50
	longestCell = 300
)

// table reads text as spreadsheets save it. Every row that it returns has as many cells.
func table(text string, tabsFirst, whole bool) protocol.Preview {
	delimiters := []rune{',', ';', '\t', '|'}
	if tabsFirst {
		delimiters = []rune{'\t', ',', ';', '|'}
	}
	if line, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(strings.ToLower(strings.Trim(line, `"`)), "sep=") { // Excel's own hint
		if named, size := utf8.DecodeRuneInString(strings.Trim(line, `"`)[len("sep="):]); size > 0 {
			text, delimiters = rest, []rune{named}
		}
	}
	var rows [][]string
	best := -1.0
	for _, delimiter := range delimiters {
		candidate := readRows(text, delimiter)
		if score := fit(candidate, delimiter); score > best {
			rows, best = candidate, score
		}
	}
	if len(rows) == 0 {
		return start("text", text, textBytes, whole)
	}
	return shape(rows, whole)
}

// readRows returns one row more than is shown, if there is one, and no empty ones.
func readRows(text string, delimiter rune) (rows [][]string) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t' && delimiter != ' '
	for len(rows) <= mostRows {
		row, err := reader.Read()
		if err != nil {
			break
		}
		if strings.TrimSpace(strings.Join(row, "")) != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

// splitNumber matches a line whose commas may all be decimal ones, or stand between thousands.
var splitNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^,]*(\d,\d+[^,]*)+$`) })

// fit scores a delimiter by how many rows it gives the same number of cells. Among equals,
// the fewer of the other delimiters are left in the cells, the better.
func fit(rows [][]string, delimiter rune) float64 {
	widths, agreeing, clean := map[int]int{}, 0, 0
	for _, row := range rows {
		if len(row) > 1 {
			widths[len(row)]++
			agreeing = max(agreeing, widths[len(row)])
		}
		if !slices.ContainsFunc(row, func(cell string) bool {
			return strings.ContainsAny(cell, ";\t|") || delimiter != ',' && strings.Contains(cell, ",") && !splitNumber().MatchString(cell)
		}) {
			clean++
		}
	}
	if agreeing == 0 {
		return 0
	}
	return float64(agreeing) + float64(clean)/float64(len(rows)+1)
}

func shape(rows [][]string, whole bool) protocol.Preview {
	var notes []string
	if len(rows) > mostRows || !whole {
		rows = rows[:min(len(rows), mostRows)]
		notes = append(notes, fmt.Sprintf("Only the first %d rows are shown.", len(rows)))
	}
	width, clipped := 0, false
	for _, row := range rows {
		for len(row) > width && strings.TrimSpace(row[len(row)-1]) == "" {
			row = row[:len(row)-1]
		}
		width = max(width, len(row))
	}
	if width > mostColumns {
		width, notes = mostColumns, append(notes, fmt.Sprintf("Only the first %d columns are shown.", mostColumns))
	}
	for i, row := range rows {
		rows[i] = make([]string, width)
		for j, cell := range row[:min(len(row), width)] {
			if rows[i][j] = strings.TrimSpace(cell); utf8.RuneCountInString(rows[i][j]) > longestCell {
				rows[i][j], clipped = fmt.Sprintf("%.*s…", longestCell, rows[i][j]), true
			}
		}
	}
	if clipped {
		notes = append(notes, "Long cells are cut short.")
	}
	return protocol.Preview{Kind: "table", Rows: rows, Note: strings.Join(notes, " ")}
}

package pdf

import (
	"strings"
	"testing"
)

// centred draws a table a cell at a time, as LibreOffice does. A slash in a cell wraps it.
func centred(rows ...string) (pieces []piece) {
	const pitch, height, padding = 14.2, 11, 3
	top := 0.0
	for _, cells := range rows {
		tallest := 0
		for text := range strings.SplitSeq(cells, "|") {
			tallest = max(tallest, strings.Count(text, "/")+1)
		}
		for column, text := range strings.Split(cells, "|") {
			lines := strings.FieldsFunc(text, func(r rune) bool { return r == '/' })
			for i, line := range lines {
				x, y := float64(column)*100, top+pitch*(float64(tallest-len(lines))/2+float64(i))
				pieces = append(pieces, piece{box: box{x, x + 6*float64(len(line)), y, y + height}, text: line, size: 12})
			}
		}
		top += pitch*float64(tallest) + padding
	}
	return pieces
}

func TestACentredHeadingJoinsItsColumn(t *testing.T) {
	table := closeUp([][]string{{"Date", "", "Item", "Debit"}, {"01", "Tea", "", "3"}})
	if got := strings.Join(table[0], "|") + "/" + strings.Join(table[1], "|"); got != "Date|Item|Debit/01|Tea|3" {
		t.Error(got)
	}
}

func TestWrappedAndCentredCellsStayInTheirRows(t *testing.T) {
	rows := []string{"Date|Item/bought|Debit|Credit", "01/Jan|Salary||3,000", "02/Jan|a/b/c|900|", "a/b/c|Refund||40", "04|a/b/c/d/e|12|", "05|Tea|3|a/b/c", "a/b/c/d|e/f||7"}
	var want []string
	for _, cells := range rows {
		want = append(want, "| "+strings.NewReplacer("|", " | ", "/", " ").Replace(cells)+" |")
	}
	want[0] += "\n|---|---|---|---|"
	if got := layOut(centred(rows...), 24).String(); got != strings.Join(want, "\n") {
		t.Errorf("got:\n%s", got)
	}
}

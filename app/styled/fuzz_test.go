package styled

import (
	"strings"
	"testing"
	"unicode"
)

func FuzzLinesFitAndStayPrintable(f *testing.F) {
	f.Add("  a\tlong 世界、word \x1b[2J\u202e e\u0301", uint8(5))
	f.Fuzz(func(t *testing.T, text string, columns uint8) {
		line, width := Plain.Line(text), int(columns)
		letters := func(rows ...Line) (all string) {
			for _, row := range rows {
				all += strings.NewReplacer(" ", "", "\t", "").Replace(row.Render(false))
			}
			return all
		}
		if whole := letters(line); strings.ContainsFunc(whole, unicode.IsControl) || letters(line.Wrap(width)...) != whole || letters(line.Break(width)...) != whole {
			t.Errorf("%q is wrapped as %q", whole, letters(line.Wrap(width)...))
		}
		line.Cut(width)
	})
}

package tables

import (
	"regexp"
	"strings"
	"sync"
)

const dayLiteral = `'\d{4}-\d\d-\d\d'`

var (
	namesDay = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(dayLiteral) })
	// comparesDay matches texts too, so that nothing inside one is taken for a comparison.
	comparesDay = sync.OnceValue(func() *regexp.Regexp {
		const name = `"(?:[^"]|"")*"|[\pL_][\pL\d_]*`
		return regexp.MustCompile(`(?i)((?:(?:` + name + `)\.)?(` + name + `))(\s*(?:<=|>|==?|!=|<>)\s*` + dayLiteral +
			`|\s+(?:not\s+)?(?:between\s*` + dayLiteral + `\s*and\s*` + dayLiteral + `|in\s*\((?:\s*` + dayLiteral + `\s*,?)+\)))(\s*\|\|)?|'[^']*'|"[^"]*"`)
	})
)

// byWholeDays compares a column that has times by its date where the SQL sets it against a day.
// As text, 2024-01-31 09:00 would come after a range that ends with '2024-01-31'.
func (b *Book) byWholeDays(sql string) string {
	if !namesDay().MatchString(sql) {
		return sql
	}
	return comparesDay().ReplaceAllStringFunc(sql, func(text string) string {
		const operand, name, comparison, joined = 1, 2, 3, 4
		parts := comparesDay().FindStringSubmatch(text)
		if parts[operand] == "" || parts[joined] != "" || !b.hasTimes(parts[name]) {
			return text
		}
		return "date(" + parts[operand] + ")" + parts[comparison]
	})
}

// hasTimes reports whether the columns of a name are all dates, and some with times.
func (b *Book) hasTimes(name string) (timed bool) {
	for _, t := range b.tables {
		for _, c := range t.columns {
			if strings.EqualFold(c.name, name) || strings.EqualFold(quoteName(c.name), name) {
				if timed = timed || c.timed; c.kind != dateType {
					return false
				}
			}
		}
	}
	return timed
}

package tables

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"osagent/backend/internal/reader/grid"
)

// The types of a column. A date is stored as text that sorts and that SQLite's date functions take.
const (
	numberType = "number"
	dateType   = "date"
	textType   = "text"
)

// example is a cell to quote in a message.
type example struct {
	row  int
	text string
}

func (e *example) keep(row int, text string) {
	if e.row == 0 {
		*e = example{row, text}
	}
}

// evidence is what a column's cells show about which of the two ways they are written in.
type evidence struct {
	count int
	// only is a cell that makes sense in just that way, and either one whose meaning depends on it.
	only   [2]example
	either example
}

func weigh[Value comparable](e *evidence, r readings[Value], row int, text string) {
	e.count++
	if way := slices.Index(r.valid[:], true); r.valid[0] != r.valid[1] {
		e.only[way].keep(row, text)
	} else if r.values[0] != r.values[1] {
		e.either.keep(row, text)
	}
}

// way returns the one way that the cells show, or -1.
func (e evidence) way() int {
	if (e.only[0].row > 0) == (e.only[1].row > 0) {
		return -1
	}
	return slices.IndexFunc(e.only[:], func(cell example) bool { return cell.row > 0 })
}

type column struct {
	name, kind string
	// at is its place in a row, and way how its numbers or dates are read.
	at, way int
	// notes go with the result of a query that reads it, and doubt forbids such a query.
	notes []string
	doubt string
	// original means that it is followed by a column of its cells as they are written.
	original bool

	numbers, dates evidence
	texts, blanks  int
	// odd is text, numeric a number, dated a date, code digits that are no number, and measure text that starts with a digit.
	odd, numeric, dated, code, measure, blank example
	// notSerial is a number that is no spreadsheet's way to write a day from 1954 to 2064.
	notSerial               example
	units                   []string
	shortYear, zoned, timed bool
	// figured counts the texts that start with a figure.
	figured int
	// decimals has the first cell of each value, padded is one such as 1.10, and twins are two such as 1.1 and 1.10.
	decimals map[string]example
	padded   example
	twins    [2]example
}

func (c *column) observe(row int, cell grid.Cell) {
	text := cell.Text
	if grid.IsMissing(text) {
		if text != "" {
			c.blanks++
			c.blank.keep(row, text)
		}
		return
	}
	if number, unit := numberIn(cell); number.any() {
		weigh(&c.numbers, number, row, text)
		if c.numeric.keep(row, text); isCode(text) && !cell.IsNumber() || cell.IsPadded() {
			c.code.keep(row, text)
		}
		if !cell.IsNumber() && c.twins[0].row == 0 {
			c.observeDecimal(example{row, text})
		}
		if value := pick(number, withPoint); value < 20000 || value > 60000 {
			c.notSerial.keep(row, text)
		}
		if len(c.units) < 5 && !slices.Contains(c.units, unit) {
			c.units = append(c.units, unit)
		}
	} else if date := parseDate(text); date.any() {
		weigh(&c.dates, date.readings, row, text)
		c.dated.keep(row, text)
		c.timed = c.timed || strings.Contains(text, ":")
		c.shortYear, c.zoned = c.shortYear || date.shortYear, c.zoned || date.zoned
	} else {
		c.texts++
		if c.odd.keep(row, text); strings.ContainsFunc(text[:min(len(text), 4)], isDigit) {
			c.measure.keep(row, text)
			c.figured++
		}
	}
}

// observeDecimal looks for cells that differ as names, but not as numbers.
func (c *column) observeDecimal(cell example) {
	const mostRemembered = 2000
	whole, fraction, _ := strings.Cut(cell.text, ".")
	if !allDigits(whole) || !allDigits(fraction) || strings.Trim(fraction, "0") == "" {
		return
	}
	short := strings.TrimRight(cell.text, "0")
	if short != cell.text {
		c.padded.keep(cell.row, cell.text)
	}
	switch first, seen := c.decimals[short]; {
	case seen && first.text != cell.text:
		c.twins = [2]example{first, cell}
	case c.decimals == nil:
		c.decimals = map[string]example{short: cell}
	case !seen && len(c.decimals) < mostRemembered:
		c.decimals[short] = cell
	}
}

var identifierWords = strings.Fields("id ids no nr code version release section clause chapter wbs ref sku")

// namesIdentifiers goes by the last word of the column's name.
func (c *column) namesIdentifiers() bool {
	words := strings.FieldsFunc(strings.ToLower(c.name), func(r rune) bool { return !unicode.IsLetter(r) })
	return len(words) > 0 && slices.Contains(identifierWords, words[len(words)-1])
}

func numberIn(cell grid.Cell) (number readings[float64], unit string) {
	if !cell.IsNumber() {
		return parseNumber(cell.Text)
	}
	value, _ := strconv.ParseFloat(cell.Text, 64)
	return readings[float64]{[2]float64{value, value}, [2]bool{true, true}}, cell.Format.Unit
}

// chooseType takes the type that most of the cells have.
func (c *column) chooseType() {
	switch all := c.numbers.count + c.dates.count + c.texts; {
	case c.padded.row > 0 && c.namesIdentifiers():
		c.kind = textType
	case c.numbers.count*2 > all && (c.code.row == 0 || c.numbers.way() >= 0):
		c.kind = numberType
	case c.dates.count*2 > all:
		c.kind = dateType
	default:
		c.kind = textType
	}
}

func (c *column) evidence() evidence {
	if c.kind == dateType {
		return c.dates
	}
	return c.numbers
}

// settle decides how the column is read, given the user's choice and what the table's other columns show. Each may be -1.
func (c *column) settle(t *table, chosen, others int) {
	if c.kind == textType {
		return
	}
	seen := c.evidence()
	option, ways := "decimal", [2]string{"with a decimal point", "with a decimal comma"}
	if c.kind == dateType {
		option, ways = "dates", [2]string{"with the day first", "with the month first"}
	}
	switch c.way = seen.way(); {
	case chosen >= 0 && seen.only[1-chosen].row > 0 && seen.only[chosen].row == 0 && seen.either.row > 0:
		c.doubt = fmt.Sprintf("%s is not written %s. Leave out the option %s", t.quote(seen.only[1-chosen]), ways[chosen], option)
	case c.way >= 0:
	case seen.either.row == 0: // each cell has just one meaning
		if c.way = max(chosen, 0); seen.only[0].row > 0 {
			c.note("is written in two ways: %s and %s", t.quote(seen.only[0]), t.quote(seen.only[1]))
		}
	case chosen >= 0:
		c.way = chosen
		c.note("is read %s, as was asked", ways[chosen])
	case others >= 0 && seen.only[0].row == 0:
		c.way = others
		c.note("is read %s, like the other columns; %s alone would not tell", ways[others], t.quote(seen.either))
	case c.kind == dateType:
		both := parseDate(seen.either.text).values
		c.doubt = fmt.Sprintf(`%s may be %s or %s. Set the option dates to "dmy" for the first or "mdy" for the second`, t.quote(seen.either), both[0], both[1])
	default:
		both, _ := parseNumber(seen.either.text)
		c.doubt = fmt.Sprintf(`%s may be %s or %s. Set the option decimal to "point" for the first or "comma" for the second`,
			t.quote(seen.either), grid.Plain(both.values[0]), grid.Plain(both.values[1]))
	}
	c.remark(t)
}

func (c *column) note(format string, values ...any) {
	c.notes = append(c.notes, quoteName(c.name)+" "+fmt.Sprintf(format, values...)+".")
}

var dateWords = []string{"date", "datum", "day", "fecha", "data", "time", "日"}

// remark notes what was lost in turning the cells into numbers or dates.
func (c *column) remark(t *table) {
	other := cmp.Or(c.odd, map[string]example{numberType: c.dated, dateType: c.numeric}[c.kind])
	if other.row > 0 {
		c.original = true
		c.note("is NULL where a cell is no %s (%d in all), such as %s; %s has those",
			c.kind, c.texts+c.numbers.count+c.dates.count-c.evidence().count, t.quote(other), quoteName(c.name+originalSuffix))
	}
	if c.blanks > 0 {
		c.note("is NULL where a cell stands for no value (%d in all), such as %s", c.blanks, t.quote(c.blank))
	}
	if c.kind == dateType {
		if c.shortYear {
			c.note("has years of two digits, such as %s, which are read as the last number and as 1969 to 2068", t.quote(c.dated))
		}
		if c.original = c.original || c.zoned; c.zoned {
			c.note("has the times as written, without their zones; %s has those", quoteName(c.name+originalSuffix))
		}
		return
	}
	if c.twins[0].row > 0 {
		c.original = true
		c.note("takes %s and %s as one number; if they are names, use %s", t.quote(c.twins[0]), t.quote(c.twins[1]), quoteName(c.name+originalSuffix))
	}
	if c.notSerial.row == 0 && c.numeric.row > 0 && slices.ContainsFunc(dateWords, func(word string) bool { return strings.Contains(strings.ToLower(c.name), word) }) {
		c.note("may hold a spreadsheet's day numbers, such as %s; date(x + 2415018.5) gives their dates", t.quote(c.numeric))
	}
	switch units := slices.DeleteFunc(slices.Clone(c.units), func(unit string) bool { return unit == "" }); {
	case len(units) > 1 || len(c.units) > 1 && units[0] == "%":
		c.original = true
		c.note("mixes units (%q), so a total or a comparison may mean nothing; %s has them", c.units, quoteName(c.name+originalSuffix))
	case len(units) == 1 && units[0] == "%":
		c.note("holds percentages as fractions: 5%% is 0.05")
	case len(units) == 1:
		c.note("is in %s", units[0])
	}
}

// sumWarning is for a query that adds up something while it reads this column.
func (c *column) sumWarning(t *table) string {
	digits := cmp.Or(c.measure, c.code, c.numeric)
	if c.kind != textType || digits.row == 0 {
		return ""
	}
	return fmt.Sprintf("%s is text, such as %s. Arithmetic on it takes only the leading digits of each cell, or 0.", quoteName(c.name), t.quote(cmp.Or(c.odd, digits)))
}

// orderWarning is for a query that sorts, compares or computes while it reads this column.
func (c *column) orderWarning(t *table) string {
	if c.kind != textType || (c.figured+c.numbers.count)*2 < c.texts+c.numbers.count+c.dates.count || c.figured+c.numbers.count == 0 {
		return ""
	}
	return fmt.Sprintf("%s is text, such as %s, so it sorts and compares by letter: '900' is above '1200'. CAST(%[1]s AS REAL) takes its leading number.",
		quoteName(c.name), t.quote(cmp.Or(c.measure, c.code, c.numeric)))
}

// value is NULL, a number or text.
type value struct {
	kind   string
	number float64
	text   string
}

func (c *column) value(cell grid.Cell) value {
	switch {
	case cell.Text == "":
	case c.kind == textType || c.doubt != "":
		return value{kind: textType, text: cell.Shown()}
	case c.kind == numberType:
		if number, _ := numberIn(cell); number.any() {
			return value{kind: numberType, number: pick(number, c.way)}
		}
	default:
		if date := parseDate(cell.Text); date.any() && !cell.IsNumber() {
			return value{kind: textType, text: pick(date.readings, c.way)}
		}
	}
	return value{}
}

func pick[Value comparable](r readings[Value], way int) Value {
	if !r.valid[way] {
		way = 1 - way
	}
	return r.values[way]
}

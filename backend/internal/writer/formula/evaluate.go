package formula

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/reader/grid"
)

// Kind is what a value is.
type Kind int

// The kinds of value.
const (
	Blank Kind = iota
	Number
	Text
	Truth
)

// Value is a cell's. A Truth is the Number 0 or 1.
type Value struct {
	Kind
	Number float64
	Text   string
}

// ErrUnknown means that only a spreadsheet can work a formula out, or that its result is an error.
var ErrUnknown = errors.New("its result is not known")

// Cells returns a range's values by rows. It may leave out the blank rows and columns at the range's end.
type Cells func(Range) ([][]Value, error)

// Evaluate works a formula out.
func Evaluate(text string, cells Cells) (Value, error) {
	whole, err := parse(text)
	if err != nil {
		return Value{}, ErrUnknown
	}
	e := &evaluation{cells: cells}
	value := e.value(whole)
	if e.err != nil || math.IsNaN(value.Number) || math.IsInf(value.Number, 0) || len(value.Text) > maxText {
		return Value{}, cmp.Or(e.err, ErrUnknown)
	}
	value.Kind = max(value.Kind, Number)
	return value, nil
}

const maxText = 32767

type evaluation struct {
	cells Cells
	err   error
}

func (e *evaluation) unknown() Value {
	e.err = cmp.Or(e.err, ErrUnknown)
	return Value{}
}

func numeric(number float64) Value { return Value{Kind: Number, Number: number} }

func truth(is bool) Value { return Value{Kind: Truth, Number: map[bool]float64{true: 1}[is]} }

func (v Value) String() string {
	return [...]string{Blank: "", Number: grid.Plain(v.Number), Text: v.Text, Truth: strings.ToUpper(strconv.FormatBool(v.Number != 0))}[v.Kind]
}

func (e *evaluation) block(x expression) [][]Value {
	if x.kind != reference {
		return [][]Value{{e.value(x)}}
	}
	rows, err := e.cells(x.cells())
	e.err = cmp.Or(e.err, err)
	return rows
}

func at(rows [][]Value, row, column int) Value {
	if row < len(rows) && column < len(rows[row]) {
		return rows[row][column]
	}
	return Value{}
}

func (e *evaluation) value(x expression) Value {
	switch {
	case e.err != nil:
		return Value{}
	case x.isCall:
		return e.call(strings.TrimPrefix(x.text, "_XLFN."), x.operands)
	case x.kind == number:
		value, _ := strconv.ParseFloat(x.text, 64)
		return numeric(value)
	case x.kind == literal:
		return Value{Kind: Text, Text: strings.ReplaceAll(x.text[1:len(x.text)-1], `""`, `"`)}
	case x.kind == reference && x.cells().From == x.cells().To:
		return at(e.block(x), 0, 0)
	case x.text == "TRUE" || x.text == "FALSE":
		return truth(x.text == "TRUE")
	case x.kind != operator:
		return e.unknown()
	case x.text == "%":
		return numeric(e.number(x.operands[0]) / 100)
	case x.text == "&":
		return e.call("CONCATENATE", x.operands)
	case slices.Contains(levels[0], x.text):
		return truth(holds(x.text, compare(e.value(x.operands[0]), e.value(x.operands[1]))))
	}
	a, b := e.number(x.operands[0]), e.number(x.operands[1])
	result := map[string]float64{"+": a + b, "-": a - b, "*": a * b, "/": a / b, "^": math.Pow(a, b)}[x.text]
	if math.IsNaN(result) || math.IsInf(result, 0) {
		return e.unknown()
	}
	return numeric(result)
}

func (e *evaluation) number(x expression) float64 {
	value := e.value(x)
	if value.Kind == Text { // what it would be taken for depends on the user's region
		e.unknown()
	}
	return value.Number
}

// tidy rounds to the 15 digits that spreadsheets compare.
func tidy(number float64) float64 {
	number, _ = strconv.ParseFloat(grid.Plain(number), 64)
	return number
}

func compare(a, b Value) int {
	a.Kind, b.Kind = cmp.Or(a.Kind, b.Kind), cmp.Or(b.Kind, a.Kind)
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(tidy(a.Number), tidy(b.Number)), cmp.Compare(strings.ToLower(a.Text), strings.ToLower(b.Text)))
}

func holds(operator string, order int) bool {
	return strings.Contains(operator, [...]string{"<", "=", ">"}[order+1])
}

// call knows a function only with the arguments that are spelt out here.
func (e *evaluation) call(name string, args []expression) Value {
	switch count := len(args); {
	case count == 0:
	case name == "IF" && count == 3:
		return e.value(args[map[bool]int{true: 1, false: 2}[e.number(args[0]) != 0]])
	case name == "IFERROR" && count == 2:
		return e.value(args[0])
	case name == "SUBTOTAL" && (args[0].text == "9" || args[0].text == "109"): // the caller rules out the rows that it skips
		return e.aggregate("SUM", args[1:])
	case name == "ABS" && count == 1:
		return numeric(math.Abs(e.number(args[0])))
	case name == "ROUND" && count == 2:
		scale := math.Pow(10, math.Trunc(e.number(args[1])))
		return numeric(math.Round(tidy(e.number(args[0])*scale)) / scale)
	case name == "CONCATENATE":
		joined := Value{Kind: Text}
		for _, arg := range args {
			if joined.Text += e.value(arg).String(); len(joined.Text) > maxText {
				return e.unknown()
			}
		}
		return joined
	case name == "SUMIF" && (count == 2 || count == 3):
		return e.conditional(args[(count-2)*2], args[:2], false)
	case name == "SUMIFS" && count > 1 && count%2 == 1:
		return e.conditional(args[0], args[1:], false)
	case name == "COUNTIF" && count == 2 || name == "COUNTIFS" && count%2 == 0:
		return e.conditional(args[0], args, true)
	default:
		return e.aggregate(name, args)
	}
	return e.unknown()
}

func (e *evaluation) aggregate(name string, args []expression) Value {
	var numbers []float64
	sum, product, filled := 0.0, 1.0, 0
	for _, arg := range args {
		for _, value := range slices.Concat(e.block(arg)...) {
			if value.Kind == Number {
				numbers, sum, product = append(numbers, value.Number), sum+value.Number, product*value.Number
			} else if arg.kind != reference {
				return e.unknown()
			}
			if value.Kind != Blank {
				filled++
			}
		}
	}
	results := map[string]float64{"SUM": sum, "COUNT": float64(len(numbers)), "COUNTA": float64(filled)}
	if n := len(numbers); n > 0 && name != "SUM" {
		slices.Sort(numbers)
		results["AVERAGE"], results["PRODUCT"], results["MIN"], results["MAX"] = sum/float64(n), product, numbers[0], numbers[n-1]
		results["MEDIAN"] = (numbers[(n-1)/2] + numbers[n/2]) / 2
	}
	if result, known := results[name]; known {
		return numeric(result)
	}
	return e.unknown()
}

// conditional adds up or counts the cells whose neighbours meet each pair of a range and a criterion.
func (e *evaluation) conditional(over expression, pairs []expression, count bool) Value {
	values, total := e.block(over), 0.0
	var tests []func(row, column int) bool
	for pair := range slices.Chunk(pairs, 2) {
		tested, wanted, operator := e.block(pair[0]), e.value(pair[1]), "="
		if rest := strings.TrimLeft(wanted.Text, "<>="); rest != wanted.Text {
			operator, wanted.Text = wanted.Text[:len(wanted.Text)-len(rest)], rest
		}
		if number, err := strconv.ParseFloat(wanted.Text, 64); err == nil {
			wanted = numeric(number)
		}
		// Wildcards, dates and blanks each have rules of their own.
		if operator == "<>" || !slices.Contains(levels[0], operator) || wanted.String() == "" || strings.ContainsAny(wanted.Text, "*?~") || strings.IndexAny(wanted.Text, "0123456789$€£") == 0 ||
			over.kind != reference || pair[0].kind != reference || size(over.cells()) != size(pair[0].cells()) {
			return e.unknown()
		}
		tests = append(tests, func(row, column int) bool {
			value := at(tested, row, column)
			if _, err := strconv.ParseFloat(value.Text, 64); err == nil && wanted.Kind == Number {
				e.unknown()
			}
			return value.Kind == wanted.Kind && holds(operator, compare(value, wanted))
		})
	}
	for i, row := range values {
		for j, value := range row {
			switch {
			case slices.ContainsFunc(tests, func(test func(int, int) bool) bool { return !test(i, j) }):
			case count:
				total++
			case value.Kind == Number:
				total += value.Number
			}
		}
	}
	return numeric(total)
}

func size(r Range) Cell { return Cell{r.To.Row - r.From.Row, r.To.Column - r.From.Column} }

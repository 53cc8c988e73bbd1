package formula

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// expression is a value, a reference, or an operator or a function with its operands.
type expression struct {
	token
	operands []expression
	isCall   bool
}

const maxLength, maxDepth = 8192, 64 // as in Excel

// levels has the operators, from the loosest to the tightest.
var levels = [...][]string{{"=", "<>", "<", ">", "<=", ">="}, {"&"}, {"+", "-"}, {"*", "/"}, {"^"}}

type parser struct {
	rest  []token
	depth int
	err   error
}

func parse(text string) (expression, error) {
	if len(text) > maxLength {
		return expression{}, fmt.Errorf("it is longer than %d characters", maxLength)
	}
	p := &parser{rest: slices.DeleteFunc(tokens(text), func(t token) bool { return t.kind == space })}
	whole := p.binary(0)
	if len(p.rest) > 0 {
		p.fail()
	}
	return whole, p.err
}

func (p *parser) fail() {
	switch {
	case p.err != nil:
	case len(p.rest) > 0:
		p.err = fmt.Errorf("%q is out of place. Write it as in English Excel, with commas between arguments", p.rest[0].text)
	default:
		p.err = errors.New("it ends too soon")
	}
	p.rest = nil
}

func (p *parser) take(texts ...string) (t token, taken bool) {
	if taken = len(p.rest) > 0 && p.rest[0].kind == operator && slices.Contains(texts, p.rest[0].text); taken {
		t, p.rest = p.rest[0], p.rest[1:]
	}
	return t, taken
}

func (p *parser) binary(level int) expression {
	if level == len(levels) {
		e := p.operand()
		for percent, taken := p.take("%"); taken; percent, taken = p.take("%") {
			e = expression{token: percent, operands: []expression{e}}
		}
		return e
	}
	left := p.binary(level + 1)
	for op, taken := p.take(levels[level]...); taken; op, taken = p.take(levels[level]...) {
		left = expression{token: op, operands: []expression{left, p.binary(level + 1)}}
	}
	return left
}

func (p *parser) operand() (e expression) {
	p.depth++
	defer func() { p.depth-- }()
	if len(p.rest) == 0 || p.depth > maxDepth {
		p.fail()
		return e
	}
	if sign, taken := p.take("-", "+"); taken {
		return expression{token: sign, operands: []expression{{token: token{kind: number, text: "0"}}, p.operand()}}
	}
	if _, taken := p.take("("); taken {
		e = p.binary(0)
		if _, closed := p.take(")"); !closed {
			p.fail()
		}
		return e
	}
	if e.token = p.rest[0]; e.kind == operator || e.kind == other {
		p.fail()
		return e
	}
	if p.rest = p.rest[1:]; e.kind != word {
		return e
	}
	e.text = strings.ToUpper(e.text)
	_, e.isCall = p.take("(")
	for e.isCall && p.err == nil {
		if _, closed := p.take(")"); closed {
			break
		}
		if _, separated := p.take(","); separated != (len(e.operands) > 0) {
			p.fail()
		}
		e.operands = append(e.operands, p.binary(0))
	}
	return e
}

const (
	// reachingOut can send a cell's content away, or run a program.
	reachingOut = " WEBSERVICE HYPERLINK IMAGE FILTERXML RTD DDE CALL EXEC REGISTER REGISTER.ID EVALUATE INDIRECT STOCKHISTORY TRANSLATE DETECTLANGUAGE COPILOT PY GOOGLETRANSLATE "
	// newer functions are saved with a prefix, without which Excel shows #NAME?.
	newer = " CONCAT TEXTJOIN IFS IFNA SWITCH MAXIFS MINIFS XLOOKUP XMATCH DAYS ISOWEEKNUM STDEV.S STDEV.P VAR.S VAR.P RANK.EQ MODE.SNGL PERCENTILE.INC QUARTILE.INC XOR "
)

// Check returns a model's formula as it is saved, or why a spreadsheet must not be given it.
func Check(text string) (saved string, err error) {
	if _, err := parse(text); err != nil {
		return "", fmt.Errorf("the formula =%.100s cannot be read: %w", text, err)
	}
	all := slices.DeleteFunc(tokens(text), func(t token) bool { return t.kind == space })
	for i, t := range all {
		name := strings.ToUpper(t.text)
		isCall := t.kind == word && i+1 < len(all) && all[i+1].text == "("
		switch {
		case t.kind == word && (strings.Contains(reachingOut, " "+name+" ") || strings.HasPrefix(name, "IMPORT") || strings.HasPrefix(name, "CUBE") || name[0] == '_'),
			strings.ContainsAny(t.prefix, `[\/:`):
			return "", fmt.Errorf("the formula =%.100s is refused, since %s can reach outside the workbook", text, t.text)
		case isCall && strings.Contains(newer, " "+name+" "):
			saved += "_xlfn." + name
		case isCall:
			saved += name
		default:
			saved += t.text
		}
	}
	return Copy(saved, 0, 0), nil
}

package tables

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// The two ways to read a number or a date that is written in figures. The second is that of
// 1.234,5 for numbers, and that with the month first for dates.
const (
	withPoint, withComma = 0, 1
	dayFirst, monthFirst = 0, 1
)

// readings is what a cell is under each of the two ways. It has the zero value where it makes no sense.
type readings[Value comparable] struct {
	values [2]Value
	valid  [2]bool
}

func (r readings[Value]) any() bool { return r.valid[0] || r.valid[1] }

var currencyWords = strings.Fields("USD EUR GBP CHF JPY CNY RMB INR CAD AUD NZD SEK NOK DKK PLN CZK HUF RON BRL MXN ZAR TRY RUB UAH KRW SGD HKD " +
	"US$ C$ CA$ A$ AU$ NZ$ HK$ R$ kr kr. zł Kč Ft Fr. Rs Rs. lei руб. 円 元")

// measures may follow a number, as a currency does.
var measures = strings.Fields("µg mg g kg t lb lbs oz ml mL cl l L mm cm m km mi ft m² m³ ms s sec min h hr hrs hours days W kW kWh V KB kB MB GB TB °C °F kcal pcs km/h mph")

// parseNumber reads such as "1,234.5", "-€ 1 234,50", "(12)" and "12%", the last as 0.12. The unit is the currency, the measure, or "%".
func parseNumber(text string) (number readings[float64], unit string) {
	text = narrow(text)
	start, end := strings.IndexFunc(text, isDigit), strings.LastIndexFunc(text, isDigit)+1
	if start < 0 || len(text) > 64 {
		return number, ""
	}
	if allDigits(text) {
		value, _ := strconv.ParseFloat(text, 64) // 64 digits are within its range
		return readings[float64]{[2]float64{value, value}, [2]bool{true, true}}, ""
	}
	before, body, after := text[:start], text[start:end], text[end:]
	if mark := strings.TrimRight(before, ".,"); len(mark) == len(before)-1 && !slices.Contains(currencyWords, before) {
		before, body = mark, "0"+before[len(mark):]+body
	}
	if after == "." || after == ",-" || after == ".-" || after == ".–" { // a whole amount
		after = ""
	}
	negative, unit, plausible := dressing(before, after)
	// One letter with no space before it is more often part of a code, such as the seat 12L.
	measured := slices.Contains(measures, unit) && strings.TrimSpace(after) == unit && (len(after) > 1 || unit == "g")
	if !plausible && !measured {
		return number, ""
	}
	body, exponent, scientific := strings.Cut(strings.Replace(body, "E", "e", 1), "e")
	if scientific && !strings.ContainsAny(body, ".,") && !strings.ContainsAny(exponent, "+-") { // such as the code 12E3
		return number, ""
	}
	for way, marks := range [2]string{withPoint: ".,", withComma: ",."} {
		plain, valid := plainDigits(body, marks[:1], marks[1:])
		if scientific {
			plain += "e" + exponent
		} else if unit == "%" {
			plain += "e-2"
		}
		if value, err := strconv.ParseFloat(plain, 64); valid && err == nil {
			if negative {
				value = -value
			}
			number.values[way], number.valid[way] = value, true
		}
	}
	return number, unit
}

// narrow turns the full-width forms of East Asian keyboards into ASCII.
func narrow(text string) string {
	if !strings.Contains(text, "\xef") {
		return text
	}
	return width.Fold.String(text)
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func allDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isDigit(r) })
}

// dressing reads what stands around a number's digits.
func dressing(before, after string) (negative bool, unit string, plausible bool) {
	if before == "" && after == "" {
		return false, "", true
	}
	signs := 0
	if strings.Count(before, "(") == 1 && strings.Count(after, ")") == 1 {
		before, after, negative, signs = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1), true, 1
	}
	unit = strings.Map(func(r rune) rune {
		switch {
		case r == '-' || r == '−' || r == '–':
			negative = true
			signs++
		case !unicode.IsSpace(r):
			return r
		}
		return -1
	}, strings.Replace(before, "+", "", 1)+after)
	symbol, size := utf8.DecodeRuneInString(unit)
	return negative, unit, signs < 2 && (unit == "" || unit == "%" || size == len(unit) && unicode.Is(unicode.Sc, symbol) || slices.Contains(currencyWords, unit))
}

// plainDigits takes out the marks between thousands, if they stand where such marks do.
func plainDigits(body, decimal, thousands string) (plain string, valid bool) {
	whole, fraction, hasFraction := strings.Cut(body, decimal)
	if hasFraction && !allDigits(fraction) {
		return "", false
	}
	if !allDigits(whole) {
		mark, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(whole, isDigit))
		groups := strings.Split(whole, string(mark))
		if !strings.ContainsRune(thousands+" \u00a0\u202f\u2009'’", mark) || len(groups[0]) > 3 || strings.HasPrefix(whole, "0") || len(groups[len(groups)-1]) != 3 {
			return "", false
		}
		for i, group := range groups {
			if indian := mark == ',' && len(group) == 2; !allDigits(group) || i > 0 && len(group) != 3 && !indian {
				return "", false
			}
		}
		whole = strings.Join(groups, "")
	}
	return whole + "." + fraction, true
}

// isCode reports whether text is digits that a number would not keep, as in 007 or a card's number.
func isCode(text string) bool {
	const exactDigits = 15
	return allDigits(text) && (len(text) > exactDigits || len(text) > 1 && text[0] == '0') || len(text) > 10 && text[0] == '+' && allDigits(text[1:])
}

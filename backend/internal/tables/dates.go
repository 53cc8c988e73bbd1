package tables

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// months has each one's names in English, German, French, Spanish, Italian, Portuguese and Dutch.
// The first three or more letters of a name count too.
var months = [12]string{
	"january januar jänner janvier enero gennaio janeiro januari", "february februar février febrero febbraio fevereiro februari",
	"march märz mrz mars marzo março maart mrt", "april avril abril aprile", "may mai mayo maggio maio mei", "june juni juin junio giugno junho",
	"july juli juillet julio luglio julho", "august août agosto augustus", "september septembre septiembre settembre setembro",
	"october oktober octobre octubre ottobre outubro", "november novembre noviembre novembro", "december dezember décembre diciembre dicembre dezembro",
}

var clockPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:T|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?[ \x{202f}]?(?:([ap])\.?m\.?)? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$`)
})

// date is a cell's readings, each as 2024-12-31 with any time after it.
type date struct {
	readings[string]
	// shortYear means that it has two digits for the year, and zoned that it has a time zone, which is dropped.
	shortYear, zoned bool
}

func parseDate(text string) (d date) {
	if text = narrow(text); len(text) < 6 || len(text) > 48 || !strings.ContainsFunc(text, isDigit) {
		return d
	}
	text, clock, zoned := cutClock(text)
	numbers, month := dateParts(text)
	for way := range d.values {
		var year, monthText, day string
		switch {
		case month > 0 && len(numbers) == 2 && len(numbers[0]) == 4:
			year, monthText, day = numbers[0], strconv.Itoa(month), numbers[1]
		case month > 0 && len(numbers) == 2:
			year, monthText, day = numbers[1], strconv.Itoa(month), numbers[0]
		case month != 0 || len(numbers) != 3:
		case len(numbers[0]) == 4:
			year, monthText, day = numbers[0], numbers[1], numbers[2]
		case len(numbers[2]) == 2 && strings.Contains(text, ".") && len(numbers[0]+numbers[1]) < 4: // more likely a version, such as 1.2.10
		case way == dayFirst:
			year, monthText, day = numbers[2], numbers[1], numbers[0]
		default:
			year, monthText, day = numbers[2], numbers[0], numbers[1]
		}
		if year == "" {
			continue
		}
		layout := "2006-1-2"
		if d.shortYear = d.shortYear || len(year) == 2; len(year) == 2 {
			layout = "06-1-2"
		}
		if parsed, err := time.Parse(layout, year+"-"+monthText+"-"+day); err == nil {
			d.values[way], d.valid[way], d.zoned = parsed.Format(time.DateOnly)+clock, true, zoned
		}
	}
	return d
}

// cutClock takes a time from the end of text, and returns it as " 23:59:00".
func cutClock(text string) (rest, clock string, zoned bool) {
	if !strings.Contains(text, ":") {
		return text, "", false
	}
	match := clockPattern().FindStringSubmatch(text)
	if match == nil {
		return "", "", false
	}
	hour, _ := strconv.Atoi(match[1])
	if half := strings.ToLower(match[5]); half != "" && hour <= 12 {
		hour = hour%12 + map[string]int{"p": 12}[half]
	}
	clock = fmt.Sprintf(" %02d:%s:%02s", hour, match[2], match[3])
	if _, err := time.Parse(" "+time.TimeOnly, clock); err != nil {
		return "", "", false
	}
	if fraction := strings.TrimRight(match[4], "0"); fraction != "" {
		clock += "." + fraction
	}
	return strings.TrimSuffix(text, match[0]), clock, match[6] != ""
}

// dateParts returns a date's numbers, and its month if that is named. It returns none if there is any other word.
func dateParts(text string) (numbers []string, month int) {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !isDigit(r) && !strings.ContainsRune("-/., ", r) }) {
		return nil, 0
	}
	for rest := strings.ToLower(text); ; {
		if rest = strings.TrimLeft(rest, "-/., "); rest == "" {
			break
		}
		digits := isDigit(rune(rest[0]))
		end := strings.IndexFunc(rest+" ", func(r rune) bool { return isDigit(r) != digits || strings.ContainsRune("-/., ", r) })
		part := rest[:end]
		if rest = rest[end:]; digits {
			numbers = append(numbers, part)
			continue
		}
		starts := func(names string) bool { return len(part) >= 3 && strings.Contains(" "+names, " "+part) }
		switch named := slices.IndexFunc(months[:], starts); {
		case named >= 0 && month == 0 && !slices.ContainsFunc(months[named+1:], starts):
			month = named + 1
		case !starts("monday tuesday wednesday thursday friday saturday sunday") && !slices.Contains([]string{"st", "nd", "rd", "th", "of", "de", "er", "年", "月", "日"}, part):
			return nil, 0
		}
	}
	if month == 0 && strings.Count(text, "/") < 2 && strings.Count(text, "-") < 2 && strings.Count(text, ".") < 2 && !strings.Contains(text, "年") {
		return nil, 0
	}
	return numbers, month
}

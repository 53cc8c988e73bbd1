package timetable

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// lastDay stands, among the days of a month, for its last.
const lastDay = 32

// phrase is the facts that some English names, in any order.
type phrase struct {
	repeats, monthly, between bool
	// count of unit is an interval or a delay. count is 0 if no number was said.
	count int
	unit  time.Duration
	// times are after midnight.
	times    []time.Duration
	weekdays []int
	days     []int
	month    time.Month
	year     int
	// ahead is how many days from today.
	ahead *int
}

type patterns struct{ word, clock *regexp.Regexp }

var compiled = sync.OnceValue(func() patterns {
	return patterns{
		word:  regexp.MustCompile(`\d{4}-\d\d-\d\dt?|\d+(?:[:.]\d\d){0,2}|[ap]\.m\.?|o.clock|\pL+|[^\s,.]`),
		clock: regexp.MustCompile(`^(\d\d?)(?:[:.]([0-5]\d))?(?:[:.]([0-5]\d))?$`),
	}
})

// listener reads words one by one. Each of its methods reports whether it took any.
type listener struct {
	phrase
	words []string
	// half is "am", "pm" or "night" if a word such as "evening" says so of all the times.
	half string
}

func hear(text string) (phrase, error) {
	l := listener{words: compiled().word.FindAllString(strings.ToLower(text), -1)}
	for _, word := range l.words {
		switch word {
		case "morning":
			l.half = "am"
		case "afternoon", "evening", "tonight":
			l.half = "pm"
		case "night", "nightly":
			l.half = "night"
		}
	}
	for len(l.words) > 0 {
		if word := l.words[0]; !l.amount() && !l.date() && !l.weekday() && !l.timeOfDay() && !l.keyword() {
			return l.phrase, fmt.Errorf("%q is not understood", word)
		}
	}
	return l.phrase, nil
}

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func (l *listener) peek(at int) string {
	if at < len(l.words) {
		return l.words[at]
	}
	return ""
}

func (l *listener) take(count int) bool {
	l.words = l.words[count:]
	return true
}

func numberOf(word string) (int, bool) {
	if at := slices.Index(strings.Fields("one two three four five six seven eight nine ten eleven twelve"), word); at >= 0 {
		return at + 1, true
	}
	number, err := strconv.Atoi(word)
	return number, err == nil && len(word) <= 8
}

func unitOf(word string) time.Duration {
	for names, unit := range map[string]time.Duration{
		"s sec secs second seconds": time.Second, "m min mins minute minutes": time.Minute, "h hr hrs hour hours": time.Hour,
		"d day days": day, "w week weeks": 7 * day,
	} {
		if among(word, names) {
			return unit
		}
	}
	return 0
}

// amount takes "30 minutes", "half an hour" or a bare unit. A second amount adds to the first.
func (l *listener) amount() bool {
	count, counted := numberOf(l.peek(0))
	unit, length := unitOf(l.peek(1)), 2
	if at := slices.Index(l.words, "hour"); l.peek(0) == "half" && (at == 1 || at == 2 && l.peek(1) == "an") {
		count, counted, unit, length = 30, true, time.Minute, at+1
	}
	switch bare := unitOf(l.peek(0)); {
	case counted && count > 0 && unit != 0 && (l.unit == 0 || l.unit > unit):
		if l.unit != 0 {
			count += max(l.count, 1) * int(l.unit/unit)
		}
		l.count, l.unit = count, unit
		return l.take(length)
	case bare != 0 && l.unit == 0 && len(l.peek(0)) > 1:
		l.unit = bare
		return l.take(1)
	}
	return false
}

// named finds a word among names, of which it may be the first three letters or more.
func named(word string, count int, name func(int) string) (int, bool) {
	for i := range count {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(name(i)), word) {
			return i, true
		}
	}
	return 0, false
}

func monthOf(word string) (time.Month, bool) {
	at, found := named(word, 12, func(i int) string { return time.Month(i + 1).String() })
	return time.Month(at + 1), found
}

func (l *listener) date() bool {
	word := l.peek(0)
	number, isNumber := numberOf(word)
	isDay := func(number int) bool { return number >= 1 && number <= 31 }
	_, monthFollows := monthOf(l.peek(1))
	date, err := time.Parse(time.DateOnly, strings.TrimSuffix(word, "t"))
	switch month, isMonth := monthOf(word); {
	case err == nil && l.year == 0 && date.Year() >= 2000 && date.Year() < 3000:
		l.year, l.month, l.days = date.Year(), date.Month(), append(l.days, date.Day())
	case isMonth && l.month == 0:
		l.month = month
		if next, follows := numberOf(l.peek(1)); follows && isDay(next) && l.days == nil && !among(l.peek(2), "st nd rd th am pm") {
			l.days = []int{next}
			l.take(1)
		}
	case isNumber && isDay(number) && among(l.peek(1), "st nd rd th"):
		l.days = append(l.days, number)
		l.take(1)
	case isNumber && isDay(number) && monthFollows:
		l.days = append(l.days, number)
	case isNumber && number >= 2000 && number < 3000 && l.month != 0 && l.year == 0:
		l.year = number
	case among(word, "first last"):
		l.days = append(l.days, map[string]int{"first": 1, "last": lastDay}[word])
		if l.peek(1) == "day" {
			l.take(1)
		}
	default:
		return false
	}
	return l.take(1)
}

func weekdayOf(word string) (int, bool) {
	return named(word, 7, func(i int) string { return time.Weekday(i).String() + "s" })
}

// weekday takes a day, a range such as "Monday to Friday", or a name for several.
func (l *listener) weekday() bool {
	word := l.peek(0)
	first, isDay := weekdayOf(word)
	last, isRange := weekdayOf(l.peek(2))
	switch {
	case among(word, "weekday weekdays workday workdays"):
		first, last, l.repeats = 1, 5, true
	case among(word, "weekend weekends"):
		first, last, l.repeats = 6, 0, true
	case !isDay:
		return false
	case isRange && among(l.peek(1), "to through - –"):
		l.repeats = true
		l.take(2)
	default:
		last, l.repeats = first, l.repeats || strings.HasSuffix(word, "days")
	}
	for l.weekdays = append(l.weekdays, first); first != last; l.weekdays = append(l.weekdays, first) {
		first = (first + 1) % 7
	}
	return l.take(1)
}

// timeOfDay takes a bare hour from one to six to be in the afternoon, as people mean it.
func (l *listener) timeOfDay() bool {
	word := l.peek(0)
	if number, isNumber := numberOf(word); isNumber && word[0] > '9' {
		word = strconv.Itoa(number)
	} else if fixed, isNamed := map[string]string{"noon": "12:00", "midday": "12:00", "midnight": "00:00"}[word]; isNamed {
		word = fixed
	}
	parts := compiled().clock.FindStringSubmatch(word)
	if parts == nil {
		return false
	}
	hour, _ := strconv.Atoi(parts[1])
	minute, _ := strconv.Atoi(parts[2])
	second, _ := strconv.Atoi(parts[3])
	half, length := l.half, 1
	switch said := strings.ReplaceAll(l.peek(1), ".", ""); {
	case among(said, "am pm"):
		half, length = said, 2
	case word[0] == '0' || hour > 12 || hour == 12 && parts[2] != "":
		half = ""
	case half == "night" && (hour <= 5 || hour == 12):
		half = "am"
	case half == "night" || half == "" && parts[2] == "" && hour <= 6:
		half = "pm"
	}
	if hour > 23 || half == "am" && hour > 12 {
		return false
	} else if half != "" {
		hour = hour%12 + map[string]int{"pm": 12}[half]
	}
	l.times = append(l.times, time.Duration(hour*3600+minute*60+second)*time.Second)
	return l.take(length)
}

func (l *listener) keyword() bool {
	switch word := l.peek(0); {
	case among(word, "every each daily nightly"):
		l.repeats = true
	case word == "hourly" && l.unit == 0:
		l.repeats, l.unit = true, time.Hour
	case word == "weekly" && l.unit == 0:
		l.repeats, l.unit = true, 7*day
	case among(word, "month monthly"):
		l.repeats, l.monthly = l.repeats || word == "monthly", true
	case among(word, "year yearly") && slices.ContainsFunc(l.words, func(word string) bool { _, isMonth := monthOf(word); return isMonth }) || word == "year" && l.month != 0:
		l.repeats = true
	case among(word, "between from") && l.peek(1) != "now":
		_, ofDays := weekdayOf(l.peek(1))
		l.between = l.between || !ofDays
	case among(word, "to until - –") && l.between:
	case among(word, "today tonight tomorrow") && l.ahead == nil:
		l.ahead = new(map[string]int{"tomorrow": 1}[word])
	case among(word, "at @ on in of the and & a an once this next from now morning afternoon evening night"), strings.HasSuffix(word, "clock"):
	default:
		return false
	}
	return l.take(1)
}

package timetable

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// When words the schedule in a way that Read takes back. A cron line that English would not help stays as it is.
func (t Table) When() string {
	switch schedule := t.schedule; {
	case schedule.Cron != "":
		if said, plain := sayCron(schedule.Cron); plain {
			return said
		}
		return schedule.Cron
	case schedule.Hours != nil:
		return fmt.Sprintf("every %s between %s and %s", sayInterval(t.interval()), sayMinutes(schedule.Hours.From), sayMinutes(schedule.Hours.To))
	case schedule.EverySeconds > 0:
		return "every " + sayInterval(t.interval())
	}
	at := t.schedule.At
	if wall := wallOf(at, t.zone); instantOf(wall, t.zone).Equal(at) {
		return "once on " + wall.Format("Monday 2 January 2006") + " at " + sayClock(wall)
	}
	return at.In(t.zone).Format(time.RFC3339) // the second of a repeated hour
}

// Words is When for a reader, with the zone if that is not this computer's.
func (t Table) Words() string {
	words := t.When()
	if words == t.schedule.Cron {
		words = "on the cron line " + words
	}
	if zone := t.schedule.Zone; zone != "" && zone != ownZone() && (t.schedule.EverySeconds == 0 || t.schedule.Hours != nil) {
		words += ", " + zone + " time"
	}
	return words
}

// Say words a time as seen from now, on the schedule's own clocks. A plain interval has none, and takes this computer's.
func (t Table) Say(moment, now time.Time) string {
	if t.schedule.EverySeconds > 0 && t.schedule.Hours == nil {
		t.zone = time.Local
	}
	if t.interval() >= 10*time.Minute {
		moment = moment.Truncate(time.Minute)
	}
	wall, today := wallOf(moment, t.zone), wallOf(now, t.zone).Truncate(day)
	date := wall.Format("Monday 2 January")
	if near, isNear := map[time.Duration]string{-day: "yesterday", 0: "today", day: "tomorrow"}[wall.Truncate(day).Sub(today)]; isNear {
		date = near
	} else if wall.Year() != today.Year() {
		date += wall.Format(" 2006")
	}
	return date + " at " + sayClock(wall)
}

func sayClock(wall time.Time) string {
	if wall.Second() != 0 {
		return wall.Format(time.TimeOnly)
	}
	return wall.Format("15:04")
}

func sayMinutes(minutes int) string { return fmt.Sprintf("%02d:%02d", minutes/60, minutes%60) }

func sayInterval(interval time.Duration) string {
	unit, name := time.Second, "second"
	switch {
	case interval%day == 0 && interval > day:
		unit, name = day, "day"
	case interval%time.Hour == 0:
		unit, name = time.Hour, "hour"
	case interval%time.Minute == 0:
		unit, name = time.Minute, "minute"
	}
	if interval == unit {
		return name
	}
	return fmt.Sprintf("%d %ss", interval/unit, name)
}

// sayCron words a line that names a few times of day.
func sayCron(line string) (said string, plain bool) {
	const mostTimes = 4
	fields := strings.Fields(line)
	var times []string
	for _, hour := range numbersIn(fields[1]) {
		for _, minute := range numbersIn(fields[0]) {
			times = append(times, sayMinutes(hour*60+minute))
		}
	}
	days := sayDays(fields[2], fields[3], fields[4])
	return days + " at " + english.WordSeries(times, "and"), days != "" && len(times) > 0 && len(times) <= mostTimes
}

// sayDays returns "" for fields that are not plain.
func sayDays(days, month, weekdays string) string {
	const mostDays = 4
	var names []string
	if days == "*" && month == "*" {
		numbers := numbersIn(weekdays)
		for i := range numbers {
			numbers[i] %= 7
		}
		if usual, isUsual := map[string]string{"1,2,3,4,5": "weekday", "0,6": "weekend"}[field(numbers)]; isUsual {
			return "every " + usual
		} else if weekdays == "*" {
			return "every day"
		}
		for number := range 7 {
			if weekday := (number + 1) % 7; slices.Contains(numbers, weekday) {
				names = append(names, time.Weekday(weekday).String())
			}
		}
		return prefixed("every ", english.WordSeries(names, "and"))
	}
	for _, number := range numbersIn(strings.Replace(days, "L", strconv.Itoa(lastDay), 1)) {
		names = append(names, strings.Replace(humanize.Ordinal(number), "32nd", "last day", 1))
	}
	switch months := numbersIn(month); {
	case weekdays != "*" || len(names) > mostDays || strings.Contains(days, "L-"):
		return ""
	case month == "*":
		return prefixed("every month on the ", english.WordSeries(names, "and"))
	case len(months) == 1 && len(names) > 0:
		return "every year on the " + english.WordSeries(names, "and") + " of " + time.Month(months[0]).String()
	}
	return ""
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// numbersIn lists a cron field of numbers, weekdays and rising ranges, and returns nil for any other.
func numbersIn(field string) (numbers []int) {
	value := func(text string) (int, bool) {
		if weekday, isDay := weekdayOf(strings.ToLower(text)); isDay {
			return weekday, true
		}
		number, err := strconv.Atoi(text)
		return number, err == nil
	}
	for part := range strings.SplitSeq(field, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, hasFirst := value(from)
		last, hasLast := value(to)
		if !hasFirst || !hasLast || last < first {
			return nil
		}
		for number := first; number <= last; number++ {
			numbers = append(numbers, number)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(numbers)))
}

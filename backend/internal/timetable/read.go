package timetable

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"osagent/backend/protocol"
)

const (
	examples    = `as in "every Friday at 17:00", "every 30 minutes", "tomorrow at 9" or a cron line`
	longestWhen = 200
)

// Read completes a schedule as a user gave it: it takes its times from When, if it has that,
// gives it this computer's zone unless it has one, and words When anew.
func Read(schedule protocol.Schedule, now time.Time) (protocol.Schedule, Table, error) {
	schedule.Zone = cmp.Or(schedule.Zone, ownZone())
	zone, err := loadZone(schedule.Zone)
	if when := strings.TrimSpace(schedule.When); when != "" && err == nil {
		var read protocol.Schedule
		read, err = readWhen(when, now, zone)
		schedule.At, schedule.EverySeconds, schedule.Hours, schedule.Cron = read.At, read.EverySeconds, read.Hours, read.Cron
	}
	if err != nil {
		return schedule, Table{}, err
	}
	schedule.At, schedule.Cron = schedule.At.Truncate(time.Second).UTC(), strings.Join(strings.Fields(schedule.Cron), " ")
	table, err := Of(schedule)
	if err == nil {
		schedule.When = table.When()
	}
	return schedule, table, err
}

func readWhen(text string, now time.Time, zone *time.Location) (protocol.Schedule, error) {
	if len(text) > longestWhen {
		return protocol.Schedule{}, fmt.Errorf("say when in at most %d characters, %s", longestWhen, examples)
	}
	if line, isCron := cronLine(text); isCron {
		return protocol.Schedule{Cron: line}, nil
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil && at.Year() < 2999 {
		return protocol.Schedule{At: at}, nil
	}
	said, err := hear(text)
	if err != nil {
		return protocol.Schedule{}, fmt.Errorf("%w; say when %s", err, examples)
	}
	switch {
	case said.repeats && (said.count != 0 || said.unit != 0 && said.unit < day):
		return said.interval()
	case said.between:
		return protocol.Schedule{}, errors.New(`only an interval can be kept to some hours, as in "every hour between 9:00 and 17:00"`)
	case said.repeats:
		return said.calendar()
	}
	at, err := said.once(now, zone)
	return protocol.Schedule{At: at}, err
}

func cronLine(text string) (string, bool) {
	if line, named := map[string]string{
		"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
	}[strings.ToLower(text)]; named {
		return line, true
	}
	fields := strings.Fields(text)
	numeric := func(field string) bool { return strings.Trim(field, "0123456789*,/-") == "" }
	return text, len(fields) >= 3 && numeric(fields[0]) && numeric(fields[1]) && !strings.Contains(text, ":")
}

func (p phrase) interval() (schedule protocol.Schedule, err error) {
	if len(p.weekdays)+len(p.days) > 0 || p.month != 0 || p.hasDate() || len(p.times) > 0 && !p.between || p.unit == 0 {
		return schedule, errors.New(`an interval takes no day or time; name the days, as in "every Monday and Thursday at 9", or give a cron line`)
	}
	if p.between && len(p.times) != 2 {
		return schedule, errors.New(`give two times, as in "between 8:00 and 22:00"`)
	} else if p.between {
		schedule.Hours = &protocol.Hours{From: int(p.times[0].Minutes()), To: int(p.times[1].Minutes())}
	}
	schedule.EverySeconds = max(p.count, 1) * int(p.unit.Seconds())
	return schedule, nil
}

func (p phrase) calendar() (schedule protocol.Schedule, err error) {
	switch {
	case len(p.times) == 0:
		return schedule, errors.New(`say at what time, as in "every day at 9:00"`)
	case p.hasDate() || len(p.weekdays) > 0 && (len(p.days) > 0 || p.monthly):
		return schedule, errors.New("that takes a cron line, such as 0 9 * * MON#1 for each month's first Monday")
	case p.unit > day && len(p.weekdays) == 0:
		return schedule, errors.New(`say on which day, as in "every Friday at 17:00"`)
	case (p.monthly || p.month != 0) && len(p.days) == 0:
		return schedule, errors.New(`say on which day, as in "every month on the 1st at 9:00"`)
	}
	hours, minutes := map[int]bool{}, map[int]bool{}
	for _, at := range p.times {
		hours[int(at.Hours())], minutes[int(at.Minutes())%60] = true, true
		if at%time.Minute != 0 {
			return schedule, errors.New("a time that repeats has no seconds")
		}
	}
	if len(hours)*len(minutes) != len(slices.Compact(slices.Sorted(slices.Values(p.times)))) {
		return schedule, errors.New("the times of one schedule must have the same minutes; make a schedule for each")
	}
	month := "*"
	if p.month != 0 {
		month = strconv.Itoa(int(p.month))
	}
	days := strings.Replace(field(p.days), strconv.Itoa(lastDay), "L", 1)
	schedule.Cron = strings.Join([]string{field(slices.Collect(maps.Keys(minutes))), field(slices.Collect(maps.Keys(hours))), days, month, field(p.weekdays)}, " ")
	return schedule, nil
}

// field writes numbers as a field of a cron line.
func field(numbers []int) string {
	var parts []string
	for _, number := range slices.Compact(slices.Sorted(slices.Values(numbers))) {
		parts = append(parts, strconv.Itoa(number))
	}
	return cmp.Or(strings.Join(parts, ","), "*")
}

// once takes a day or a time that leaves something open to mean the next such.
func (p phrase) once(now time.Time, zone *time.Location) (time.Time, error) {
	switch delay := time.Duration(max(p.count, 1)) * p.unit; {
	case p.monthly || p.days != nil && p.days[0] == lastDay || p.count > 0 && p.unit == 0:
		return time.Time{}, errors.New(`give the date, as in "2030-01-31 at 9:00"`)
	case int(p.unit.Seconds())*p.count > longestInterval:
		return time.Time{}, errors.New("for more than a year from now, give the date")
	case delay > 0 && len(p.times)+len(p.weekdays)+len(p.days) == 0 && !p.hasDate():
		return now.Add(delay), nil
	case len(p.times) == 0:
		return time.Time{}, errors.New(`say at what time, as in "tomorrow at 9:00"`)
	case len(p.times) > 1 || len(p.weekdays) > 1 || len(p.days) > 1 || delay%day != 0:
		return time.Time{}, errors.New(`that is more than one time; start with "every" if it repeats`)
	case delay > 0:
		p.ahead = new(int(delay / day))
	}
	first := wallOf(now, zone).Truncate(day)
	span := searchYears * 366
	if p.ahead != nil {
		first, span = first.AddDate(0, 0, *p.ahead), 1
	} else if p.year != 0 {
		first, span = time.Date(p.year, 1, 1, 0, 0, 0, 0, time.UTC), 366
	}
	for date := first; date.Before(first.AddDate(0, 0, span)); date = date.Add(day) {
		if !p.fits(date) {
			continue
		}
		if at := instantOf(date.Add(p.times[0]), zone); at.After(now) || p.hasDate() {
			return at, nil
		}
	}
	return time.Time{}, errors.New("the calendar has no such day")
}

func (p phrase) hasDate() bool { return p.ahead != nil || p.year != 0 }

func (p phrase) fits(date time.Time) bool {
	return (p.year == 0 || p.year == date.Year()) && (p.month == 0 || p.month == date.Month()) &&
		(p.days == nil || p.days[0] == date.Day()) && (p.weekdays == nil || p.weekdays[0] == int(date.Weekday()))
}

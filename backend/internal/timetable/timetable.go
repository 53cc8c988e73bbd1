// Package timetable reads schedules from English or cron, finds their times, and words them.
package timetable

import (
	"errors"
	"fmt"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"osagent/backend/protocol"
)

const (
	day = 24 * time.Hour
	// longestInterval is in seconds.
	longestInterval = 366 * 24 * 60 * 60
	// searchYears reaches from one 29 February to the next, across a century.
	searchYears = 9
)

// Table gives a schedule's times.
type Table struct {
	schedule protocol.Schedule
	zone     *time.Location
	// cron works on wall times, as if they were UTC, so that clock changes are ours to decide.
	cron cron.Schedule
}

// Of checks a schedule whose When has been read, if it had one.
func Of(schedule protocol.Schedule) (table Table, err error) {
	table.schedule = schedule
	if table.zone, err = loadZone(schedule.Zone); err != nil {
		return table, err
	}
	given := 0
	for _, isSet := range []bool{!schedule.At.IsZero(), schedule.EverySeconds != 0, schedule.Cron != ""} {
		if isSet {
			given++
		}
	}
	switch hours := schedule.Hours; {
	case given != 1:
		return table, errors.New("say when it runs, " + examples)
	case schedule.EverySeconds < 0 || schedule.EverySeconds > longestInterval:
		return table, errors.New("an interval is from 1 second to 366 days")
	case hours != nil && (schedule.EverySeconds == 0 || table.interval() >= day):
		return table, errors.New("only an interval of less than a day can be kept to some hours")
	case hours != nil && (hours.From == hours.To || min(hours.From, hours.To) < 0 || max(hours.From, hours.To) >= 24*60):
		return table, errors.New("the hours must be two different times of day")
	case schedule.Cron != "":
		table.cron, err = parseCron(schedule.Cron)
	}
	return table, err
}

// parseCron takes a day of the month and a day of the week as either one, as cron always has.
func parseCron(text string) (cron.Schedule, error) {
	if strings.ContainsAny(text, "=@") { // the library's own zones and intervals
		return nil, fmt.Errorf("cannot read the cron line %q: give five fields, and the time zone apart", text)
	}
	parser := cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Extended | cron.DowOrDom).WithMaxSearchYears(searchYears)
	parsed, err := parser.Parse("TZ=UTC " + text)
	if err != nil {
		return nil, fmt.Errorf("cannot read the cron line %q (%w); its fields are minute, hour, day, month and weekday", text, err)
	}
	return parsed, nil
}

func (t Table) interval() time.Duration { return time.Duration(t.schedule.EverySeconds) * time.Second }

// Next returns the first time after a moment, or the zero time if there is none. An interval counts from that moment.
func (t Table) Next(after time.Time) time.Time {
	switch {
	case t.cron != nil:
		for wall := t.cron.Next(wallOf(after, t.zone)); !wall.IsZero(); wall = t.cron.Next(wall) {
			if next := instantOf(wall, t.zone); next.After(after) { // or else it is the repeated hour, and has had its turn
				return next
			}
		}
	case t.schedule.EverySeconds > 0:
		return t.withinHours(after.Truncate(time.Second).Add(t.interval()))
	case t.schedule.At.After(after):
		return t.schedule.At
	}
	return time.Time{}
}

// withinHours moves a time outside the hours to their next start.
func (t Table) withinHours(moment time.Time) time.Time {
	hours := t.schedule.Hours
	if hours == nil {
		return moment
	}
	wall := wallOf(moment, t.zone)
	start := wall.Truncate(day).Add(time.Duration(hours.From) * time.Minute)
	if start.After(wall) {
		start = start.Add(-day)
	}
	if length := (time.Duration(hours.To-hours.From)*time.Minute + day) % day; wall.Sub(start) <= length {
		return moment
	}
	for {
		start = start.Add(day)
		if next := instantOf(start, t.zone); !next.Before(moment) {
			return next
		}
	}
}

// Due is the times of a schedule that have come.
type Due struct {
	// Latest has the last few, oldest first, of Count in all.
	Latest []time.Time
	Count  int
	// Next is the first that has not come, or the zero time.
	Next time.Time
}

// Until returns the times from first, which is one, up to now. It lists at most keep.
func (t Table) Until(first, now time.Time, keep int) (due Due) {
	if t.schedule.EverySeconds > 0 && t.schedule.Hours == nil {
		due.Count = max(int(now.Sub(first)/t.interval())-keep, 0)
		first = first.Add(time.Duration(due.Count) * t.interval())
	}
	for due.Next = first; !due.Next.IsZero() && !due.Next.After(now); due.Next = t.Next(due.Next) {
		due.Count++
		due.Latest = append(due.Latest[max(len(due.Latest)+1-keep, 0):], due.Next)
	}
	return due
}

// Upcoming lists some times, from first on, as they are said now.
func (t Table) Upcoming(first, now time.Time, count int) (runs []protocol.NextRun) {
	for next := first; !next.IsZero() && len(runs) < count; next = t.Next(next) {
		runs = append(runs, protocol.NextRun{Time: next.UTC(), Words: t.Say(next, now)})
	}
	return runs
}

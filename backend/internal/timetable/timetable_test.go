package timetable

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"osagent/backend/protocol"
	"osagent/internal/testenv"
)

func utc(text string) time.Time {
	moment, err := time.Parse("2006-01-02 15:04", text)
	if err != nil {
		panic(err)
	}
	return moment
}

// A Tuesday, 10:00 in Paris.
var tuesday = utc("2026-12-29 09:00")

var phrases = map[string]string{
	"every Friday at five":                     "every Friday at 17:00",
	"Fridays at 5pm":                           "every Friday at 17:00",
	"weekly on fri at 5:30 p.m.":               "every Friday at 17:30",
	"every day at 9":                           "every day at 09:00",
	"daily at 04:00":                           "every day at 04:00",
	"every morning at 6":                       "every day at 06:00",
	"every evening at 8 o'clock":               "every day at 20:00",
	"every night at 2":                         "every day at 02:00",
	"nightly at 11":                            "every day at 23:00",
	"every day at 12am":                        "every day at 00:00",
	"every day at noon and midnight":           "every day at 00:00 and 12:00",
	"weekdays at 8.30":                         "every weekday at 08:30",
	"Mon-Fri at 8":                             "every weekday at 08:00",
	"every day from Monday to Thursday at 8":   "every Monday, Tuesday, Wednesday and Thursday at 08:00",
	"every sunday, tues and thurs at 7":        "every Tuesday, Thursday and Sunday at 07:00",
	"weekends at 10":                           "every weekend at 10:00",
	"monthly on the 1st and 15th at 9":         "every month on the 1st and 15th at 09:00",
	"on the last day of every month at 18:00":  "every month on the last day at 18:00",
	"every year on 29 February at 9":           "every year on the 29th of February at 09:00",
	"every 30m":                                "every 30 minutes",
	"every half hour":                          "every 30 minutes",
	"every 1h30m":                              "every 90 minutes",
	"hourly":                                   "every hour",
	"every two weeks":                          "every 14 days",
	"every 24 hours":                           "every 24 hours",
	"every 15 minutes from 9 to 5":             "every 15 minutes between 09:00 and 17:00",
	"in 2 hours":                               "once on Tuesday 29 December 2026 at 12:00",
	"in half an hour":                          "once on Tuesday 29 December 2026 at 10:30",
	"45 seconds from now":                      "once on Tuesday 29 December 2026 at 10:00:45",
	"in 3 days at 9":                           "once on Friday 1 January 2027 at 09:00",
	"at 9":                                     "once on Wednesday 30 December 2026 at 09:00",
	"tonight at 9":                             "once on Tuesday 29 December 2026 at 21:00",
	"tomorrow at 9:15":                         "once on Wednesday 30 December 2026 at 09:15",
	"next Tuesday at 9":                        "once on Tuesday 5 January 2027 at 09:00",
	"March 3 at 10am":                          "once on Wednesday 3 March 2027 at 10:00",
	"2027-03-28 02:30":                         "once on Sunday 28 March 2027 at 03:00",
	"2027-01-05T08:00:00":                      "once on Tuesday 5 January 2027 at 08:00",
	"2027-01-05T08:00:00Z":                     "once on Tuesday 5 January 2027 at 09:00",
	"2027-10-31T02:30:00+01:00":                "2027-10-31T02:30:00+01:00",
	"0 17 * * FRI":                             "every Friday at 17:00",
	"0 9 * * 1-5":                              "every weekday at 09:00",
	"0 9 * * 7":                                "every Sunday at 09:00",
	"@daily":                                   "every day at 00:00",
	"*/5  *  * * *":                            "*/5 * * * *",
	"0 9 * * MON#1":                            "0 9 * * MON#1",
	"0 9 1 * 1":                                "0 9 1 * 1",
	"every 10 minutes between 22:00 and 06:00": "every 10 minutes between 22:00 and 06:00",
}

func read(t testing.TB, when, zone string, now time.Time) (protocol.Schedule, Table) {
	t.Helper()
	schedule, table, err := Read(protocol.Schedule{When: when, Zone: zone}, now)
	if err != nil {
		t.Fatalf("%q: %v", when, err)
	}
	return schedule, table
}

func TestPhrasesAreReadAndWorded(t *testing.T) {
	for said, want := range phrases {
		if schedule, _, err := Read(protocol.Schedule{When: said, Zone: "Europe/Paris"}, tuesday); err != nil || schedule.When != want {
			t.Errorf("%q is %q, %v; want %q", said, schedule.When, err, want)
		}
	}
}

func TestWhatIsUnclearIsRefusedWithAWayOut(t *testing.T) {
	for said, want := range map[string]string{
		"":                                 "say when it runs",
		"whenever":                         `"whenever" is not understood`,
		"every other Friday at 9":          `"other" is not understood`,
		"every day except Sunday at 9":     `"except" is not understood`,
		"every day":                        "at what time",
		"tomorrow":                         "at what time",
		"every week at 9":                  "on which day",
		"every month at 9":                 "on which day",
		"every 2 weeks on Friday at 9":     "an interval takes no day",
		"every hour on weekdays":           "an interval takes no day",
		"first Monday of every month at 9": "MON#1",
		"every day at 9:00 and 17:30":      "the same minutes",
		"every day at 25:00":               `"25:00" is not understood`,
		"every 0 minutes":                  "",
		"every 400 days":                   "366 days",
		"30 February at 9":                 "no such day",
		"Monday and Friday at 9":           `start with "every"`,
		"61 * * * *":                       "cannot read the cron line",
		"0 0 9 * * *":                      "cannot read the cron line",
		strings.Repeat("a ", 200):          "at most 200",
	} {
		if schedule, _, err := Read(protocol.Schedule{When: said}, tuesday); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q is %q, %v; want %q", said, schedule.When, err, want)
		}
	}
	if _, _, err := Read(protocol.Schedule{When: "hourly", Zone: "Mars/Olympus"}, tuesday); err == nil || !strings.Contains(err.Error(), "IANA") {
		t.Errorf("an unknown zone gives %v", err)
	}
}

func TestClockChanges(t *testing.T) {
	for _, c := range []struct{ zone, when, after, want string }{
		{"America/New_York", "30 2 * * *", "2026-03-07 12:00", "03-08 07:00, 03-09 06:30"},
		{"America/New_York", "30 1 * * *", "2026-10-31 12:00", "11-01 05:30, 11-02 06:30"},
		{"America/New_York", "30 1 * * *", "2026-11-01 06:10", "11-02 06:30"}, // asked during the second 01:10
		{"America/New_York", "*/30 * * * *", "2026-03-08 06:10", "03-08 06:30, 03-08 07:00, 03-08 07:30"},
		{"America/New_York", "*/30 * * * *", "2026-11-01 04:40", "11-01 05:00, 11-01 05:30, 11-01 07:00"},
		{"America/New_York", "every 30 minutes", "2026-11-01 05:00", "11-01 05:30, 11-01 06:00, 11-01 06:30"},
		{"Europe/Berlin", "15,45 2 * * *", "2026-03-28 12:00", "03-29 01:00, 03-30 00:15, 03-30 00:45"},
		{"Europe/Berlin", "30 2 * * *", "2026-10-24 12:00", "10-25 00:30, 10-26 01:30"},
		{"Australia/Lord_Howe", "15 2 * * *", "2026-10-03 00:00", "10-03 15:30, 10-04 15:15"}, // by half an hour
		{"Australia/Lord_Howe", "45 1 * * *", "2026-04-04 00:00", "04-04 14:45, 04-05 15:15"},
		{"America/Santiago", "0 0 * * *", "2026-09-05 12:00", "09-06 04:00, 09-07 03:00"}, // midnight is skipped
		{"America/Santiago", "30 23 * * *", "2026-04-04 12:00", "04-05 02:30, 04-06 03:30"},
		{"Pacific/Apia", "0 9 * * *", "2011-12-29 20:00", "12-30 10:00, 12-30 19:00"}, // a whole day is skipped
		{"Asia/Kolkata", "0 9 * * *", "2026-03-08 00:00", "03-08 03:30, 03-09 03:30"},
		{"America/Sao_Paulo", "0 21 * * *", "2026-06-01 20:12", "06-02 00:00"},
		{"Europe/Berlin", "0 12 31 12 *", "2040-12-01 00:00", "12-31 11:00"},
		{"Europe/Berlin", "every 2 hours between 02:30 and 05:00", "2026-03-28 03:00", "03-29 01:00, 03-29 03:00, 03-30 00:30"},
		{"UTC", "every 3 hours between 22:00 and 02:00", "2026-01-01 19:00", "01-01 22:00, 01-02 01:00, 01-02 22:00"},
		{"UTC", "0 9 1 * 1", "2026-01-27 00:00", "02-01 09:00, 02-02 09:00"}, // either day
		{"UTC", "0 9 L * *", "2026-02-01 00:00", "02-28 09:00, 03-31 09:00"},
	} {
		moment := utc(c.after)
		_, table := read(t, c.when, c.zone, moment)
		var got []string
		for range strings.Count(c.want, ",") + 1 {
			moment = table.Next(moment)
			got = append(got, moment.UTC().Format("01-02 15:04"))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s in %s after %s: %v, want %s", c.when, c.zone, c.after, got, c.want)
		}
	}
}

func TestADailyTimeComesOnceOnEachDay(t *testing.T) {
	for _, zone := range []string{"America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Santiago", "Africa/Casablanca", "America/Havana"} {
		for _, when := range []string{"0 0 * * *", "30 0 * * *", "30 1 * * *", "0 2 * * *", "15 2 * * *", "30 23 * * *"} {
			_, table := read(t, when, zone, tuesday)
			moment := table.Next(utc("2026-01-01 00:00"))
			for range 365 {
				next := table.Next(moment)
				if wallOf(next, table.zone).Truncate(day).Sub(wallOf(moment, table.zone).Truncate(day)) != day {
					t.Fatalf("%s in %s: %v follows %v", when, zone, next.In(table.zone), moment.In(table.zone))
				}
				moment = next
			}
		}
	}
}

func TestUntilCountsAllAndKeepsTheLatest(t *testing.T) {
	for _, when := range []string{"hourly", "0 * * * *"} {
		_, table := read(t, when, "UTC", tuesday)
		due := table.Until(tuesday, tuesday.Add(100*time.Hour+time.Minute), 2)
		want := []time.Time{tuesday.Add(99 * time.Hour), tuesday.Add(100 * time.Hour)}
		if due.Count != 101 || !slices.EqualFunc(due.Latest, want, time.Time.Equal) || !due.Next.Equal(tuesday.Add(101*time.Hour)) {
			t.Errorf("%s: %+v", when, due)
		}
	}
}

func TestNextRunsAreSaidOnTheSchedulesClocks(t *testing.T) {
	t.Setenv("TZ", "Europe/Paris")
	_, table := read(t, "every day at 21:00", "Asia/Tokyo", tuesday)
	var said []string
	for _, run := range table.Upcoming(table.Next(tuesday), tuesday, 4) {
		said = append(said, run.Words)
	}
	if want := "today at 21:00; tomorrow at 21:00; Thursday 31 December at 21:00; Friday 1 January 2027 at 21:00"; strings.Join(said, "; ") != want {
		t.Errorf("got %q", said)
	}
	if schedule, own := read(t, "daily at 9", "", tuesday); schedule.Zone != "Europe/Paris" || own.Words() != "every day at 09:00" || table.Words() != "every day at 21:00, Asia/Tokyo time" {
		t.Errorf("%+v is %q, and the other %q", schedule, own.Words(), table.Words())
	}
}

func TestTheSystemsZoneIsNamed(t *testing.T) {
	for value, want := range map[string]string{
		":Asia/Tokyo": "Asia/Tokyo", "../usr/share/zoneinfo/posix/Europe/Oslo": "Europe/Oslo", "/var/db/timezone/zoneinfo/America/Lima": "America/Lima", "CET-1CEST": "", "": "",
	} {
		if got := zoneNamed(value); got != want {
			t.Errorf("%q is %q, want %q", value, got, want)
		}
	}
}

// FuzzRead holds that a schedule's own words give the same times, since a form saves them again.
func FuzzRead(f *testing.F) {
	for said := range phrases {
		f.Add(said)
	}
	f.Fuzz(func(t *testing.T, said string) {
		schedule, table, err := Read(protocol.Schedule{When: said, Zone: "Europe/Paris"}, tuesday)
		if err != nil || table.Next(tuesday).IsZero() {
			return
		}
		_, again, err := Read(schedule, tuesday)
		testenv.Must(t, err)
		if a, b := table.Upcoming(table.Next(tuesday), tuesday, 10), again.Upcoming(again.Next(tuesday), tuesday, 10); !reflect.DeepEqual(a, b) {
			t.Fatalf("%q gives %v, but %q gives %v", said, a, schedule.When, b)
		}
	})
}

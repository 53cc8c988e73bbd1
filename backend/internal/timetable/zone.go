package timetable

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files
)

// zones holds each *time.Location by its name, since loading one reads a file.
var zones sync.Map

func loadZone(name string) (*time.Location, error) {
	if name == "" {
		return time.Local, nil
	} else if known, found := zones.Load(name); found {
		return known.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("there is no time zone %q; give an IANA name, such as Europe/Paris or America/Sao_Paulo", name)
	}
	zones.Store(name, zone)
	return zone, nil
}

// ownZone returns the IANA name of this computer's time zone, or "" if the system does not give one.
func ownZone() string {
	name, isSet := os.LookupEnv("TZ")
	if !isSet {
		name, _ = os.Readlink("/etc/localtime")
	}
	return zoneNamed(name)
}

// zoneNamed takes a value of TZ, or the path of a zone's file.
func zoneNamed(name string) string {
	if _, inner, isPath := strings.Cut(name, "zoneinfo/"); isPath {
		name = inner
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, ":"), "posix/")
	if _, err := loadZone(name); err != nil {
		return ""
	}
	return name
}

// wallOf returns what a zone's clocks show at a moment, as a time in UTC.
func wallOf(moment time.Time, zone *time.Location) time.Time {
	_, offset := moment.In(zone).Zone()
	return moment.UTC().Add(time.Duration(offset) * time.Second)
}

// instantOf returns the first moment at which a zone's clocks show a wall time or have jumped past it.
func instantOf(wall time.Time, zone *time.Location) time.Time {
	for period := wall.Add(-day).In(zone); ; { // no zone is a day ahead of UTC
		_, offset := period.Zone()
		_, end := period.ZoneBounds()
		moment := wall.Add(-time.Duration(offset) * time.Second)
		if moment.Before(period) {
			return period.UTC()
		} else if end.IsZero() || moment.Before(end) {
			return moment
		}
		if !end.After(period) { // past its table, Go ends a leap year's last period a day early
			end = period.Add(time.Hour)
			if moment.Before(end) {
				return moment
			}
		}
		period = end
	}
}

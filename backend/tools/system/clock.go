package system

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files
	"unicode"

	"osagent/backend/agent"
)

type clockInput struct {
	Zone string `json:"timezone,omitempty" jsonschema:"such as Asia/Tokyo; by default, the user's"`
}

type clockReport struct {
	Time    string `json:"time"`
	Weekday string `json:"weekday"`
	Zone    string `json:"timezone"`
}

func clockTool(now func() time.Time) agent.Tool {
	return agent.NewTool(agent.Definition[clockInput]{
		Name:        "datetime_now",
		Description: "The current date and time.",
		Keywords:    "clock today day weekday hour timezone zone utc calendar",
		About:       agent.About{Group: "This computer", Risk: agent.ReadOnly, Summary: "Tell the date and time."},
		Effects:     func(clockInput) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
		Run: func(_ context.Context, in clockInput, _ io.Writer) agent.Result {
			zone, err := findZone(strings.TrimSpace(in.Zone))
			if err != nil {
				return agent.Fail(err.Error())
			}
			moment := now().In(zone)
			name, _ := moment.Zone()
			if zone != time.Local && zone.String() != name {
				name = zone.String() + " (" + name + ")"
			}
			result := agent.OK(clockReport{moment.Format(time.RFC3339), moment.Weekday().String(), name})
			result.Display = agent.Display{Summary: moment.Format("15:04"), Text: moment.Format("Monday 2 January 2006, 15:04:05 ") + name}
			return result
		},
	})
}

var regions = []string{"", "Europe/", "Asia/", "America/", "Africa/", "Australia/", "Pacific/", "Atlantic/", "Indian/"}

// findZone also takes an offset such as UTC+5:30, or a zone's city alone, in any case.
func findZone(name string) (*time.Location, error) {
	upper := strings.ToUpper(name)
	switch upper {
	case "", "LOCAL":
		return time.Local, nil
	case "UTC", "GMT", "Z":
		return time.UTC, nil
	}
	offset := strings.TrimPrefix(strings.TrimPrefix(upper, "UTC"), "GMT")
	if len(offset) == 2 || len(offset) > 2 && offset[2] == ':' {
		offset = offset[:1] + "0" + offset[1:]
	}
	for _, layout := range []string{"-07", "-07:00", "-0700"} {
		if parsed, err := time.Parse(layout, offset); err == nil {
			_, seconds := parsed.Zone()
			return time.FixedZone(parsed.Format("UTC-07:00"), seconds), nil
		}
	}
	// The database's EST has no summer time, which is not what people mean by it.
	if len(name) > 3 && len(name) < 100 {
		for _, region := range regions {
			for _, spelling := range []string{name, titled(name)} {
				if zone, err := time.LoadLocation(region + spelling); err == nil {
					return zone, nil
				}
			}
		}
	}
	return nil, fmt.Errorf("there is no time zone %.100q; give one like America/New_York, Asia/Kolkata or UTC+2", name)
}

func titled(name string) string {
	runes := []rune(strings.ReplaceAll(strings.ToLower(name), " ", "_"))
	for i := range runes {
		if i == 0 || !unicode.IsLetter(runes[i-1]) {
			runes[i] = unicode.ToUpper(runes[i])
		}
	}
	return string(runes)
}

package system

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"

	"osagent/backend/internal/report"
	"osagent/internal/prose"
)

type screen struct {
	name          string
	width, height int
	hertz         float64
	primary       bool
	// native means that the size is the panel's own, and not the current setting.
	native bool
}

func (s screen) String() string {
	text := s.name
	if s.width > 0 {
		text += fmt.Sprintf(": %d×%d", s.width, s.height)
	}
	if s.native {
		text += " native"
	}
	if s.hertz > 1 {
		text += fmt.Sprintf(", %.0f Hz", s.hertz)
	}
	if s.primary {
		text += ", primary"
	}
	return text
}

func displays(ctx context.Context) (report.List, error) {
	found, err := screens(ctx)
	list := report.List{Summary: prose.Count(len(found), "screen")}
	for _, s := range found {
		list.Lines = append(list.Lines, s.String())
	}
	return list, err
}

// sysfsScreens reads Linux's drm class, where each connector lists its preferred mode first.
func sysfsScreens(connectors fs.FS) []screen {
	var found []screen
	entries, _ := fs.ReadDir(connectors, ".")
	for _, entry := range entries {
		if readValue(connectors, entry.Name(), "status") == "connected" {
			s := screen{native: true}
			_, s.name, _ = strings.Cut(entry.Name(), "-")
			_, _ = fmt.Sscanf(readValue(connectors, entry.Name(), "modes"), "%dx%d", &s.width, &s.height)
			found = append(found, s)
		}
	}
	return found
}

// profilerScreens reads the output of macOS's `system_profiler -json SPDisplaysDataType`.
func profilerScreens(output []byte) ([]screen, error) {
	var profile struct {
		Cards []struct {
			Screens []struct {
				Name       string `json:"_name"`
				Resolution string `json:"_spdisplays_resolution"`
				Main       string `json:"spdisplays_main"`
			} `json:"spdisplays_ndrvs"`
		} `json:"SPDisplaysDataType"`
	}
	err := json.Unmarshal(output, &profile)
	var found []screen
	for _, card := range profile.Cards {
		for _, described := range card.Screens {
			s := screen{name: described.Name, primary: described.Main == "spdisplays_yes"}
			_, _ = fmt.Sscanf(strings.TrimSuffix(described.Resolution, "Hz"), "%d x %d @ %f", &s.width, &s.height, &s.hertz)
			found = append(found, s)
		}
	}
	return found, err
}

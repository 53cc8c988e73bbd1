package config

import (
	"strings"

	"osagent/internal/release"
)

// Update says where new versions are.
type Update struct {
	Location string `json:"location"`
}

// check leaves a folder to be judged when it is used, since the file may have come from another system.
func (u Update) check() error {
	if !strings.Contains(u.Location, "://") {
		return nil
	}
	return release.Location(u.Location).Check()
}

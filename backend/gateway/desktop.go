package gateway

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"osagent/backend/internal/settings"
	"osagent/backend/protocol"
)

// Desktop is the service's hold on the windows, the hotkey and its own process.
type Desktop interface {
	ShowOverlay() error
	ToggleOverlay() error
	ShowWindow(protocol.Destination) error
	// PressNotification passes on a click that the system reports by starting a program.
	PressNotification(key string) error
	HotkeyProblem() string
	// Quit and Restart return at once, and the service then closes.
	Quit()
	Restart() error
	settings.System
}

func (g *gateway) showWindow(_ *http.Request, to protocol.Destination) (none, error) {
	const longestName = 64
	kind, name, named := strings.Cut(to.Page, "/")
	plain := name != "" && len(name) <= longestName && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
	alone, withName := []string{"", "new", "settings", "inbox", "automations", "activity"}, []string{"chat", "settings", "automations", "activity"}
	if !named && slices.Contains(alone, kind) || plain && slices.Contains(withName, kind) {
		return none{}, g.Desktop.ShowWindow(to)
	}
	return none{}, errors.New(`the page must be "", "new", "chat/ID", "settings/TAB", "inbox", "automations[/ID]" or "activity[/RUN]"`)
}

func (g *gateway) changeSettings(_ *http.Request, values map[string]json.RawMessage) (protocol.Settings, error) {
	return g.engine.Settings().Change(values, g.Desktop)
}

package tray

import (
	"fmt"

	"github.com/godbus/dbus/v5"
)

// probe checks for a session bus, without which systray panics on Quit.
func probe() error {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return fmt.Errorf("no D-Bus session (%w)", err)
	}
	return bus.Close()
}

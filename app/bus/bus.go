// Package bus reaches the D-Bus session, where a Linux desktop offers its services.
package bus

import (
	"fmt"

	"github.com/godbus/dbus/v5"
)

// The XDG desktop portal's name and object.
const (
	Portal     = "org.freedesktop.portal.Desktop"
	PortalPath = "/org/freedesktop/portal/desktop"
)

// Connect opens a connection of the caller's own, with signals in the order sent. It never starts a bus.
func Connect() (*dbus.Conn, error) {
	connection, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return nil, fmt.Errorf("no D-Bus session (%w)", err)
	}
	if err = connection.Auth(nil); err == nil {
		err = connection.Hello()
	}
	if err != nil {
		_ = connection.Close()
		return nil, fmt.Errorf("the D-Bus session refused us (%w)", err)
	}
	return connection, nil
}

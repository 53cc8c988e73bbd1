//go:build desktop

package window

import (
	"github.com/godbus/dbus/v5"

	"osagent/app/bus"
)

// colourScheme is the settings portal's. Any other value states no preference.
type colourScheme uint32

const (
	prefersDark  colourScheme = 1
	prefersLight colourScheme = 2
)

// followColourScheme calls changed with the desktop's choice, now and whenever it changes.
// GTK 3 does not read it. Without a portal, changed is never called.
func followColourScheme(changed func(colourScheme)) {
	const settings, namespace, key = "org.freedesktop.portal.Settings", "org.freedesktop.appearance", "color-scheme"
	connection, err := bus.Connect()
	if err != nil {
		return
	}
	tell := func(value any) {
		for wrapped, isWrapped := value.(dbus.Variant); isWrapped; wrapped, isWrapped = value.(dbus.Variant) { // Read wraps it twice
			value = wrapped.Value()
		}
		if scheme, isNumber := value.(uint32); isNumber {
			changed(colourScheme(scheme))
		}
	}
	signals := make(chan *dbus.Signal, 16)
	connection.Signal(signals)
	_ = connection.AddMatchSignal(dbus.WithMatchSender(bus.Portal), dbus.WithMatchInterface(settings), dbus.WithMatchArg(0, namespace), dbus.WithMatchArg(1, key))
	if reply := connection.Object(bus.Portal, bus.PortalPath).Call(settings+".Read", 0, namespace, key); reply.Err == nil && len(reply.Body) == 1 {
		tell(reply.Body[0])
	}
	for signal := range signals {
		if signal.Name == settings+".SettingChanged" && len(signal.Body) == 3 {
			tell(signal.Body[2])
		}
	}
}

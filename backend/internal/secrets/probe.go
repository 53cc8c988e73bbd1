package secrets

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/godbus/dbus/v5"
)

// Probe says why there is no keyring to keep keys in. It neither opens nor starts one.
func Probe(ctx context.Context) error {
	if err := unavailable(runtime.GOOS, os.Getenv); err != nil || runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return err
	}
	address := cmp.Or(os.Getenv("DBUS_SESSION_BUS_ADDRESS"), "unix:path="+dbus.EscapeBusAddressValue(filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "bus")))
	bus, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return errors.New("the desktop session does not answer")
	}
	defer func() { _ = bus.Close() }()
	for _, method := range []string{"ListNames", "ListActivatableNames"} {
		var names []string
		if bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus."+method, 0).Store(&names) == nil && slices.Contains(names, "org.freedesktop.secrets") {
			return nil
		}
	}
	return errors.New("this desktop has no keyring service")
}

package desktop

import (
	"context"
	"net/url"
	"os"
	"time"

	"github.com/godbus/dbus/v5"
)

func selectFile(ctx context.Context, path string) error {
	address := os.Getenv("DBUS_SESSION_BUS_ADDRESS")
	if address == "" {
		return errNoSession
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second) // the file manager may have to start
	defer cancel()
	bus, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer func() { _ = bus.Close() }()
	const manager = "org.freedesktop.FileManager1"
	file := url.URL{Scheme: "file", Path: path}
	return bus.Object(manager, "/org/freedesktop/FileManager1").CallWithContext(ctx, manager+".ShowItems", 0, []string{file.String()}, "").Err
}

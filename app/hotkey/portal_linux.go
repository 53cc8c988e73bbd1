package hotkey

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/godbus/dbus/v5"

	"osagent/app/bus"
)

const (
	shortcutsPortal = "org.freedesktop.portal.GlobalShortcuts"
	portalRequest   = "org.freedesktop.portal.Request"
	// portalTimeout allows for a portal that has to be started.
	portalTimeout = 10 * time.Second
)

var errNoPortal = errors.New("this Wayland desktop has no portal for global shortcuts; bind a shortcut to the command `osagent toggle` in its keyboard settings")

type portalShortcut struct {
	ID      string
	Options map[string]dbus.Variant
}

// portal is a connection to the GlobalShortcuts portal. Closing it ends its session.
type portal struct {
	*dbus.Conn
	signals chan *dbus.Signal
}

func openPortal(ctx context.Context) (portal, error) {
	connection, err := bus.Connect()
	if err != nil {
		return portal{}, errNoPortal
	}
	ctx, cancel := context.WithTimeout(ctx, portalTimeout)
	defer cancel()
	desktop := connection.Object(bus.Portal, bus.PortalPath)
	// Newer portals want our name before any other call. Older ones lack the method.
	desktop.CallWithContext(ctx, "org.freedesktop.host.portal.Registry.Register", 0, "osagent", map[string]dbus.Variant{})
	err = desktop.CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, shortcutsPortal, "version").Err
	if err == nil {
		err = connection.AddMatchSignal(dbus.WithMatchSender(bus.Portal))
	}
	if err != nil {
		_ = connection.Close()
		return portal{}, errNoPortal
	}
	p := portal{connection, make(chan *dbus.Signal, 16)}
	connection.Signal(p.signals)
	return p, nil
}

func probePortal() error {
	p, err := openPortal(context.Background())
	if err != nil {
		return err
	}
	return p.Close()
}

// bindInPortal returns when the desktop has answered, which may be after asking the user.
func bindInPortal(ctx context.Context, keys combination, pressed func()) (release func(), err error) {
	p, err := openPortal(ctx)
	if err != nil {
		return nil, err
	}
	session, err := p.bind(ctx, keys.trigger())
	if err != nil {
		_ = p.Close()
		return nil, err
	}
	go func() {
		for signal := range p.signals {
			if signal.Name == shortcutsPortal+".Activated" && len(signal.Body) > 0 && signal.Body[0] == session {
				pressed()
			}
		}
	}()
	return func() { _ = p.Close() }, nil
}

func (p portal) bind(ctx context.Context, trigger string) (session dbus.ObjectPath, err error) {
	results, err := p.request(ctx, "CreateSession", map[string]dbus.Variant{
		"handle_token": dbus.MakeVariant("create"), "session_handle_token": dbus.MakeVariant("osagent"),
	})
	if err != nil {
		return "", err
	}
	session = dbus.ObjectPath(fmt.Sprint(results["session_handle"].Value())) // portals send a string or a path
	// A desktop keeps the keys that it has stored for an id, so other keys need another id.
	wanted := []portalShortcut{{"ask-" + trigger, map[string]dbus.Variant{
		"description": dbus.MakeVariant("Ask OSagent"), "preferred_trigger": dbus.MakeVariant(trigger),
	}}}
	results, err = p.request(ctx, "BindShortcuts", session, wanted, "", map[string]dbus.Variant{"handle_token": dbus.MakeVariant("bind")})
	if granted, _ := results["shortcuts"].Value().([][]any); err == nil && len(granted) == 0 {
		err = errDeclined
	}
	return session, err
}

// request calls a method, and waits for the signal that carries its results.
func (p portal) request(ctx context.Context, method string, arguments ...any) (results map[string]dbus.Variant, err error) {
	var handle dbus.ObjectPath
	if err := p.Object(bus.Portal, bus.PortalPath).CallWithContext(ctx, shortcutsPortal+"."+method, 0, arguments...).Store(&handle); err != nil {
		return nil, fmt.Errorf("the desktop's portal refused (%w); bind a shortcut to the command `osagent toggle` in its keyboard settings", err)
	}
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case signal, open := <-p.signals:
			if !open {
				return nil, errNoPortal
			} else if signal.Path != handle || signal.Name != portalRequest+".Response" {
				continue
			}
			var refusal uint32
			if dbus.Store(signal.Body, &refusal, &results) != nil || refusal != 0 {
				return nil, errDeclined
			}
			return results, nil
		}
	}
}

package notify

import (
	"context"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"

	"osagent/app/bus"
)

const (
	service = "org.freedesktop.Notifications"
	object  = "/org/freedesktop/Notifications"
	timeout = 10 * time.Second
	// clicked is the key that servers give to a click on the note itself.
	clicked = "default"
)

// system is the desktop's notification server.
type system struct{ connection *dbus.Conn }

func (s *system) post(n *Notifier, p posted) (id uint32, err error) {
	var abilities []string
	if err = s.connect(n); err == nil {
		err = s.call("GetCapabilities").Store(&abilities)
	}
	if err != nil {
		return 0, err
	}
	if slices.Contains(abilities, "body-markup") { // a title is always plain
		p.Body = escapeMarkup(p.Body)
	}
	var actions []string
	if slices.Contains(abilities, "actions") {
		if actions = []string{clicked, "Open"}; p.Run != "" {
			actions = append(actions, p.key(Undo), "Undo")
		}
	}
	hints := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant("osagent")}
	const replacesNone, serverDecidesHowLong = uint32(0), int32(-1)
	err = s.call("Notify", "OSagent", replacesNone, "osagent", p.Title, p.Body, actions, hints, serverDecidesHowLong).Store(&id)
	return id, err
}

func (s *system) remove(notes []posted) {
	for _, p := range notes {
		s.connection.Object(service, object).Go(service+".CloseNotification", dbus.FlagNoReplyExpected|dbus.FlagNoAutoStart, nil, p.id)
	}
}

func (s *system) call(method string, arguments ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return s.connection.Object(service, object).CallWithContext(ctx, service+"."+method, 0, arguments...)
}

func (s *system) connect(n *Notifier) error {
	if s.connection != nil && s.connection.Connected() {
		return nil
	}
	connection, err := bus.Connect()
	if err != nil {
		return err
	}
	if err := connection.AddMatchSignal(dbus.WithMatchSender(service), dbus.WithMatchInterface(service)); err != nil {
		_ = connection.Close()
		return err
	}
	signals := make(chan *dbus.Signal, 16)
	connection.Signal(signals)
	s.connection = connection
	go func() {
		for signal := range signals {
			n.hear(signal)
		}
	}()
	return nil
}

// hear takes the server's signals, which are about every program's notifications.
func (n *Notifier) hear(signal *dbus.Signal) {
	if len(signal.Body) != 2 {
		return
	}
	about := func(p posted) bool { return signal.Body[0] == p.id }
	switch key, _ := signal.Body[1].(string); {
	case signal.Name == service+".NotificationClosed":
		n.mutex.Lock()
		defer n.mutex.Unlock()
		n.take(about)
	case signal.Name != service+".ActionInvoked":
	case key == clicked:
		n.press(Open, about)
	default:
		_ = n.Press(key)
	}
}

package notify

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"osagent/app/bus"
)

const (
	service = "org.freedesktop.Notifications"
	object  = "/org/freedesktop/Notifications"
	timeout = 10 * time.Second
)

// Notifier shows notes through the desktop's notification server. It is safe for concurrent use.
type Notifier struct {
	clicked func(page string)

	mutex      sync.Mutex
	connection *dbus.Conn
	// shown has the server's id of each page's note.
	shown map[string]uint32
}

// New returns a Notifier that calls clicked with the Page of a note that the user clicks.
func New(clicked func(page string)) *Notifier {
	return &Notifier{clicked: clicked, shown: map[string]uint32{}}
}

// Show shows a note.
func (n *Notifier) Show(note Note) error {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	var abilities []string
	err := n.connect()
	if err == nil {
		err = n.call("GetCapabilities").Store(&abilities)
	}
	if err != nil {
		return fmt.Errorf("no notification: %w", err)
	}
	if note = note.fitted(); slices.Contains(abilities, "body-markup") { // a title is always plain
		note.Body = escapeMarkup(note.Body)
	}
	var actions []string
	if slices.Contains(abilities, "actions") {
		actions = []string{"default", "Open"}
	}
	hints := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant("osagent")}
	const serverDecidesHowLong = int32(-1)
	var id uint32
	if err := n.call("Notify", "OSagent", n.shown[note.Page], "osagent", note.Title, note.Body, actions, hints, serverDecidesHowLong).Store(&id); err != nil {
		return fmt.Errorf("no notification: %w", err)
	}
	n.shown[note.Page] = id
	return nil
}

// Withdraw takes away a page's note, if it has one.
func (n *Notifier) Withdraw(page string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if id, isShown := n.shown[page]; isShown {
		delete(n.shown, page)
		n.call("CloseNotification", id)
	}
}

func (n *Notifier) call(method string, arguments ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return n.connection.Object(service, object).CallWithContext(ctx, service+"."+method, 0, arguments...)
}

func (n *Notifier) connect() error {
	if n.connection != nil && n.connection.Connected() {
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
	n.connection = connection
	go func() {
		for signal := range signals {
			if page, isOurs := n.finish(signal); isOurs && signal.Name == service+".ActionInvoked" {
				n.clicked(page)
			}
		}
	}()
	return nil
}

// finish forgets the note that a signal says is clicked or gone, and returns its page.
func (n *Notifier) finish(signal *dbus.Signal) (page string, isOurs bool) {
	if len(signal.Body) == 0 || signal.Name != service+".ActionInvoked" && signal.Name != service+".NotificationClosed" {
		return "", false
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for page, id := range n.shown {
		if signal.Body[0] == id {
			delete(n.shown, page)
			return page, true
		}
	}
	return "", false
}

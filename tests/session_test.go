package tests

// The desktop's side of the session bus: a panel, a notification server and a portal.

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/godbus/dbus/v5"

	"osagent/internal/testenv"
)

type menuItem struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// find returns the id of an item that can be clicked, or 0.
func (m menuItem) find(label string) int32 {
	if m.Properties["label"].Value() == label && m.Properties["enabled"].Value() != false && m.Properties["visible"].Value() != false {
		return m.ID
	}
	for _, child := range m.Children {
		var item menuItem
		if child.Store(&item) == nil && item.find(label) != 0 {
			return item.find(label)
		}
	}
	return 0
}

func (s screen) trayMenu(pid int) dbus.BusObject {
	return s.bus.Object(fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", pid), "/StatusNotifierItem/menu")
}

// trayItem waits until a service's tray menu offers an item.
func (s screen) trayItem(pid int, label string) (id int32) {
	s.t.Helper()
	testenv.Eventually(s.t, "the tray offers "+label, func() bool {
		var revision uint32
		var root menuItem
		_ = s.trayMenu(pid).Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root)
		id = root.find(label)
		return id != 0
	})
	return id
}

func (s screen) clickTray(pid int, label string) {
	s.t.Helper()
	s.trayMenu(pid).Go("com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected, nil, s.trayItem(pid, label), "clicked", dbus.MakeVariant(""), uint32(0))
}

func (s screen) offer(name string, path dbus.ObjectPath, interfaces map[string]map[string]any) {
	for face, methods := range interfaces {
		testenv.Must(s.t, s.bus.ExportMethodTable(methods, path, face))
	}
	_, err := s.bus.RequestName(name, dbus.NameFlagDoNotQueue)
	testenv.Must(s.t, err)
}

const (
	notificationsName = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
)

type notifications struct {
	screen
	mutex sync.Mutex
	// shown has "TITLE|BODY" at each id, less one.
	shown []string
	// actions has keys and labels in turn, for each of those.
	actions [][]string
	closed  []uint32
}

func (s screen) serveNotifications() *notifications {
	n := &notifications{screen: s}
	s.offer(notificationsName, notificationsPath, map[string]map[string]any{notificationsName: {
		"GetCapabilities": func() ([]string, *dbus.Error) { return []string{"actions", "body-markup"}, nil },
		"Notify": func(_ string, _ uint32, _, title, body string, actions []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			n.mutex.Lock()
			defer n.mutex.Unlock()
			n.shown, n.actions = append(n.shown, title+"|"+body), append(n.actions, actions)
			return uint32(len(n.shown)), nil
		},
		"CloseNotification": func(id uint32) *dbus.Error {
			n.mutex.Lock()
			defer n.mutex.Unlock()
			n.closed = append(n.closed, id)
			return nil
		},
	}})
	return n
}

func (n *notifications) eventually(what string, holds func() bool) {
	n.t.Helper()
	testenv.Eventually(n.t, what, func() bool {
		n.mutex.Lock()
		defer n.mutex.Unlock()
		return holds()
	})
}

func (n *notifications) await(text string) (id uint32) {
	n.t.Helper()
	n.eventually("a notification says "+text, func() bool {
		id = uint32(slices.Index(n.shown, text) + 1)
		return id != 0
	})
	return id
}

func (n *notifications) awaitClosed(id uint32) {
	n.t.Helper()
	n.eventually("the notification is withdrawn", func() bool { return slices.Contains(n.closed, id) })
}

func (n *notifications) press(id uint32, label string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	actions := n.actions[id-1]
	testenv.Must(n.t, n.bus.Emit(notificationsPath, notificationsName+".ActionInvoked", id, actions[slices.Index(actions, label)-1]))
}

// click is repeated until the window opens, since the service may not have the id yet.
func (n *notifications) click(id uint32) {
	n.t.Helper()
	testenv.Eventually(n.t, "the click opens the window", func() bool {
		testenv.Must(n.t, n.bus.Emit(notificationsPath, notificationsName+".ActionInvoked", id, "default"))
		return n.window(n.title) != ""
	})
}

const (
	portalPath    = "/org/freedesktop/portal/desktop"
	portalSession = dbus.ObjectPath(portalPath + "/session/1")
	shortcutsFace = "org.freedesktop.portal.GlobalShortcuts"
)

type portal struct {
	screen
	triggers chan string
	declines atomic.Bool
}

type shortcut struct {
	ID      string
	Options map[string]dbus.Variant
}

func (s screen) servePortal() *portal {
	p := &portal{screen: s, triggers: make(chan string, 16)}
	// The answer goes out before the method returns, as it may from a real portal.
	respond := func(options map[string]dbus.Variant, refusal uint32, key string, value any) (dbus.ObjectPath, *dbus.Error) {
		handle := dbus.ObjectPath(fmt.Sprint(portalPath, "/request/", options["handle_token"].Value()))
		if err := s.bus.Emit(handle, "org.freedesktop.portal.Request.Response", refusal, map[string]dbus.Variant{key: dbus.MakeVariant(value)}); err != nil {
			return "", dbus.MakeFailedError(err)
		}
		return handle, nil
	}
	s.offer("org.freedesktop.portal.Desktop", portalPath, map[string]map[string]any{
		"org.freedesktop.DBus.Properties": {
			"Get": func(_, _ string) (dbus.Variant, *dbus.Error) { return dbus.MakeVariant(uint32(1)), nil },
		},
		shortcutsFace: {
			"CreateSession": func(options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
				return respond(options, 0, "session_handle", string(portalSession))
			},
			"BindShortcuts": func(_ dbus.ObjectPath, wanted []shortcut, _ string, options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
				p.triggers <- fmt.Sprint(wanted[0].Options["preferred_trigger"].Value())
				if p.declines.Load() {
					return respond(options, 1, "shortcuts", []shortcut{})
				}
				return respond(options, 0, "shortcuts", wanted)
			},
		},
	})
	return p
}

func (p *portal) press() {
	testenv.Must(p.t, p.bus.Emit(portalPath, shortcutsFace+".Activated", portalSession, "ask", uint64(0), map[string]dbus.Variant{}))
}

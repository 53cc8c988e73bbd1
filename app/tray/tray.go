//go:build !darwin || cgo

package tray

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"fyne.io/systray"
)

// Run shows the tray until ctx ends. Call it on the main thread.
func Run(ctx context.Context, service Service) error {
	if err := probe(); err != nil {
		return fmt.Errorf("there is no tray icon: %w", err)
	}
	if runtime.GOOS == "linux" { // panels know the icon by it; macOS would show it in the menu bar
		systray.SetTitle("OSagent")
	}
	endLoopAfter(ctx)
	systray.Run(func() {
		v := newView(service.Do)
		go func() {
			for {
				v.show(menuOf(service.Facts()))
				select {
				case <-service.Stale:
				case <-ctx.Done():
					systray.Quit()
					return
				}
			}
		}()
	}, nil)
	return nil
}

// view has a slot for every line that the menu can have. They are hidden and shown,
// because systray can panic if an item is removed while it is clicked.
type view struct {
	status, inbox, unload *slot
	chats, items, models  []*slot
	state                 state
	tooltip               string
}

type slot struct {
	item  *systray.MenuItem
	shown atomic.Pointer[line]
}

func newView(do func(Action)) *view {
	add := func(item *systray.MenuItem, l line) *slot {
		s := &slot{item: item}
		s.show(l)
		go func() {
			for range item.ClickedCh {
				if action := s.shown.Load().action; action.Verb != 0 {
					do(action)
				}
			}
		}()
		return s
	}
	top := func(label string, action Action) *slot {
		return add(systray.AddMenuItem(label, ""), line{label: label, action: action})
	}
	setIcon(idle)
	v := &view{status: top("Starting…", Action{})}
	systray.AddSeparator()
	top("Ask OSagent", Action{Verb: Ask})
	top("Open OSagent", Action{Verb: Open})
	chats := systray.AddMenuItem("Recent chats", "")
	for range chatLimit {
		v.chats = append(v.chats, add(chats.AddSubMenuItem("", ""), line{}))
	}
	systray.AddSeparator()
	v.inbox = top("Inbox", Action{})
	for range itemLimit {
		v.items = append(v.items, top("", Action{}))
	}
	systray.AddSeparator()
	models := systray.AddMenuItem("Model", "")
	for range modelLimit {
		v.models = append(v.models, add(models.AddSubMenuItemCheckbox("", "", false), line{}))
	}
	models.AddSeparator()
	v.unload = add(models.AddSubMenuItem("", ""), line{})
	add(models.AddSubMenuItem("", ""), line{label: "Manage models…", action: Action{Verb: Open, Page: "settings/models"}})
	top("Settings…", Action{Verb: Open, Page: "settings/general"})
	systray.AddSeparator()
	top("Quit", Action{Verb: Quit})
	return v
}

func (v *view) show(m menu) {
	if m.state != v.state {
		setIcon(m.state)
	}
	if m.tooltip != v.tooltip {
		systray.SetTooltip(m.tooltip)
	}
	v.state, v.tooltip = m.state, m.tooltip
	fill(v.chats, m.chats)
	fill(v.items, m.items)
	v.inbox.show(m.inbox)
	fill(v.models, m.models)
	v.unload.show(m.unload)
	v.status.show(m.status)
}

func setIcon(s state) {
	icon := iconFor(s, runtime.GOOS)
	systray.SetTemplateIcon(icon, icon)
}

func fill(slots []*slot, lines []line) {
	for i, s := range slots {
		if i < len(lines) {
			s.show(lines[i])
		} else {
			s.show(line{})
		}
	}
}

// show hides the slot for an empty line.
func (s *slot) show(l line) {
	if before := s.shown.Swap(&l); before != nil && *before == l {
		return
	}
	if l.label == "" {
		s.item.Hide()
		return
	}
	s.item.SetTitle(literal(l.label, runtime.GOOS))
	if l.checked {
		s.item.Check()
	} else {
		s.item.Uncheck()
	}
	if l.action.Verb != 0 {
		s.item.Enable()
	} else {
		s.item.Disable()
	}
	s.item.Show()
}

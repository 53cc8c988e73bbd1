package window

import (
	"context"
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"osagent/app/remote"
	"osagent/internal/datadir"
)

// A page that has not called in by now is shown as it is.
const readyWithin = 5 * time.Second

// frame is the window around the page: the frameless overlay, or the main window.
type frame struct {
	mode   remote.Mode
	dir    datadir.Dir
	native toolkit
	// ctx is set when started is closed.
	ctx     context.Context
	started chan struct{}
	// ready is closed once the page has drawn itself, and listens.
	ready      chan struct{}
	markReady  func()
	commands   chan remote.Command
	focusHints chan bool
	moves      chan struct{}

	mutex   sync.Mutex
	reports *json.Encoder
	state   remote.Report
	// The overlay's.
	height, dialogs  int
	pinned, hadFocus bool
	// The main window's.
	remembered geometry
}

func newFrame(mode remote.Mode, dir datadir.Dir, reports io.Writer) *frame {
	f := &frame{
		mode: mode, dir: dir, reports: json.NewEncoder(reports), height: overlayMinHeight,
		started: make(chan struct{}), ready: make(chan struct{}),
		commands: make(chan remote.Command, 64), focusHints: make(chan bool, 64), moves: make(chan struct{}, 1),
	}
	f.markReady = sync.OnceFunc(func() { close(f.ready) })
	return f
}

func (f *frame) isOverlay() bool { return f.mode == remote.OverlayMode }

func (f *frame) start(ctx context.Context) {
	f.ctx = ctx
	f.native.start(ctx)
	f.native.setTheme("system")
	close(f.started)
	go f.obey()
	go f.followFocus()
	go f.followMoves()
}

func (f *frame) obey() {
	select {
	case <-f.ready:
	case <-time.After(readyWithin):
	}
	// A page that is late still hears, in order, all that it missed.
	events := make(chan func(), cap(f.commands))
	go func() {
		<-f.ready
		for emit := range events {
			emit()
		}
	}()
	for command := range f.commands {
		if !f.showOrToggle(command.Toggle) || len(events) == cap(events) {
			continue
		}
		events <- func() {
			if command.Page != "" && !f.isOverlay() {
				runtime.EventsEmit(f.ctx, "navigate", command.Page)
			}
			runtime.EventsEmit(f.ctx, "shown")
		}
	}
}

// change runs work with the mutex held, and then tells the service of a new state.
func (f *frame) change(work func()) {
	<-f.started
	f.mutex.Lock()
	defer f.mutex.Unlock()
	before := f.state
	if work(); f.state != before {
		_ = f.reports.Encode(f.state) // without the service, our input ends too
	}
}

func (f *frame) showOrToggle(toggle bool) (shown bool) {
	f.change(func() {
		// The hotkey brings the keyboard back to a pinned overlay before it hides it.
		if toggle && f.state.Visible && (!f.pinned || f.native.focused()) {
			f.conceal()
			return
		}
		if !f.state.Visible {
			f.native.place(f.placement())
		}
		f.native.present()
		f.state.Visible, shown = true, true
	})
	return shown
}

func (f *frame) placement() geometry {
	if f.isOverlay() {
		return overlayOn(f.native.activeScreen(), f.height)
	}
	f.remembered = mainOn(f.native.screens(), f.native.activeScreen(), loadGeometry(f.dir))
	return f.remembered
}

// focus takes the keyboard back, which a window manager may not give to a window
// that is not in the taskbar.
func (f *frame) focus() {
	f.change(func() {
		if f.state.Visible {
			f.native.present()
		}
	})
}

func (f *frame) hide() {
	f.remember()
	f.change(f.conceal)
}

func (f *frame) conceal() {
	f.native.hide()
	f.state.Visible, f.state.Focused, f.hadFocus = false, false, false
}

func (f *frame) resize(height int) {
	if f.isOverlay() {
		f.change(func() {
			f.height = min(max(height, overlayMinHeight), overlayMaxHeight)
			f.native.resize(f.height)
		})
		f.markReady()
	}
}

// withDialog keeps the overlay up while one of its dialogs has the focus.
func withDialog[T any](f *frame, dialog func(context.Context) (T, error)) (T, error) {
	f.change(func() { f.dialogs++ })
	defer f.focus()
	defer f.change(func() { f.dialogs, f.hadFocus = f.dialogs-1, false })
	return dialog(f.ctx)
}

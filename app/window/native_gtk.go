//go:build linux && desktop

package window

/*
#cgo pkg-config: gtk+-3.0 x11
#include "native_gtk.h"
*/
import "C"

import (
	"context"
	"image"
	"runtime/cgo"
	"unsafe"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// gtk does everything on GTK's own thread. Wails sizes its window from the calling
// one, which can freeze the layout for good.
type gtk struct {
	app    *options.App
	hints  hints
	ctx    context.Context
	window *C.GtkWindow

	// These belong to GTK's thread.
	theme          string
	scheme         colourScheme
	gtkPrefersDark bool
}

// theGTK is for the callbacks. A process has one window.
var theGTK gtk

func newToolkit(app *options.App, h hints) (toolkit, error) {
	theGTK = gtk{app: app, hints: h}
	C.osagentCatchWindow()
	return &theGTK, nil
}

//export osagentRun
func osagentRun(work C.uintptr_t) {
	defer cgo.Handle(work).Delete()
	cgo.Handle(work).Value().(func())()
}

//export osagentFocusHint
func osagentFocusHint(gained C.gboolean) { theGTK.hints.focus(gained != 0) }

//export osagentMoved
func osagentMoved() { theGTK.hints.moved() }

//export osagentThemeChanged
func osagentThemeChanged() { theGTK.paint() }

// later runs work on GTK's thread, in the order of the calls.
func later(work func()) { C.osagentLater(C.uintptr_t(cgo.NewHandle(work))) }

// await is later, and waits.
func await(work func()) {
	done := make(chan struct{})
	later(func() {
		defer close(done)
		work()
	})
	<-done
}

func gboolean(value bool) C.gboolean {
	if value {
		return C.TRUE
	}
	return C.FALSE
}

func (g *gtk) widget() *C.GtkWidget { return (*C.GtkWidget)(unsafe.Pointer(g.window)) }

func (g *gtk) start(ctx context.Context) {
	await(func() {
		g.ctx, g.gtkPrefersDark = ctx, C.osagentPrefersDark() != 0
		g.window = C.osagentPrepare(gboolean(g.app.Frameless), C.GdkGeometry{
			min_width: C.gint(g.app.MinWidth), min_height: C.gint(g.app.MinHeight), max_width: C.gint(g.app.MaxWidth), max_height: C.gint(g.app.MaxHeight),
		})
	})
	go followColourScheme(func(scheme colourScheme) {
		later(func() {
			g.scheme = scheme
			g.paint()
		})
	})
}

func screenOf(monitor *C.GdkMonitor) screen {
	area := C.GdkRectangle{width: mainWidth, height: mainHeight} // while none is plugged in
	if monitor != nil {
		C.gdk_monitor_get_workarea(monitor, &area)
	}
	return screen{image.Rect(int(area.x), int(area.y), int(area.x+area.width), int(area.y+area.height)), 1}
}

func (g *gtk) screens() (all []screen) {
	await(func() {
		display := C.gdk_display_get_default()
		for i := range C.gdk_display_get_n_monitors(display) {
			all = append(all, screenOf(C.gdk_display_get_monitor(display, i)))
		}
	})
	return all
}

func (g *gtk) activeScreen() (active screen) {
	await(func() { active = screenOf(C.osagentActiveMonitor()) })
	return active
}

func (g *gtk) geometry() (now geometry, usable bool) {
	await(func() {
		var x, y, width, height C.gint
		C.gtk_window_get_position(g.window, &x, &y)
		C.gtk_window_get_size(g.window, &width, &height)
		state := C.gdk_window_get_state(C.gtk_widget_get_window(g.widget()))
		now = geometry{int(x), int(y), int(width), int(height), state&C.GDK_WINDOW_STATE_MAXIMIZED != 0}
		usable = state&(C.GDK_WINDOW_STATE_WITHDRAWN|C.GDK_WINDOW_STATE_ICONIFIED|C.GDK_WINDOW_STATE_FULLSCREEN) == 0
	})
	return now, usable
}

func (g *gtk) place(at geometry) {
	later(func() {
		C.gtk_window_resize(g.window, C.gint(at.Width), C.gint(at.Height))
		C.gtk_window_move(g.window, C.gint(at.X), C.gint(at.Y))
		C.gtk_window_set_keep_above(g.window, gboolean(g.app.AlwaysOnTop))
		if at.Maximised {
			C.gtk_window_maximize(g.window)
		}
	})
}

func (g *gtk) resize(height int) {
	later(func() { C.gtk_window_resize(g.window, overlayWidth, C.gint(height)) })
}

func (g *gtk) present() { later(func() { C.osagentPresent() }) }
func (g *gtk) hide()    { later(func() { C.gtk_widget_hide(g.widget()) }) }

func (g *gtk) focused() (focused bool) {
	await(func() { focused = C.osagentFocused() != 0 })
	return focused
}

func (g *gtk) pointer() (held, over bool) {
	var isHeld, isOver C.gboolean
	await(func() { C.osagentPointer(&isHeld, &isOver) })
	return isHeld != 0, isOver != 0
}

func (g *gtk) setTheme(theme string) {
	later(func() {
		g.theme = theme
		g.paint()
	})
}

// paint sets GTK's preference, which the title bar, the dialogs and the page's prefers-color-scheme follow.
func (g *gtk) paint() {
	dark := isDark(g.theme, g.scheme == prefersDark || g.scheme != prefersLight && g.gtkPrefersDark)
	C.osagentPreferDark(gboolean(dark))
	red, green, blue := background(isDark(g.theme, dark || C.osagentThemeIsDark() != 0))
	runtime.WindowSetBackgroundColour(g.ctx, red, green, blue, 0xff)
}

func (g *gtk) clipboard() (copied Clipboard, err error) {
	await(func() {
		board := C.gtk_clipboard_get_default(C.gdk_display_get_default())
		copied, err = firstCopied(
			func() []string { return copiedFiles(board) },
			func() ([]byte, error) { return copiedPNG(board), nil },
			func() string { return take(C.gtk_clipboard_wait_for_text(board)) },
		)
	})
	return copied, err
}

// take copies a string of GLib's, and frees it.
func take(text *C.gchar) string {
	defer C.g_free(C.gpointer(text))
	return C.GoString(text)
}

func copiedFiles(board *C.GtkClipboard) (paths []string) {
	if C.gtk_clipboard_wait_is_uris_available(board) == 0 {
		return nil
	}
	list := C.gtk_clipboard_wait_for_uris(board)
	if list == nil {
		return nil
	}
	defer C.g_strfreev(list)
	for _, uri := range unsafe.Slice(list, C.g_strv_length(list)) {
		if path := take(C.g_filename_from_uri(uri, nil, nil)); path != "" { // a web address is left to be text
			paths = append(paths, path)
		}
	}
	return paths
}

func copiedPNG(board *C.GtkClipboard) []byte {
	picture := C.osagentCopiedPNG(board)
	if picture == nil {
		return nil
	}
	defer C.g_bytes_unref(picture)
	var length C.gsize
	data := C.g_bytes_get_data(picture, &length)
	return C.GoBytes(unsafe.Pointer(data), C.int(length))
}

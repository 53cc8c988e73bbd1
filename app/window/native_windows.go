package window

import (
	"context"
	"fmt"
	"image"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

var (
	user32              = windows.NewLazySystemDLL("user32.dll")
	enumDisplayMonitors = user32.NewProc("EnumDisplayMonitors")
	findWindow          = user32.NewProc("FindWindowW")
	getAsyncKeyState    = user32.NewProc("GetAsyncKeyState")
	getCursorPos        = user32.NewProc("GetCursorPos")
	getMonitorInfo      = user32.NewProc("GetMonitorInfoW")
	getWindowLong       = user32.NewProc("GetWindowLongW")
	getWindowRect       = user32.NewProc("GetWindowRect")
	monitorFromRect     = user32.NewProc("MonitorFromRect")
	setForegroundWindow = user32.NewProc("SetForegroundWindow")
	setWindowLong       = user32.NewProc("SetWindowLongW")
	setWindowPos        = user32.NewProc("SetWindowPos")
	getDpiForMonitor    = windows.NewLazySystemDLL("shcore.dll").NewProc("GetDpiForMonitor")
)

// call drops the last error, which says nothing unless the result does.
//
//go:uintptrescapes
func call(procedure *windows.LazyProc, arguments ...uintptr) uintptr {
	result, _, _ := procedure.Call(arguments...)
	return result
}

// win32 counts in physical pixels.
type win32 struct {
	app   *options.App
	ctx   context.Context
	theme atomic.Pointer[string]
	// handle is first called when Wails has made the window.
	handle func() uintptr
	// maximise waits for present, since maximising a window shows it.
	maximise atomic.Bool
}

func newToolkit(app *options.App, h hints) (toolkit, error) {
	class := fmt.Sprint("OSagent", os.Getpid())
	app.Windows.WindowClassName = class
	w := &win32{app: app, handle: sync.OnceValue(func() uintptr {
		return call(findWindow, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(class))), 0)
	})}
	takeHintsFromPage(app, h, w.paint)
	return w, nil
}

func (w *win32) start(ctx context.Context) {
	w.ctx = ctx
	const extendedStyle, toolWindow, appWindow = ^uintptr(19), 0x80, 0x40000 // the first is -20
	if w.app.Frameless {
		call(setWindowLong, w.handle(), extendedStyle, call(getWindowLong, w.handle(), extendedStyle)&^appWindow|toolWindow) // out of the taskbar
	}
}

func rectangle(r windows.Rect) image.Rectangle {
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom))
}

func screenOf(monitor uintptr) screen {
	info := struct {
		size        uint32
		whole, work windows.Rect
		flags       uint32
	}{size: 40}
	call(getMonitorInfo, monitor, uintptr(unsafe.Pointer(&info)))
	var across, down uint32 = 96, 96
	call(getDpiForMonitor, monitor, 0, uintptr(unsafe.Pointer(&across)), uintptr(unsafe.Pointer(&down)))
	return screen{rectangle(info.work), float64(across) / 96}
}

func screenNear(r windows.Rect) screen {
	const nearest = 2
	return screenOf(call(monitorFromRect, uintptr(unsafe.Pointer(&r)), nearest))
}

func boundsOf(window uintptr) (r windows.Rect) {
	call(getWindowRect, window, uintptr(unsafe.Pointer(&r)))
	return r
}

func cursor() windows.Rect {
	var at [2]int32
	call(getCursorPos, uintptr(unsafe.Pointer(&at)))
	return windows.Rect{Left: at[0], Top: at[1], Right: at[0] + 1, Bottom: at[1] + 1}
}

func (w *win32) screens() (all []screen) {
	// Callbacks are never freed, but this is called only when the main window opens.
	call(enumDisplayMonitors, 0, 0, windows.NewCallback(func(monitor, _, _, _ uintptr) uintptr {
		all = append(all, screenOf(monitor))
		return 1
	}), 0)
	return all
}

func (w *win32) activeScreen() screen {
	if active := windows.GetForegroundWindow(); active != 0 && active != windows.GetShellWindow() {
		return screenNear(boundsOf(uintptr(active)))
	}
	return screenNear(cursor())
}

func (w *win32) geometry() (geometry, bool) {
	r := rectangle(boundsOf(w.handle()))
	return geometry{r.Min.X, r.Min.Y, r.Dx(), r.Dy(), runtime.WindowIsMaximised(w.ctx)}, !runtime.WindowIsMinimised(w.ctx) && !runtime.WindowIsFullscreen(w.ctx)
}

const keepPlace, keepOrderAndFocus = 0x2, 0x4 | 0x10

func (w *win32) place(at geometry) {
	if w.maximise.Store(at.Maximised); at.Maximised && runtime.WindowIsMaximised(w.ctx) {
		return
	}
	for range 2 { // arriving on a screen of another scale resizes it
		call(setWindowPos, w.handle(), 0, uintptr(at.X), uintptr(at.Y), uintptr(at.Width), uintptr(at.Height), keepOrderAndFocus)
	}
}

func (w *win32) resize(height int) {
	s := screenNear(boundsOf(w.handle()))
	call(setWindowPos, w.handle(), 0, 0, 0, uintptr(s.units(overlayWidth)), uintptr(s.units(height)), keepPlace|keepOrderAndFocus)
}

func (w *win32) present() {
	runtime.WindowShow(w.ctx) // it restores a minimised one too
	if w.maximise.Swap(false) {
		runtime.WindowMaximise(w.ctx)
	}
	call(setForegroundWindow, w.handle())
}

func (w *win32) hide()         { runtime.WindowHide(w.ctx) }
func (w *win32) focused() bool { return uintptr(windows.GetForegroundWindow()) == w.handle() }

func (w *win32) pointer() (held, over bool) {
	const left, right, down = 1, 2, 0x8000 // the buttons may be swapped
	return (call(getAsyncKeyState, left)|call(getAsyncKeyState, right))&down != 0, rectangle(cursor()).In(rectangle(boundsOf(w.handle())))
}

func (w *win32) setTheme(theme string) {
	switch w.theme.Store(&theme); theme {
	case "light":
		runtime.WindowSetLightTheme(w.ctx)
	case "dark":
		runtime.WindowSetDarkTheme(w.ctx)
	default:
		runtime.WindowSetSystemDefaultTheme(w.ctx)
	}
	w.paint()
}

func (w *win32) paint() {
	if theme := w.theme.Load(); theme != nil {
		red, green, blue := background(isDark(*theme, systemIsDark()))
		runtime.WindowSetBackgroundColour(w.ctx, red, green, blue, 0xff)
	}
}

func systemIsDark() bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Themes\Personalize`, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer func() { _ = key.Close() }()
	light, _, err := key.GetIntegerValue("AppsUseLightTheme")
	return err == nil && light == 0
}

package window

import "context"

// toolkit is what we need of the system's window beyond what Wails does rightly. Each
// system has a newToolkit, which is called on the main thread before Wails starts.
// The methods may be called from any other thread.
type toolkit interface {
	// start is called once Wails has made the window, and before the rest.
	start(ctx context.Context)
	screens() []screen
	// activeScreen has the focused window of any program, or else the pointer.
	activeScreen() screen
	// geometry returns false for a window that is minimised or fills the screen.
	geometry() (geometry, bool)
	// place is called while the window is hidden.
	place(geometry)
	// resize keeps the top edge where it is.
	resize(height int)
	// present shows the window and takes the focus.
	present()
	hide()
	// focused stays true while a hotkey or a menu has only borrowed the keyboard.
	focused() bool
	// pointer says whether the mouse's button is down anywhere, and whether it is over the window.
	pointer() (held, over bool)
	setTheme(theme string)
	clipboard() (Clipboard, error)
}

// hints are how a toolkit says that something may have changed. They never block.
type hints struct {
	focus func(gained bool)
	moved func()
}

// background is the page's own, as red, green and blue.
func background(dark bool) (r, g, b uint8) {
	if dark {
		return 0x1b, 0x1d, 0x1e
	}
	return 0xff, 0xff, 0xff
}

func isDark(theme string, systemIsDark bool) bool {
	return theme == "dark" || theme != "light" && systemIsDark
}

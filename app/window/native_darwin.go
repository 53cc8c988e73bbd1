//go:build desktop

package window

/*
#cgo LDFLAGS: -framework Cocoa -framework WebKit -framework UniformTypeIdentifiers
#include <stdlib.h>
#include "native_darwin.h"
*/
import "C"

import (
	"context"
	"image"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

type cocoa struct {
	isOverlay C.bool
	ctx       context.Context
	theme     atomic.Pointer[string]
}

func newToolkit(app *options.App, h hints) (toolkit, error) {
	c := &cocoa{isOverlay: C.bool(app.Frameless)}
	takeHintsFromPage(app, h, c.paint)
	return c, nil
}

func (c *cocoa) start(ctx context.Context) {
	c.ctx = ctx
	C.osagentPrepare(c.isOverlay)
}

func screenOf(r C.OSagentRect) screen {
	return screen{image.Rect(int(r.x), int(r.y), int(r.x+r.width), int(r.y+r.height)), 1}
}

func (c *cocoa) screens() (all []screen) {
	var found [16]C.OSagentRect
	count := C.osagentScreens(&found[0], C.int(len(found)))
	for _, r := range found[:count] {
		all = append(all, screenOf(r))
	}
	return all
}

func (c *cocoa) activeScreen() screen { return screenOf(C.osagentActiveScreen()) }

// A zoomed window is only a large one, so its frame says all.
func (c *cocoa) geometry() (geometry, bool) {
	r := C.osagentFrame()
	return geometry{X: int(r.x), Y: int(r.y), Width: int(r.width), Height: int(r.height)}, !runtime.WindowIsMinimised(c.ctx) && !runtime.WindowIsFullscreen(c.ctx)
}

func (c *cocoa) place(at geometry) {
	C.osagentSetFrame(C.OSagentRect{x: C.int(at.X), y: C.int(at.Y), width: C.int(at.Width), height: C.int(at.Height)})
}

func (c *cocoa) resize(height int) {
	frame := C.osagentFrame()
	frame.height = C.int(height)
	C.osagentSetFrame(frame)
}

func (c *cocoa) present()      { C.osagentPresent() }
func (c *cocoa) hide()         { C.osagentHide(c.isOverlay) }
func (c *cocoa) focused() bool { return bool(C.osagentFocused()) }

func (c *cocoa) pointer() (held, over bool) {
	var isHeld, isOver C.bool
	C.osagentPointer(&isHeld, &isOver)
	return bool(isHeld), bool(isOver)
}

func (c *cocoa) setTheme(theme string) {
	c.theme.Store(&theme)
	c.paint()
}

func (c *cocoa) paint() {
	if theme := c.theme.Load(); theme != nil {
		red, green, blue := background(bool(C.osagentSetAppearance(C.bool(*theme == "light"), C.bool(*theme == "dark"))))
		runtime.WindowSetBackgroundColour(c.ctx, red, green, blue, 0xff)
	}
}

func (c *cocoa) clipboard() (Clipboard, error) {
	var length C.int
	take := func(bytes unsafe.Pointer) []byte {
		defer C.free(bytes)
		return C.GoBytes(bytes, length)
	}
	return firstCopied(
		func() []string {
			return strings.FieldsFunc(string(take(C.osagentCopiedFiles(&length))), func(r rune) bool { return r == 0 })
		},
		func() ([]byte, error) { return take(C.osagentCopiedPNG(&length)), nil },
		func() string { return string(take(C.osagentCopiedText(&length))) },
	)
}

//go:build linux && desktop

package window

/*
#cgo pkg-config: gtk+-3.0
#include "native_gtk.h"
*/
import "C"

import "context"

// Wails sizes its window from the calling thread, which can freeze GTK's layout
// for good. These go through GTK's own loop instead.

func prepareNative() { C.osagentPrepare() }

func placeNative(_ context.Context, height int) { C.osagentPlace(width, C.int(height)) }

func presentNative(context.Context) { C.osagentPresent() }

func resizeNative(_ context.Context, height int) { C.osagentResize(width, C.int(height)) }

//export osagentPlacement
func osagentPlacement(screenWidth, screenHeight C.int, x, y *C.int) {
	left, top := placement(int(screenWidth), int(screenHeight))
	*x, *y = C.int(left), C.int(top)
}

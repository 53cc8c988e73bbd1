//go:build !(linux && desktop)

package window

import (
	"context"
	goruntime "runtime"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

func placeNative(ctx context.Context, height int) {
	resizeNative(ctx, height)
	screens, _ := runtime.ScreenGetAll(ctx) // without them, the window stays where it was
	for _, screen := range screens {
		if screen.IsCurrent {
			x, y := placement(screen.Size.Width, screen.Size.Height)
			if goruntime.GOOS == "windows" && screen.Size.Width > 0 { // positions there are in physical pixels
				x, y = x*screen.PhysicalSize.Width/screen.Size.Width, y*screen.PhysicalSize.Width/screen.Size.Width
			}
			runtime.WindowSetPosition(ctx, x, y)
		}
	}
}

func presentNative(ctx context.Context) {
	runtime.WindowShow(ctx)
	runtime.WindowUnminimise(ctx) // WindowShow does not focus a window that is already visible
}

func resizeNative(ctx context.Context, height int) { runtime.WindowSetSize(ctx, width, height) }

package window

import (
	"bufio"
	"context"
	"os"
	"sync"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"osagent/app/remote"
	"osagent/assets"
	"osagent/frontend"
	"osagent/internal/datadir"
)

// The overlay's size, in logical pixels. The page asks for its height.
const (
	width     = 720
	minHeight = 56
	maxHeight = 640
)

// overlay is the frameless window that the hotkey shows.
type overlay struct {
	ctx context.Context
	// ready is closed once the page has drawn itself.
	ready     chan struct{}
	markReady func()

	mutex   sync.Mutex
	visible bool
	height  int
}

func runOverlay(dir datadir.Dir) error {
	o := &overlay{ready: make(chan struct{}), height: minHeight}
	o.markReady = sync.OnceFunc(func() { close(o.ready) })
	actions := make(chan remote.Action, 64)
	go readActions(actions)
	return wails.Run(&options.App{
		Title: "OSagent", Width: width, Height: minHeight,
		Frameless: true, AlwaysOnTop: true, StartHidden: true,
		AssetServer: &assetserver.Options{Assets: frontend.Pages()},
		DragAndDrop: &options.DragAndDrop{EnableFileDrop: true},
		Bind:        []any{&Bridge{overlay: o, dir: dir}},
		OnStartup: func(ctx context.Context) {
			o.ctx = ctx
			prepareNative()
			go o.obey(actions)
		},
		OnBeforeClose: func(context.Context) bool {
			go o.hide()
			return true
		},
		Linux:   &linux.Options{ProgramName: "osagent", Icon: assets.IconPNG, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Windows: &windows.Options{WebviewUserDataPath: dir.Runtime("webview-overlay")},
	})
}

// readActions ends the process with its input, which the service holds open.
func readActions(actions chan<- remote.Action) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		select {
		case actions <- remote.Action(lines.Text()):
		default: // the page never came up
		}
	}
	os.Exit(0)
}

func (o *overlay) obey(actions <-chan remote.Action) {
	<-o.ready
	for action := range actions {
		o.mutex.Lock()
		hide := o.visible && action == remote.Toggle
		o.mutex.Unlock()
		if hide {
			o.hide()
		} else {
			o.show()
		}
	}
}

func (o *overlay) show() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !o.visible {
		placeNative(o.ctx, o.height)
	}
	o.visible = true
	presentNative(o.ctx)
	runtime.EventsEmit(o.ctx, "shown")
}

// focus takes the keyboard back, which a window manager may not give to a window
// that is not in the taskbar.
func (o *overlay) focus() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.visible {
		presentNative(o.ctx)
	}
}

func (o *overlay) hide() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.visible = false
	runtime.WindowHide(o.ctx)
}

func (o *overlay) resize(height int) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.height = min(max(height, minHeight), maxHeight)
	resizeNative(o.ctx, o.height)
	o.markReady()
}

// placement centres the overlay as it is when fully grown, so that its top edge
// stays put while an answer makes it taller.
func placement(screenWidth, screenHeight int) (x, y int) {
	return max((screenWidth-width)/2, 0), max((screenHeight-maxHeight)*2/5, 0)
}

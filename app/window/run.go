package window

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/logger"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/options/windows"

	"osagent/app/remote"
	"osagent/assets"
	"osagent/frontend"
	"osagent/internal/datadir"
)

// run is the life of one window.
func run(mode remote.Mode, dir datadir.Dir, reports io.Writer) error {
	f := newFrame(mode, dir, reports)
	app := &options.App{
		Title: "OSagent", Width: mainWidth, Height: mainHeight, MinWidth: mainMinWidth, MinHeight: mainMinHeight,
		MaxWidth: unlimited, MaxHeight: unlimited, // GTK's would otherwise be the first screen's size
		StartHidden: true,
		AssetServer: &assetserver.Options{Assets: frontend.Pages()},
		DragAndDrop: &options.DragAndDrop{EnableFileDrop: true},
		Bind:        []any{&Bridge{f}},
		Logger:      crashWatcher{logger.NewDefaultLogger()},
		OnStartup:   f.start,
		OnBeforeClose: func(context.Context) bool { // the service ends a hidden window when it sees fit
			go f.hide()
			return true
		},
		Linux:   &linux.Options{ProgramName: "osagent", Icon: assets.IconPNG, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Windows: &windows.Options{WebviewUserDataPath: dir.Runtime("webview-" + string(mode))},
		// With no Menu, Wails gives macOS the App, Edit and Window menus, which copy and paste need.
		Mac: &mac.Options{Preferences: &mac.Preferences{TabFocusesLinks: mac.Enabled}},
	}
	if mode == remote.OverlayMode {
		app.Title, app.Frameless, app.AlwaysOnTop = "Ask OSagent", true, true
		app.Width, app.MinWidth, app.MaxWidth = overlayWidth, overlayWidth, overlayWidth
		app.Height, app.MinHeight, app.MaxHeight = overlayMinHeight, overlayMinHeight, overlayMaxHeight
	}
	var err error
	if f.native, err = newToolkit(app, hints{focus: f.focusHint, moved: f.moved}); err != nil {
		return err
	}
	go readCommands(f)
	return wails.Run(app)
}

// readCommands ends the process with its input, which the service holds open.
func readCommands(f *frame) {
	for decoder := json.NewDecoder(os.Stdin); ; {
		var command remote.Command
		if decoder.Decode(&command) != nil {
			break
		}
		select {
		case f.commands <- command:
		default: // the page never came up
		}
	}
	time.AfterFunc(time.Second, func() { os.Exit(0) }) // the toolkit may have hung
	f.remember()
	os.Exit(0)
}

// crashWatcher ends the process when WebView2's browser or renderer has died, so that
// the service starts another. Wails tells only its log.
type crashWatcher struct{ logger.Logger }

func (w crashWatcher) Error(message string) {
	w.Logger.Error(message)
	if strings.HasSuffix(message, "Process failed with kind 0") || strings.HasSuffix(message, "Process failed with kind 1") {
		os.Exit(1)
	}
}

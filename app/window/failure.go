package window

import (
	"fmt"
	"html"
	"net/http"
	"strings"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"

	"osagent/app/notify"
	"osagent/assets"
	"osagent/internal/display"
)

const failureTitle = "OSagent could not start"

const failurePage = `<!doctype html><html lang="en"><head><meta charset="utf-8"><style>
:root { color-scheme: light dark; background: Canvas; color: CanvasText; font: 15px/1.5 system-ui, sans-serif }
body { margin: 24px 28px } h1 { font-size: 18px; margin: 0 0 12px }
p { white-space: pre-wrap; overflow-wrap: anywhere } p::first-letter { text-transform: uppercase }
</style></head><body><h1>%s</h1><p role="alert">%s</p>
<p>Then open OSagent again. In a terminal, <code>osagent doctor</code> checks all that it needs.</p></body></html>`

// showFailure is for a start from an icon or at login, which has no terminal. It needs neither the
// service nor the data folder. It is a window because a notification is cut short, if it is shown at all.
func showFailure(cause error) {
	if !display.Present() {
		return
	}
	page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprintf(w, failurePage, failureTitle, html.EscapeString(strings.TrimSuffix(cause.Error(), ".")+"."))
	})
	err := wails.Run(&options.App{
		Title: failureTitle, Width: 600, Height: 320, AssetServer: &assetserver.Options{Handler: page},
		Linux: &linux.Options{ProgramName: "osagent", Icon: assets.IconPNG, WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
	})
	if err != nil {
		_ = notify.New(func(notify.Note, notify.Action) {}).Show(notify.Note{Title: failureTitle, Body: cause.Error()})
	}
}

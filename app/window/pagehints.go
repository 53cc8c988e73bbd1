//go:build windows || (darwin && desktop && cgo)

package window

import (
	"context"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// takeHintsFromPage stands in for the window's own events, which Wails keeps to itself.
// A page hears of no move, so a place is also looked at when the focus goes.
func takeHintsFromPage(app *options.App, h hints, themeChanged func()) {
	app.OnDomReady = func(ctx context.Context) {
		for name, react := range map[string]func(){
			"focus":  func() { h.focus(true) },
			"blur":   func() { h.focus(false); h.moved() },
			"resize": h.moved,
			"theme":  themeChanged,
		} {
			runtime.EventsOff(ctx, "hint:"+name) // the page may have been loaded before
			runtime.EventsOn(ctx, "hint:"+name, func(...any) { react() })
		}
		runtime.WindowExecJS(ctx, `{
			const hint = (name) => () => window.runtime.EventsEmit("hint:" + name);
			for (const name of ["focus", "blur", "resize"]) window.addEventListener(name, hint(name));
			matchMedia("(prefers-color-scheme: dark)").addEventListener("change", hint("theme"));
			if (document.hasFocus()) hint("focus")();
		}`)
	}
}

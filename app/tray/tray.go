//go:build !darwin || cgo

package tray

import (
	"context"
	"fmt"
	"runtime"

	"fyne.io/systray"

	"osagent/assets"
)

// Run shows the tray until ctx ends. Call it on the main thread.
func Run(ctx context.Context, menu Menu) error {
	if err := probe(); err != nil {
		return fmt.Errorf("there is no tray icon: %w", err)
	}
	systray.Run(func() {
		icon := assets.IconPNG
		if runtime.GOOS == "windows" {
			icon = assets.IconICO
		}
		systray.SetTemplateIcon(assets.IconTemplate, icon)
		if runtime.GOOS == "linux" { // macOS would show a title in the menu bar
			systray.SetTitle("OSagent")
		}
		systray.SetTooltip("OSagent (" + menu.Hotkey + ")")
		ask := systray.AddMenuItem("Ask OSagent", menu.Hotkey)
		systray.AddSeparator()
		quit := systray.AddMenuItem("Quit", "")
		go func() {
			for {
				select {
				case <-ask.ClickedCh:
					menu.Ask()
				case <-quit.ClickedCh:
					menu.Quit()
				case <-ctx.Done():
					systray.Quit()
					return
				}
			}
		}()
	}, nil)
	return nil
}

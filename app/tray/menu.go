// Package tray shows OSagent's icon and menu in the system tray.
package tray

// Menu is what the menu shows and does.
type Menu struct {
	Hotkey    string
	Ask, Quit func()
}

package remote

import "golang.org/x/sys/windows"

var allowSetForegroundWindow = windows.NewLazySystemDLL("user32.dll").NewProc("AllowSetForegroundWindow")

// AllowForeground passes on the right to take the focus, which a launch, a click or the hotkey gave to this process.
func AllowForeground() {
	const anyProcess = 0xffffffff
	_, _, _ = allowSetForegroundWindow.Call(anyProcess)
}

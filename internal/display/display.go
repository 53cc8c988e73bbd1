// Package display tells whether there is a screen to show things on.
package display

import (
	"os"
	"runtime"
)

// Present is false over SSH and on a server.
func Present() bool {
	switch runtime.GOOS {
	case "windows":
		return true
	case "darwin":
		return os.Getenv("SSH_CONNECTION") == ""
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

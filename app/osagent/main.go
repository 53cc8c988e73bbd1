// Command osagent is OSagent's core: the terminal app and the background service.
package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"osagent/app/cli"
)

// The tray needs the main thread, and only init is sure to run on it.
func init() { runtime.LockOSThread() }

func main() {
	// A launch makes a few megabytes of garbage, and collecting that would take a tenth of its time.
	usual := debug.SetGCPercent(400)
	time.AfterFunc(250*time.Millisecond, func() { debug.SetGCPercent(usual) })
	os.Exit(cli.Main(os.Args[1:]))
}

// Command osagent is OSagent's core: the terminal app and the background service.
package main

import (
	"os"
	"runtime"

	"osagent/app/cli"
)

// The tray needs the main thread, and only init is sure to run on it.
func init() { runtime.LockOSThread() }

func main() { os.Exit(cli.Main(os.Args[1:])) }

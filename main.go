// Command osagent-desktop is OSagent's window. The core is in app/osagent.
package main

import (
	"os"

	"osagent/app/window"
)

func main() { os.Exit(window.Main(os.Args[1:])) }

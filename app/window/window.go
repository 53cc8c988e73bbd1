// Package window is the osagent-desktop program: a web view on the gateway, with
// no agent logic of its own.
package window

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"osagent/app/remote"
	"osagent/internal/datadir"
)

// Main runs the program and returns its exit status. With no arguments it starts
// the service if needed and brings up its overlay. The service runs it with --overlay.
func Main(arguments []string) int {
	// Older macOS passes a process serial number to an app opened from the Finder.
	arguments = slices.DeleteFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, "-psn_") })
	isOverlay := slices.Equal(arguments, []string{"--overlay"})
	if len(arguments) > 0 && !isOverlay {
		fmt.Fprintln(os.Stderr, "osagent-desktop takes no arguments; the commands belong to `osagent`")
		return 2
	}
	dir, err := datadir.Open()
	if err == nil && isOverlay {
		err = runOverlay(dir)
	} else if err == nil {
		err = remote.Overlay(context.Background(), dir, remote.Show)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "osagent-desktop:", err)
		return 1
	}
	return 0
}

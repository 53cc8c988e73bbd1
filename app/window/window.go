// Package window is the osagent-desktop program: a web view on the gateway, with
// no agent logic of its own.
package window

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"osagent/app/notify"
	"osagent/app/remote"
	"osagent/internal/datadir"
	"osagent/internal/version"
)

var errUsage = errors.New("it takes no arguments; the commands belong to `osagent`")

// Main runs the program and returns its exit status. With no arguments it starts the
// service if needed and brings up its main window. `--background [DATA FOLDER]` only
// starts the service, at login. The service runs each window with --window, and
// Windows reports a click on a notification with notify.LinkFlag.
func Main(arguments []string) int {
	// Older macOS passes a process serial number to an app opened from the Finder.
	arguments = slices.DeleteFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, "-psn_") })
	err := dispatch(arguments)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "osagent-desktop:", err)
	if errors.Is(err, errUsage) {
		return 2
	}
	if len(arguments) == 0 || arguments[0] != "--window" { // the service reports on its own windows
		showFailure(err)
	}
	return 1
}

func dispatch(arguments []string) error {
	open, act := datadir.Open, func(dir datadir.Dir) error { return remote.StartService(context.Background(), dir) }
	switch {
	case len(arguments) == 0:
		act = func(dir datadir.Dir) error { return remote.ShowWindow(context.Background(), dir) }
	case len(arguments) == 1 && arguments[0] == "--version": // by which an installer learns that its libraries load
		_, err := fmt.Println("osagent-desktop", version.String())
		return err
	case len(arguments) == 1 && arguments[0] == "--background":
	case len(arguments) == 2 && arguments[0] == "--background":
		open = func() (datadir.Dir, error) { return datadir.At(arguments[1]) }
	case len(arguments) == 2 && arguments[0] == notify.LinkFlag && notify.KeyOf(arguments[1]) != "":
		act = func(dir datadir.Dir) error {
			return remote.PressNotification(context.Background(), dir, notify.KeyOf(arguments[1]))
		}
	case len(arguments) == 3 && arguments[0] == "--window":
		mode := remote.Mode(arguments[1])
		pipe, err := strconv.ParseUint(arguments[2], 10, 32)
		if err != nil || mode != remote.OverlayMode && mode != remote.MainMode {
			return errUsage
		}
		act = func(dir datadir.Dir) error { return run(mode, dir, os.NewFile(uintptr(pipe), "reports")) }
	default:
		return errUsage
	}
	dir, err := open()
	if err != nil {
		return err
	}
	return act(dir)
}

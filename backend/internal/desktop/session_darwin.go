package desktop

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

func installedApps(files FS) []app {
	apps := appBundles(trustedFolders(files, []string{"/Applications", "/System/Applications", filepath.Join(os.Getenv("HOME"), "Applications")}))
	return append(apps, app{name: "Finder", operand: "/System/Library/CoreServices/Finder.app"})
}

// quitScript does what the Quit menu item does, and prints "none" for a process that is not an app.
const quitScript = `ObjC.import('AppKit')
function run(argv) {
	const app = $.NSRunningApplication.runningApplicationWithProcessIdentifier(Number(argv[0]))
	return app.isNil() ? 'none' : String(app.terminate)
}`

func askToQuit(ctx context.Context, r running) error {
	output, err := exec.CommandContext(ctx, "/usr/bin/osascript", "-l", "JavaScript", "-e", quitScript, strconv.Itoa(int(r.pid))).Output()
	if err == nil && strings.TrimSpace(string(output)) == "none" {
		return r.handle.TerminateWithContext(ctx)
	}
	return err
}

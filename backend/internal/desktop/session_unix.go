//go:build unix

package desktop

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// show takes a helper that is still running as a success, since some stay for as long as the app does.
func show(ctx context.Context, chosen target) error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return errNoSession
	}
	command, err := firstInstalled(openHelpers(runtime.GOOS, chosen))
	if err != nil {
		return err
	}
	if _, err = launch(ctx, command, 2*time.Second); err != nil {
		return fmt.Errorf("%w; perhaps no app is set up for this", err)
	}
	return nil
}

func ownerTest(ctx context.Context) func(*process.Process) bool {
	return func(handle *process.Process) bool {
		ids, err := handle.UidsWithContext(ctx)
		return err == nil && len(ids) > 0 && int(ids[0]) == os.Getuid()
	}
}

func parentLookup(ctx context.Context) func(*process.Process) int32 {
	return func(handle *process.Process) int32 {
		parent, _ := handle.PpidWithContext(ctx)
		return parent
	}
}

//go:build unix

package console

import (
	_ "embed"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

func watchSize() <-chan os.Signal {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH, syscall.SIGCONT)
	return resized
}

// suspend returns at once if no shell is there to resume us, since the system then ignores the signal.
func suspend() {
	_ = syscall.Kill(0, syscall.SIGTSTP)
	time.Sleep(100 * time.Millisecond) // the signal may take a moment to stop this thread
}

//go:embed guard.sh
var guardScript string

// prepareGuard notes the terminal's settings. Its result, called once they are raw, starts a
// process that puts them back if this one dies without doing so, and returns what dismisses it.
func prepareGuard() (start func() (dismiss func())) {
	settings := func() string {
		stty := exec.Command("stty", "-g")
		stty.Stdin = os.Stdin
		output, _ := stty.Output() // without them the guard still leaves the modes
		return strings.TrimSpace(string(output))
	}
	before := settings()
	return func() func() {
		guard := exec.Command("/bin/sh", "-c", guardScript, "osagent-guard", before, settings(), leaveModes)
		guard.Stdout, guard.ExtraFiles = os.Stdout, []*os.File{os.Stdin}
		tether, err := guard.StdinPipe()
		if err != nil || guard.Start() != nil {
			return func() {}
		}
		return func() {
			_, _ = tether.Write([]byte("\n"))
			_ = guard.Wait()
		}
	}
}

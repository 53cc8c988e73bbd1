package service

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"osagent/app/remote"
	"osagent/internal/datadir"
)

// windowVariable tells a restarted service whether its main window was "shown" or "hidden".
const windowVariable = "OSAGENT_RESTART_WINDOW"

// errRestart is the cause with which a service ends in order to start again.
var errRestart = errors.New("restarting")

// launch is how this process was started. It is noted at once, since an update
// moves the running program away and puts another at its path.
type launch struct {
	program     string
	environment []string
	// show is whether the main window opens at once.
	show bool
}

func noteLaunch(show bool) launch {
	if state, restarted := os.LookupEnv(windowVariable); restarted {
		show = state == "shown"
		_ = os.Unsetenv(windowVariable)
	}
	program, _ := os.Executable() // check reports its absence
	return launch{program, os.Environ(), show}
}

func (l launch) check() error {
	if _, err := exec.LookPath(l.program); err != nil {
		return fmt.Errorf("OSagent cannot restart, since its program has gone (%w); quit it, and start it by hand", err)
	}
	return nil
}

// again starts the service anew. On Unix it keeps the process, for whatever supervises that, and so returns only if it fails.
func (l launch) again(dir datadir.Dir, show bool) (err error) {
	state := map[bool]string{true: "shown", false: "hidden"}[show]
	environment := append(slices.Clone(l.environment), windowVariable+"="+state)
	if runtime.GOOS == "windows" {
		cmd := exec.Command(l.program, os.Args[1:]...)
		cmd.Env = environment
		_, err = remote.Detach(dir, cmd)
	} else {
		err = syscall.Exec(l.program, os.Args, environment)
	}
	if err != nil {
		return fmt.Errorf("cannot start %s again: %w", l.program, err)
	}
	return nil
}

func (d *desktop) Quit() { d.end(nil) }

func (d *desktop) Restart() error {
	if err := d.launch.check(); err != nil {
		return err
	}
	d.wasShown.Store(d.main.isVisible())
	d.end(errRestart)
	return nil
}

package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"osagent/internal/release"
)

// try returns what a program printed, and its exit status. A virus scanner can hold a new one for long.
func try(ctx context.Context, c release.Copy, program string) (said string, status int) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, c.Path(c.Program(program)), "--version")
	command.WaitDelay = time.Second
	hideConsole(command)
	output, err := command.Output() // a loader's warnings are no failure
	if failed, ran := errors.AsType[*exec.ExitError](err); ran {
		output = append(failed.Stderr, output...)
	}
	said, _, _ = strings.Cut(strings.TrimSpace(string(output)), "\n")
	if said == "" && err != nil {
		said = err.Error()
	}
	return cmp.Or(said, "it printed nothing"), command.ProcessState.ExitCode()
}

func tryCore(ctx context.Context, c release.Copy) error {
	said, status := try(ctx, c, "osagent")
	if named, _, _ := strings.Cut(said, "+"); status != 0 || named != "osagent "+c.Version {
		return cmp.Or(ctx.Err(), fmt.Errorf("version %s does not run on this computer: %.300s", c.Version, said))
	}
	return nil
}

// WindowProblem says why a copy's window cannot start, such as for a missing library.
func WindowProblem(ctx context.Context, c release.Copy) error {
	if c.Edition == release.Core {
		return nil
	}
	if said, status := try(ctx, c, "osagent-desktop"); status != 0 {
		return fmt.Errorf("the window of version %s cannot start here: %.300s", c.Version, said)
	}
	return nil
}

//go:build unix

package proc

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

//go:embed watchdog.sh
var watchdogScript string

// startTethered starts cmd in a session of its own, watched by a small shell.
// A parent-death signal would reach only cmd itself, and macOS has none.
func startTethered(cmd *exec.Cmd, contained bool) (tether, error) {
	watchdog := exec.Command("/bin/sh", "-c", `eval "$WATCHDOG"`, "osagent-watchdog")
	watchdog.Env = []string{"PATH=/usr/bin:/bin:/run/current-system/sw/bin", "WATCHDOG=" + watchdogScript}
	watchdog.Dir = "/"
	detach(watchdog)
	lifeline, err := watchdog.StdinPipe()
	if err != nil {
		return tether{}, err
	}
	if err := watchdog.Start(); err != nil {
		return tether{}, err
	}
	release := func() {
		_ = lifeline.Close()
		_ = watchdog.Wait()
	}
	// A daemon leaves its parent and its group, but keeps its environment.
	mark := "OSAGENT_TREE_" + rand.Text()[:12]
	if !contained {
		cmd.Env = append(cmd.Environ(), mark+"=1")
	}
	detach(cmd)
	if err := cmd.Start(); err != nil {
		release()
		return tether{}, err
	}
	_, _ = fmt.Fprintln(lifeline, cmd.Process.Pid, mark)
	kill := func() {
		if contained {
			_ = watchdog.Process.Kill()
		}
		release()
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	count := func() int { return countFamily(cmd.Process.Pid, members(cmd.Process.Pid)) }
	return tether{kill: kill, count: count}, nil
}

func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// Inherit passes file to cmd, and returns the number that the child knows it by.
func Inherit(cmd *exec.Cmd, file *os.File) (string, error) {
	cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	return strconv.Itoa(2 + len(cmd.ExtraFiles)), nil
}

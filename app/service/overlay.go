package service

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"sync"
	"time"

	"osagent/app/remote"
	"osagent/internal/datadir"
)

// An overlay that dies sooner than this is started again only when it is asked for.
const stableAfter = 5 * time.Second

// overlay keeps `osagent-desktop --overlay` hidden and ready. That process reads
// actions from its input, and exits when the input ends, so it never outlives us.
// It is not killed as a tree, since a browser opened from a link may be its child.
type overlay struct {
	dir datadir.Dir
	log *log.Logger

	mutex  sync.Mutex
	cmd    *exec.Cmd
	input  io.WriteCloser
	closed bool
}

func (o *overlay) prepare() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.ensureStarted()
}

func (o *overlay) send(action remote.Action) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if err := o.ensureStarted(); err != nil {
		return err
	}
	allowForeground(o.cmd.Process.Pid)
	_, err := fmt.Fprintln(o.input, action)
	return err
}

func (o *overlay) ensureStarted() error {
	if o.closed {
		return errors.New("OSagent is quitting")
	} else if o.cmd != nil {
		return nil
	}
	program, err := remote.Sibling("osagent-desktop")
	if err != nil {
		return fmt.Errorf("there is no overlay: %w", err)
	}
	output, err := os.OpenFile(o.logPath(), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer output.Close()
	cmd := exec.Command(program, "--overlay")
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), datadir.Variable+"="+string(o.dir)), output, output
	if o.input, err = cmd.StdinPipe(); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("the overlay did not start: %w", err)
	}
	o.cmd = cmd
	go o.restartAfterCrash(cmd)
	return nil
}

func (o *overlay) logPath() string { return o.dir.Runtime("overlay.log") }

func (o *overlay) restartAfterCrash(cmd *exec.Cmd) {
	since := time.Now()
	crash := cmd.Wait()
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.cmd = nil; o.closed || crash == nil {
		return
	}
	_ = os.Rename(o.logPath(), o.logPath()+".old")
	o.log.Printf("The overlay ended (%v); see %s.old", crash, o.logPath())
	if time.Since(since) >= stableAfter {
		_ = o.ensureStarted() // the next send tries again, and reports a failure
	}
}

func (o *overlay) close() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.closed = true; o.cmd != nil {
		_ = o.input.Close()
	}
}

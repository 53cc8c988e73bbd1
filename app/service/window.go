package service

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/app/remote"
	"osagent/internal/datadir"
	"osagent/internal/proc"
)

// A window that crashes this often within a minute is started again only when it is asked for.
const crashLimit = 3

// window looks after the process of one window. That process exits when its input
// ends, so it never outlives us. It is not killed as a tree, since a browser opened
// from a link may be its child.
type window struct {
	mode remote.Mode
	// title names it in messages.
	title string
	// linger is how long its process lives on hidden, unless it is kept ready.
	linger   time.Duration
	dir      datadir.Dir
	log      *log.Logger
	reported func(remote.Report)

	mutex sync.Mutex
	// input is nil while there is no process.
	input     io.WriteCloser
	state     remote.Report
	page      string
	keptReady bool
	ending    *time.Timer
	crashes   []time.Time
	closed    bool
	processes sync.WaitGroup
}

// keepReady sets whether the process waits, hidden, to be shown.
func (w *window) keepReady(on bool) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.keptReady == on {
		return nil
	}
	if w.keptReady = on; on {
		return w.start()
	}
	w.endIfHiddenAfter(time.Second)
	return nil
}

func (w *window) send(command remote.Command) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.write(command)
}

func (w *window) write(command remote.Command) error {
	if err := w.start(); err != nil {
		return err
	}
	w.stopEnding() // it will report
	if command.Page != "" {
		w.page = command.Page
	}
	remote.AllowForeground()
	return json.NewEncoder(w.input).Encode(command)
}

// shows says whether the user is looking at a chat here.
func (w *window) shows(chat string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.state.Visible && w.state.Focused && w.state.Chat == chat
}

func (w *window) isVisible() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.state.Visible
}

func (w *window) start() error {
	if w.closed {
		return errors.New("OSagent is quitting")
	} else if w.input != nil {
		return nil
	}
	cmd, input, reports, err := w.launch()
	if err != nil {
		return fmt.Errorf("the %s did not start: %w", w.title, err)
	}
	w.input = input
	go w.listen(input, reports)
	w.processes.Go(func() {
		crash := cmd.Wait()
		reports.Close()
		w.ended(input, crash)
	})
	return nil
}

func (w *window) launch() (cmd *exec.Cmd, input io.WriteCloser, reports *os.File, err error) {
	program, err := remote.Sibling("osagent-desktop")
	if err != nil {
		return nil, nil, nil, err
	}
	output, err := os.OpenFile(w.logPath(), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, nil, nil, err
	}
	defer output.Close()
	// Reports have a pipe of their own, since the toolkit and a browser would write to its output too.
	reports, theirEnd, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	defer theirEnd.Close()
	cmd = exec.Command(program, "--window", string(w.mode))
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), datadir.Variable+"="+string(w.dir)), output, output
	pipe, err := proc.Inherit(cmd, theirEnd)
	if cmd.Args = append(cmd.Args, pipe); err == nil {
		input, err = cmd.StdinPipe()
	}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		reports.Close()
	}
	return cmd, input, reports, err
}

func (w *window) logPath() string { return w.dir.Runtime(string(w.mode) + ".log") }

// listen follows the process that reads input, while it is the current one.
func (w *window) listen(input io.WriteCloser, reports io.Reader) {
	for decoder := json.NewDecoder(reports); ; {
		var report remote.Report
		if decoder.Decode(&report) != nil {
			return
		}
		w.mutex.Lock()
		if w.input == input {
			w.record(report)
		}
		w.mutex.Unlock()
		w.reported(report)
	}
}

func (w *window) record(report remote.Report) {
	if report.Chat != w.state.Chat && report.Chat != "" {
		w.page = "chat/" + report.Chat
	} else if report.Chat != w.state.Chat && strings.HasPrefix(w.page, "chat/") {
		w.page = ""
	}
	wasVisible := w.state.Visible
	if w.state = report; report.Visible != wasVisible { // a page that is still loading reports too
		w.endIfHiddenAfter(w.linger)
	}
}

func (w *window) endIfHiddenAfter(delay time.Duration) {
	if w.stopEnding(); w.state.Visible || w.keptReady {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if w.ending == timer && !w.keptReady {
			w.end()
		}
	})
	w.ending = timer
}

func (w *window) stopEnding() {
	if w.ending != nil {
		w.ending.Stop()
		w.ending = nil
	}
}

func (w *window) end() {
	if w.stopEnding(); w.input != nil {
		w.input.Close()
	}
	w.input, w.state, w.page = nil, remote.Report{}, ""
}

// ended puts a window that we did not end back as it was.
func (w *window) ended(input io.WriteCloser, crash error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.input != input {
		return
	}
	wasVisible, page := w.state.Visible, w.page
	if w.end(); crash == nil { // it was told to, as at a logout
		return
	}
	_ = os.Rename(w.logPath(), w.logPath()+".old")
	w.log.Printf("The %s ended (%v); see %s.old", w.title, crash, w.logPath())
	w.crashes = append(slices.DeleteFunc(w.crashes, func(at time.Time) bool { return time.Since(at) > time.Minute }), time.Now())
	switch { // the next send tries again, and reports a failure
	case len(w.crashes) >= crashLimit:
	case wasVisible:
		_ = w.write(remote.Command{Page: page})
	case w.keptReady:
		_ = w.start()
	}
}

// closeWindows ends them for good, and gives their processes a while to go, so that their program is free to be replaced.
func closeWindows(windows ...*window) {
	for _, w := range windows {
		w.mutex.Lock()
		w.closed = true
		w.end()
		w.mutex.Unlock()
	}
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		for _, w := range windows {
			w.processes.Wait()
		}
	}()
	select {
	case <-gone:
	case <-time.After(2 * time.Second):
	}
}

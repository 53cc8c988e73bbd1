// Package jobs keeps a chat's background jobs: commands that run on after their call.
package jobs

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"osagent/backend/internal/fault"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shell"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
)

const (
	mostRunning = 16
	// pollTime is how often a job looks for a request to stop, and for its processes' end.
	pollTime = 250 * time.Millisecond
)

// errNoJob means there is no such job.
var errNoJob = fault.New(fault.Missing, "there is no such job")

// List is one chat's jobs. They end with the process.
type List struct {
	shell     *shell.Shell
	outputDir string
	// changed is told of the running jobs whenever one starts or ends.
	changed func([]protocol.Job)
	group   sync.WaitGroup

	mutex sync.Mutex
	jobs  []*job
}

type job struct {
	protocol.Job
	// output is nil for what was started with & in the chat's own shell.
	output *output
	stop   context.CancelFunc
	done   chan struct{}
	// ending is set once done is closed.
	ending string
	// watched is under the list's mutex.
	watched bool
}

// New returns an empty list for a chat's shell.
func New(shell *shell.Shell, outputDir string, changed func([]protocol.Job)) *List {
	return &List{shell: shell, outputDir: outputDir, changed: changed}
}

func (j *job) running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

// Running returns the jobs that have not ended.
func (l *List) Running() []protocol.Job {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.running()
}

func (l *List) running() []protocol.Job {
	var running []protocol.Job
	for _, j := range l.jobs {
		if j.running() {
			running = append(running, j.Job)
		}
	}
	return running
}

// add runs work, which returns how it ended, as a job.
func (l *List) add(command string, out *output, work func(context.Context) string) *job {
	ctx, stop := context.WithCancel(context.Background())
	l.mutex.Lock()
	defer l.mutex.Unlock()
	j := &job{Job: protocol.Job{ID: len(l.jobs) + 1, Command: command}, output: out, stop: stop, done: make(chan struct{})}
	l.jobs = append(l.jobs, j)
	l.changed(l.running())
	l.group.Go(func() {
		defer stop()
		j.ending = work(ctx)
		l.mutex.Lock()
		defer l.mutex.Unlock()
		close(j.done)
		l.changed(l.running())
	})
	return j
}

// start runs a command in a sandbox of its own, until it and all it has started have ended.
func (l *List) start(view sandbox.View, command string) (*job, error) {
	if len(l.Running()) >= mostRunning {
		return nil, fmt.Errorf("%d jobs are running already; stop one with job_stop", mostRunning)
	}
	out, err := newOutput(l.outputDir)
	if err != nil {
		return nil, err
	}
	own := l.shell.Fork(false)
	return l.add(command, out, func(ctx context.Context) string {
		defer out.close()
		defer own.Close()
		outcome, err := own.Run(ctx, view, command, out)
		if err == nil {
			err = outlast(ctx, own)
		}
		if ctx.Err() != nil {
			return "was stopped"
		} else if err != nil {
			return "failed: " + err.Error()
		}
		return fmt.Sprint("ended with exit code ", outcome.ExitCode)
	}), nil
}

// outlast waits until a shell has nothing left running.
func outlast(ctx context.Context, s *shell.Shell) error {
	for s.Busy() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollTime):
		}
	}
	return nil
}

// AfterCommand takes in what a command has left running in the chat's shell, and has
// the folders of each new job watched until it ends.
func (l *List) AfterCommand(command string, watch func() (*undo.Watch, error)) error {
	inShell := func(j *job) bool { return j.output == nil && j.running() }
	if !slices.ContainsFunc(l.all(), inShell) && l.shell.Busy() {
		l.add(command, nil, func(ctx context.Context) string {
			if outlast(ctx, l.shell) == nil {
				return "ended"
			}
			l.shell.Close()
			return "was stopped"
		})
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, j := range l.jobs {
		if j.watched || !j.running() {
			continue
		}
		watching, err := watch()
		if err != nil {
			j.stop() // nothing may write off the record
			return err
		}
		j.watched = true
		l.group.Go(func() { j.follow(watching) })
	}
	return nil
}

func (j *job) follow(watch *undo.Watch) {
	for j.running() {
		select {
		case <-j.done:
		case <-time.After(pollTime):
			if watch.StopAsked() {
				j.stop()
			}
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	watch.Close(ctx)
}

func (l *List) all() []*job {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.jobs)
}

func (l *List) find(id int) (*job, error) {
	if all := l.all(); id >= 1 && id <= len(all) {
		return all[id-1], nil
	}
	return nil, errNoJob
}

// Stop has a job killed with all it started. It does not wait.
func (l *List) Stop(id int) error {
	j, err := l.find(id)
	if err == nil {
		j.stop()
	}
	return err
}

// StopAll is Stop for every job.
func (l *List) StopAll() {
	for _, j := range l.all() {
		j.stop()
	}
}

// Close stops every job, and waits until its last changes are on record.
func (l *List) Close() {
	l.StopAll()
	l.group.Wait()
}

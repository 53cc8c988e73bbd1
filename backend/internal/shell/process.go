package shell

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"osagent/backend/internal/sandbox"
	"osagent/internal/proc"
)

const (
	// maxReportBytes bounds the exports and functions that a shell reports.
	maxReportBytes  = 8 << 20
	maxEarlierBytes = 2000
	// drainTime is how long to wait for the last output of a dead shell, in case
	// a process that got away still holds its pipe. After a stop, the user is waiting.
	drainTime, stoppedDrainTime = 2 * time.Second, 200 * time.Millisecond
)

// process is one running shell. Commands go in by a pipe. Its standard output
// carries their output, each ended by a marker. Its standard error carries a
// report on each, between two markers: the exit code and the folder, each ended
// by a NUL, and then the state.
type process struct {
	tree     *proc.Tree
	commands *os.File
	output   <-chan []byte
	reports  <-chan []byte
	closed   chan struct{}
	pipes    []*os.File
	folder   string
	// stopDraining is set between commands. It returns what was drained.
	stopDraining func() []byte
}

// ending is how a command ended.
type ending struct {
	exitCode   int
	shellAlive bool
	folder     string
	state      string
	// complaint is what a shell that died wrote to standard error.
	complaint []byte
}

func start(dialect dialect, view sandbox.View) (_ *process, err error) {
	p := &process{closed: make(chan struct{})}
	var childEnds []*os.File
	defer func() {
		closeAll(childEnds)
		if err != nil {
			closeAll(p.pipes)
		}
	}()
	for i := range 3 {
		ours, theirs, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		if i == 0 {
			ours, theirs = theirs, ours
		}
		p.pipes, childEnds = append(p.pipes, ours), append(childEnds, theirs)
	}
	cmd, err := dialect.command(view, childEnds[0])
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = childEnds[1], childEnds[2]
	childEnds = append(childEnds, cmd.ExtraFiles...)
	if p.tree, err = proc.Start(cmd, view.Kind == sandbox.Bubblewrap); err != nil {
		return nil, err
	}
	p.commands, p.output, p.reports = p.pipes[0], p.read(p.pipes[1]), p.read(p.pipes[2])
	return p, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (p *process) read(pipe *os.File) <-chan []byte {
	chunks := make(chan []byte)
	go func() {
		defer close(chunks)
		buffer := make([]byte, 32<<10)
		for {
			n, err := pipe.Read(buffer)
			if err != nil {
				return
			}
			select {
			case chunks <- bytes.Clone(buffer[:n]):
			case <-p.closed:
				return
			}
		}
	}()
	return chunks
}

// drain keeps reading between commands, since a job blocks on a full pipe.
func (p *process) drain(kept []byte) {
	stop, result := make(chan struct{}), make(chan []byte, 1)
	p.stopDraining = func() []byte {
		close(stop)
		return <-result
	}
	go func() {
		for open := true; open; {
			var chunk []byte
			select {
			case chunk, open = <-p.output:
			case _, open = <-stop:
			}
			kept = append(kept, chunk...)
			kept = kept[max(len(kept)-maxEarlierBytes, 0):]
		}
		result <- kept
	}()
}

// earlierOutput ends the draining, and returns the last of what jobs wrote meanwhile.
func (p *process) earlierOutput() string {
	if p.stopDraining == nil {
		return ""
	}
	kept := p.stopDraining()
	p.stopDraining = nil
	return strings.ToValidUTF8(string(kept), "")
}

func (p *process) close() {
	p.tree.Kill()
	close(p.closed)
	closeAll(p.pipes)
}

func (p *process) run(ctx context.Context, dialect dialect, command string, output io.Writer) (ending, error) {
	p.earlierOutput() // the drain must end before the command can write
	nonce := rand.Text()
	marker := []byte(markerStart + nonce)
	// A failed write means that the shell is dead, which shows below.
	go func() { _, _ = p.commands.WriteString(dialect.frame(command, nonce)) }()

	scan := &scanner{marker: marker, output: output}
	var report []byte
	chunks, reports := p.output, p.reports
	cancelled, exited := ctx.Done(), p.tree.Done()
	var giveUp <-chan time.Time
	var cause error
	for exited != nil || chunks != nil || reports != nil {
		select {
		case chunk, open := <-chunks:
			if scan.feed(chunk); !open || scan.found {
				chunks = nil
			}
		case chunk, open := <-reports:
			if report = append(report, chunk...); !open {
				reports = nil
			} else if len(report) > maxReportBytes {
				cause, reports = errors.New("the shell's variables and functions grew past 8 MB, so it was reset"), nil
				p.tree.Kill()
			}
		case <-cancelled:
			cause, cancelled = ctx.Err(), nil
			p.tree.Kill()
		case <-exited:
			if exited, giveUp = nil, time.After(drainTime); cause != nil {
				giveUp = time.After(stoppedDrainTime)
			}
		case <-giveUp:
			chunks, reports = nil, nil
		}
		if scan.found && cause == nil {
			if end, complete := parseReport(report, marker); complete {
				p.folder = end.folder
				p.drain(scan.held)
				return end, nil
			}
		}
	}
	scan.flush()
	return ending{exitCode: p.tree.ExitCode(), complaint: report}, cause
}

func parseReport(report, marker []byte) (end ending, complete bool) {
	parts := bytes.SplitN(report, marker, 3)
	if len(parts) < 3 {
		return ending{}, false
	}
	code, rest, _ := strings.Cut(string(parts[1]), "\x00")
	folder, state, _ := strings.Cut(rest, "\x00")
	exitCode, err := strconv.Atoi(code)
	return ending{exitCode: exitCode, shellAlive: true, folder: folder, state: state}, err == nil
}

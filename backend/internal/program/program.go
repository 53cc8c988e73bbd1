// Package program runs one of the user's programs to its end, within limits on its time and output.
package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/internal/accesskey"
	"osagent/internal/proc"
)

// ErrTimedOut is wrapped by the error of a program that was killed at its limit.
var ErrTimedOut = errors.New("timed out")

// lingerTime is how long a pipe is waited on after the end, since a daemon that got away may hold it open.
const lingerTime = time.Second

// Program is one run, with all the user's rights. It is found on PATH, which the service has taken from the login shell.
type Program struct {
	Argv   []string
	Folder string
	// Workspace becomes OSAGENT_WORKSPACE.
	Workspace string
	Input     []byte
	Limit     time.Duration
	// Live, if set, is given the errors as they come. With Merged, the output counts as errors.
	Live   io.Writer
	Merged bool
}

// Ended is what a program left.
type Ended struct {
	Code           int
	Output, Errors string
}

// Complaint words a failure by its exit code and the program's last words.
func (e Ended) Complaint() string {
	complaint := fmt.Sprint("exit code ", e.Code)
	if said := e.LastWords(); said != "" {
		complaint += ": " + said
	}
	return complaint
}

// LastWords returns the end of the errors, or else of the output.
func (e Ended) LastWords() string {
	const most = 1000
	said := strings.TrimSpace(e.Errors)
	if said == "" {
		said = strings.TrimSpace(e.Output)
	}
	if len(said) > most {
		said = "…" + said[len(said)-most:]
	}
	return Clean(said)
}

// Run returns an error if the program could not start or had to be killed. All that it started ends with it.
func (p Program) Run(ctx context.Context) (Ended, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(p.Limit, func() { stop(fmt.Errorf("%w after %g s", ErrTimedOut, p.Limit.Seconds())) }).Stop()
	if ctx.Err() != nil {
		return Ended{}, context.Cause(ctx)
	}
	var ours, theirs [3]*os.File
	for i := range ours {
		reader, writer, err := os.Pipe()
		if err != nil {
			return Ended{}, err
		}
		defer reader.Close()
		defer writer.Close()
		if ours[i], theirs[i] = reader, writer; i == 0 {
			ours[i], theirs[i] = writer, reader
		}
	}
	tree, err := p.start(theirs)
	if err != nil {
		return Ended{}, err
	}
	output, errs := &Capture{Full: stop}, &Capture{Full: stop, Live: p.Live}
	var streams sync.WaitGroup
	streams.Go(func() {
		_, _ = ours[0].Write(p.Input) // it need not read it
		_ = ours[0].Close()
	})
	streams.Go(func() { output.readFrom(ours[1]) })
	streams.Go(func() { errs.readFrom(ours[2]) })
	select {
	case <-tree.Done():
	case <-ctx.Done():
		tree.Kill()
		err = context.Cause(ctx)
	}
	for _, pipe := range ours {
		_ = pipe.SetDeadline(time.Now().Add(lingerTime))
	}
	if streams.Wait(); errors.Is(context.Cause(ctx), ErrTooMuch) {
		err = ErrTooMuch
	}
	return Ended{Code: tree.ExitCode(), Output: output.String(), Errors: errs.String()}, err
}

func (p Program) start(streams [3]*os.File) (*proc.Tree, error) {
	cmd := exec.Command(p.Argv[0], p.Argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.Folder, streams[0], streams[1], streams[2]
	if p.Merged {
		cmd.Stdout = cmd.Stderr
	}
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "OSAGENT_API_KEY=") || strings.HasPrefix(variable, accesskey.Variable+"=")
	})
	cmd.Env = append(cmd.Env, "OSAGENT_WORKSPACE="+p.Workspace, "PYTHONUTF8=1")
	tree, err := proc.Start(cmd, false)
	for _, stream := range streams {
		_ = stream.Close()
	}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s was not found on PATH", p.Argv[0])
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%s may not be run; make it executable", p.Argv[0])
	case err != nil:
		return nil, fmt.Errorf("%s did not start (%w); check its path, and a script's #! line", p.Argv[0], err)
	}
	return tree, nil
}

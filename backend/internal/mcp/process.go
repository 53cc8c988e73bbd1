package mcp

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"osagent/backend/internal/config"
	"osagent/internal/loginpath"
	"osagent/internal/proc"
	"osagent/internal/prose"
	"osagent/internal/tilde"
)

var errTooLarge = fmt.Errorf("it sent a message of more than %d MB", largestMessage>>20)

// process is a stdio server, with all that it starts.
type process struct {
	tree     *proc.Tree
	input    *os.File
	messages *io.PipeReader
	// stop waits until the process has gone and its output is logged. That sets the fields after it.
	stop      func()
	killed    bool
	lastWords string
}

func startProcess(ctx context.Context, launch config.MCPLaunch, log *logFile) (*process, error) {
	cmd, err := command(ctx, launch)
	if err != nil {
		return nil, err
	}
	stdin, input, inErr := os.Pipe()
	output, stdout, outErr := os.Pipe()
	errorOutput, stderr, errErr := os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	p := &process{input: input}
	if err = errors.Join(inErr, outErr, errErr); err == nil {
		p.tree, err = proc.Start(cmd, false)
	}
	if err != nil {
		closeAll(input, output, errorOutput)
		return nil, fmt.Errorf("%s cannot be run: %w", launch.Command, err)
	}
	var messages *io.PipeWriter
	p.messages, messages = io.Pipe()
	lastWords := make(chan string, 1)
	go func() { _ = messages.CloseWithError(sift(output, messages, log)) }()
	go func() { lastWords <- log.copy(errorOutput) }()
	p.stop = sync.OnceFunc(func() {
		defer closeAll(output, errorOutput)
		_ = input.Close() // the protocol's way of asking it to end
		select {
		case <-p.tree.Done():
		case <-time.After(grace):
			p.killed = true
			p.tree.Kill()
		}
		select {
		case p.lastWords = <-lastWords:
		case <-time.After(grace):
		}
	})
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (p *process) transport() sdk.Transport {
	return &sdk.IOTransport{Reader: p.messages, Writer: p.input, MaxLineLength: -1} // sift has the limit
}

// sift passes on the protocol's messages, and logs the banners and debugging lines that servers mix with them.
func sift(output io.Reader, messages io.Writer, log *logFile) error {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, largestMessage)
	for lines.Scan() {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		if _, err := jsonrpc.DecodeMessage([]byte(line)); err == nil {
			_, _ = io.WriteString(messages, line+"\n") // with nobody to read it, the server must still not block
		} else if line != "" {
			log.add(line)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLarge
	}
	return nil
}

// explain, after stop, puts the process's own end in the place of the broken pipe that it caused.
func (p *process) explain(cause error) error {
	if errors.Is(cause, errTooLarge) {
		return errTooLarge
	}
	if p.killed || !isBreak(cause) {
		return cause
	}
	return errors.New(strings.TrimSuffix(fmt.Sprintf("it exited with status %d: %s", p.tree.ExitCode(), prose.Clip(p.lastWords, 300)), ": "))
}

// command runs in the home folder, since chats share it. Of our own environment it gets all but the secrets.
func command(ctx context.Context, launch config.MCPLaunch) (*exec.Cmd, error) {
	home, _ := os.UserHomeDir()
	expand := func(path string) string { return tilde.Expand(path, home) }
	folder := expand(launch.Cwd)
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(home, folder)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("its cwd, %s, is not a folder", folder)
	}
	name, path := expand(launch.Command), cmp.Or(launch.Env["PATH"], os.Getenv("PATH"))
	program := locate(name, folder, path)
	if shell := os.Getenv("SHELL"); program == "" && shell != "" && runtime.GOOS != "windows" {
		probe, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		if merged, err := loginpath.Merged(probe, shell, path); err == nil { // it may have been installed since we started
			program, path = locate(name, folder, merged), merged
		}
	}
	if program == "" {
		advice := map[string]string{"npx": "install Node.js", "node": "install Node.js", "uvx": "install uv", "uv": "install uv"}[name]
		if strings.Contains(name, " ") && len(launch.Args) == 0 {
			advice = "put its arguments in args"
		}
		return nil, fmt.Errorf("the program %s was not found; %s, or give its full path", name, cmp.Or(advice, "install it"))
	}
	cmd := exec.Command(program)
	for _, argument := range launch.Args {
		cmd.Args = append(cmd.Args, expand(argument))
	}
	cmd.Dir = folder
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return NamesSecret(name)
	})
	for name, value := range launch.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Env = append(cmd.Env, "PATH="+path)
	return cmd, nil
}

// locate returns "" if there is no such program.
func locate(name, folder, path string) string {
	places := filepath.SplitList(path)
	if filepath.IsAbs(name) {
		places = []string{""}
	} else if filepath.Base(name) != name {
		places = []string{folder}
	}
	for _, place := range places {
		if program, err := exec.LookPath(filepath.Join(place, name)); err == nil && filepath.IsAbs(program) {
			return program
		}
	}
	return ""
}

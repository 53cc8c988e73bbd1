// Package cli is the command line of the osagent program.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"osagent/backend/engine"
	"osagent/internal/datadir"
)

// Exit statuses.
const (
	exitFinished    = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// errInterrupted ends the program quietly with exitInterrupted.
var errInterrupted = errors.New("interrupted")

type commandLine struct {
	ModelURL     string `name:"model-url" placeholder:"URL" help:"Use this OpenAI-compatible server, such as http://localhost:11434/v1."`
	Model        string `placeholder:"NAME|FILE" help:"A GGUF file to run, or the model's name on the server."`
	Provider     string `placeholder:"NAME" help:"Use this saved provider."`
	NoThinking   bool   `help:"Ask the model to answer without reasoning first."`
	Reasoning    string `placeholder:"EFFORT" help:"How much the model reasons: none, minimal, low, medium, high, xhigh or max."`
	Policy       string `placeholder:"P" help:"What runs without asking: auto, confirm, readonly, off or all."`
	NoSandbox    bool   `help:"Run commands with all your rights. Under the auto policy, each one asks."`
	ConfineReads bool   `help:"Let the model read only the chat's own folders."`

	Ask       askCommand       `cmd:"" help:"Do one task in the current folder and print the answer."`
	Undo      undoCommand      `cmd:"" help:"Put back what the latest run changed in this folder."`
	Redo      redoCommand      `cmd:"" help:"Make again the changes that were last undone."`
	Changes   changesCommand   `cmd:"" help:"List what runs have changed in this folder, and the room that undo takes."`
	Grants    grantsCommand    `cmd:"" help:"List or revoke the permissions that you have given."`
	Eval      evalCommand      `cmd:"" help:"Measure how well the model does everyday tasks, each in a temporary folder."`
	Models    modelsCommand    `cmd:"" help:"List, download, choose and remove models."`
	Providers providersCommand `cmd:"" help:"List, add, test and choose servers, such as Ollama or a hosted service."`
	Serve     serveCommand     `cmd:"" help:"Run the background service: gateway, tray, hotkey and overlay."`
	Toggle    toggleCommand    `cmd:"" help:"Show or hide the overlay, starting the service if needed."`
	Keeper    keeperCommand    `cmd:"" hidden:""`
}

// invocation is what every command is given.
type invocation struct {
	// ctx ends on an interrupt or a request to terminate.
	ctx       context.Context
	dir       datadir.Dir
	overrides engine.Overrides
}

// withEngine runs work on an engine that is closed afterwards.
func (in invocation) withEngine(ephemeral bool, work func(*engine.Engine) error) error {
	e, err := engine.Open(in.dir, engine.Options{Origin: "terminal", Ephemeral: ephemeral, Overrides: in.overrides})
	if err != nil {
		return err
	}
	return errors.Join(work(e), e.Close())
}

// Main runs the program and returns its exit status.
func Main(arguments []string) int {
	var line commandLine
	parser := kong.Must(&line, kong.Name("osagent"), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Description("An assistant that works on your computer, with a model that runs on your computer."))
	if len(arguments) == 0 {
		arguments = []string{"--help"}
	}
	parsed, err := parser.Parse(arguments)
	overrides := engine.Overrides{
		Provider: line.Provider, ModelURL: line.ModelURL, Model: line.Model, NoThinking: line.NoThinking, Effort: line.Reasoning,
		Policy: line.Policy, NoSandbox: line.NoSandbox, ConfineReads: line.ConfineReads,
	}
	if err == nil {
		err = overrides.Check()
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "osagent: %s\nRun `osagent --help` for the commands and flags.\n", printable(err.Error()))
		return exitUsage
	}

	ctx, restoreSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer restoreSignals()
	context.AfterFunc(ctx, restoreSignals) // a second interrupt ends the program at once
	dir, err := datadir.Open()
	if err == nil {
		err = parsed.Run(invocation{ctx: ctx, dir: dir, overrides: overrides})
	}
	switch {
	case err == nil:
		return exitFinished
	case errors.Is(err, errInterrupted):
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, "osagent:", printable(err.Error()))
	return exitFailed
}

type keeperCommand struct{}

func (keeperCommand) Run(in invocation) error { return engine.Keep(in.ctx, in.dir) }

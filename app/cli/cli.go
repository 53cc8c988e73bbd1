// Package cli is the command line of the osagent program. Each subcommand is registered by the file that holds it.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/alecthomas/kong"

	"osagent/app/plain"
	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/internal/datadir"
	"osagent/internal/version"
)

// Exit statuses. The last two are what a shell reports of a program that the signal has killed.
const (
	exitFinished    = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
	exitClosedPipe  = 141
)

// errInterrupted ends the program quietly with exitInterrupted.
var errInterrupted = plain.ErrStopped

// usageError is wrong usage that shows only once a command runs.
type usageError struct{ error }

// invocation is what every command is given.
type invocation struct {
	// ctx ends on an interrupt, a request to terminate, or a failure of the output.
	ctx   context.Context
	dir   datadir.Dir
	flags *globalFlags
	// oneShot and folder are as in engine.Options.
	oneShot bool
	folder  string
}

// withEngine runs work on an engine that is closed afterwards.
func (in invocation) withEngine(ephemeral bool, work func(*engine.Engine) error) error {
	e, err := engine.Open(in.dir, engine.Options{Origin: "terminal", OneShot: in.oneShot, Folder: in.folder, Ephemeral: ephemeral, Overrides: in.flags.overrides()})
	if err != nil {
		return err
	}
	tellOfData(e)
	if _, err = e.Agents().Profile(in.flags.Agent); err == nil {
		err = work(e)
	}
	tellOfData(e) // the other databases open when they are needed
	return errors.Join(err, e.Close())
}

func tellOfData(e *engine.Engine) {
	if notice := e.DataNotice(); notice != "" {
		stdio.Note(notice)
		e.DismissDataNotice()
	}
}

// currentFolder is the real path of where the program started, which an undo may remove.
var currentFolder = sync.OnceValues(func() (string, error) {
	folder, err := os.Getwd()
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return "", fmt.Errorf("cannot tell the current folder: %w", err)
	}
	return folder, nil
})

func here() words.Folder {
	folder, _ := currentFolder() // paths are then shown in full
	return words.Folder(folder)
}

// pathToWrite makes a typed path full. It keeps a closing separator, so that a missing folder is not taken for the file's name.
func pathToWrite(typed string) string {
	if typed == "-" { // which is then refused, rather than taken for a name
		return typed
	}
	path := filepath.Clean(kong.ExpandPath(typed))
	if typed != "" && os.IsPathSeparator(typed[len(typed)-1]) {
		path += string(os.PathSeparator)
	}
	return path
}

func newParser(flags *globalFlags, commands ...string) *kong.Kong {
	return kong.Must(flags, append(subcommands(commands...), kong.Name("osagent"), kong.Vars{"version": "osagent " + version.String()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, NoExpandSubcommands: true}),
		kong.Description("An assistant that works on your computer, with a model that runs on your computer. Without a command, it opens a chat in the current folder."),
	)...)
}

// parse first tries only the two commands that start a chat, since describing all of them takes a tenth of the launch.
func parse(flags *globalFlags, arguments []string) (*kong.Context, error) {
	if len(arguments) > 0 && arguments[0] == "help" {
		arguments = append(slices.Clone(arguments[1:]), "--help")
	}
	arguments = withFlagAsCommand(arguments)
	if !slices.ContainsFunc(arguments, func(word string) bool { return word == "--help" || strings.HasPrefix(word, "-h") }) {
		if parsed, err := newParser(flags, "ask", chatName).Parse(arguments); err == nil {
			return parsed, nil
		}
		*flags = globalFlags{}
	}
	return newParser(flags).Parse(arguments)
}

// withFlagAsCommand reads --update and --uninstall as those commands, unless another has come first.
func withFlagAsCommand(arguments []string) []string {
	for i, word := range arguments {
		if word == "--update" || word == "--uninstall" {
			return slices.Concat(arguments[:i], []string{word[2:]}, arguments[i+1:])
		} else if word == "--" || slices.ContainsFunc(registered, func(command subcommand) bool { return command.name == word }) {
			break
		}
	}
	return arguments
}

// Main runs the program and returns its exit status.
func Main(arguments []string) int {
	var flags globalFlags
	parsed, err := parse(&flags, arguments)
	if err == nil {
		err = flags.check(parsed.Command())
	}
	if err != nil {
		return finish(context.Background(), usageError{withFlagAdvice(err)})
	}

	output := stdio.Guard(context.Background())
	ctx, restoreSignals := signal.NotifyContext(output, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer restoreSignals()
	context.AfterFunc(ctx, restoreSignals) // a second interrupt ends the program at once
	dir, err := datadir.Open()
	if err == nil {
		err = parsed.Run(invocation{ctx: ctx, dir: dir, flags: &flags})
	}
	return finish(output, err)
}

// withFlagAdvice adds to an unknown flag what the command has to say about those.
func withFlagAdvice(err error) error {
	failed, isParse := errors.AsType[*kong.ParseError](err)
	if !isParse || !strings.HasPrefix(err.Error(), "unknown flag") || failed.Context.Selected() == nil {
		return err
	}
	if command, advises := failed.Context.Selected().Target.Interface().(interface{ flagAdvice() string }); advises {
		return fmt.Errorf("%w\n%s", err, command.flagAdvice())
	}
	return err
}

func finish(output context.Context, err error) int {
	switch _, misused := errors.AsType[usageError](err); {
	case errors.Is(context.Cause(output), stdio.ErrClosedPipe):
		return exitClosedPipe
	case output.Err() != nil:
		err = context.Cause(output)
	case err == nil:
		return exitFinished
	case errors.Is(err, errInterrupted):
		return exitInterrupted
	case misused:
		advice := "Run `osagent --help` for the commands and flags."
		if text := err.Error(); strings.HasPrefix(text, "unexpected argument") && !strings.Contains(text, "did you mean") {
			advice += " A task goes after `osagent ask`."
		}
		stdio.Note("osagent: " + err.Error() + "\n" + advice)
		return exitUsage
	}
	stdio.Note("osagent: " + datadir.ExplainFull(err).Error())
	return exitFailed
}

// Package script is the tool that runs Python and Lua, with a deadline and a cap on output.
//
// The tool confines nothing by itself: its Runner does. The Kit of package tools has it ready
// in OSagent's sandbox, among its findable tools.
//
// Python is the one on PATH. Lua 5.1 is built in: any program that imports this package is its
// interpreter too, and the tool starts that program again with a flag of its own.
package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/program"
	"osagent/backend/internal/scripting"
)

// Runner runs one program in the sandbox, with no input, and writes its output and errors to output.
// When ctx ends it kills all that the program started, and returns ctx's error.
type Runner interface {
	Exec(ctx context.Context, argv []string, output io.Writer) (exitCode int, err error)
}

// Options tunes the tool. The zero value is usable.
type Options struct {
	// MaxOutput is how many bytes of output the model gets: the start and the end. The default is 16,000.
	MaxOutput int
	// OutputDir, if set, is where longer output is saved for the model to read.
	OutputDir string
	// Hint, if set, may add a line of advice to a failed script's result.
	Hint func(output string) string
	// LuaMemoryMB is the memory that a script in Lua may hold. The default is 512.
	LuaMemoryMB int
}

type input scripting.Input

const (
	defaultSeconds = 30
	mostSeconds    = 24 * 60 * 60
)

// New returns the tool. Its runner must be able to read the file that [Lua] returns.
func New(runner Runner, options Options) agent.Tool {
	options.MaxOutput, options.LuaMemoryMB = cmp.Or(options.MaxOutput, 16000), cmp.Or(options.LuaMemoryMB, 512)
	return agent.NewTool(agent.Definition[input]{
		Name:        scripting.ToolName,
		Description: "Run Python or Lua 5.1 code, sandboxed. Print what you want to see. No input.",
		Keywords:    "execute program snippet calculate compute evaluate maths interpreter",
		About:       agent.About{Group: "Commands", Risk: agent.Script, Summary: "Run Python or Lua code."},
		Exclusive:   true,
		Effects:     func(in input) agent.Effects { return agent.Effects{Risk: agent.Script, Needs: in.Needs} },
		Run: func(ctx context.Context, in input, live io.Writer) agent.Result {
			return in.run(ctx, runner, options, live)
		},
	})
}

// Lua returns the program that runs scripts in Lua, which is this one.
func Lua() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(self)
}

// mostBytes is what a system's command line holds, with room for quoting.
func mostBytes(system string) int {
	if system == "windows" {
		return 24_000
	}
	return 100_000
}

func (in input) command(options Options) (argv []string, err error) {
	switch all := in.Code + in.Path + strings.Join(in.Args, " "); {
	case (strings.TrimSpace(in.Code) == "") == (in.Path == ""):
		return nil, errors.New("give either code or a path")
	case in.Timeout < 0 || in.Timeout > mostSeconds:
		return nil, fmt.Errorf("timeout is in seconds, from 1 to %d", mostSeconds)
	case len(all) > mostBytes(runtime.GOOS):
		return nil, fmt.Errorf("code and args can have %d bytes; save more in a file, and give its path", mostBytes(runtime.GOOS))
	case strings.Contains(all, "\x00"):
		return nil, errors.New("the script holds a NUL character; write it as an escape")
	}
	source := []string{"-c", in.Code}
	if in.Path != "" {
		source = []string{"--", in.Path}
	}
	switch strings.ToLower(strings.TrimSpace(in.Language)) {
	case "python", "python3", "py":
		python, err := scripting.Python()
		return slices.Concat([]string{python, "-B", "-u", "-Xutf8"}, source, in.Args), err
	case "lua":
		self, err := Lua()
		return slices.Concat([]string{self, luaFlag, strconv.Itoa(options.LuaMemoryMB)}, source, in.Args), err
	}
	return nil, fmt.Errorf("the language is python or lua, not %.40q", in.Language)
}

func (in input) run(ctx context.Context, runner Runner, options Options, live io.Writer) agent.Result {
	argv, err := in.command(options)
	if err != nil {
		return agent.Fail(err.Error())
	}
	seconds := cmp.Or(in.Timeout, defaultSeconds)
	capped, full := context.WithCancelCause(ctx)
	defer full(nil)
	limited, cancel := context.WithTimeout(capped, time.Duration(seconds)*time.Second)
	defer cancel()
	captured := &program.Capture{Full: full, Live: live}
	code, err := runner.Exec(limited, argv, captured)
	output := program.Fit(captured.String(), options.MaxOutput, options.OutputDir)
	failed := func(header, summary, advice string) agent.Result {
		return agent.Result{Status: agent.Failed, Content: lines(header, output, advice), Display: agent.Display{Summary: summary, Text: output}}
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return failed("[STOPPED by the user]", "stopped", "")
	case errors.Is(context.Cause(capped), program.ErrTooMuch):
		return failed("[FAILED — "+program.ErrTooMuch.Error()+"]", program.ErrTooMuch.Error(), "It was killed. Write that much to a file.")
	case errors.Is(err, context.DeadlineExceeded):
		return failed(fmt.Sprintf("[TIMED OUT — %ds]", seconds), fmt.Sprintf("timed out after %d s", seconds), "Set a longer timeout if it needs one.")
	case err != nil:
		return agent.Fail(err.Error())
	case code == 0:
		return agent.Result{Content: lines("[OK]", cmp.Or(output, "It printed nothing.")), Display: agent.Display{Text: output}}
	}
	advice := ""
	if options.Hint != nil {
		advice = options.Hint(output)
	}
	return failed(fmt.Sprintf("[FAILED — exit code %d]", code), fmt.Sprint("exit code ", code), advice)
}

func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

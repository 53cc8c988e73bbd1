package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/agent"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[scriptCommand](extendGroup, "script", "Run Python or Lua in the sandbox, so that what it writes can be undone.")
}

type scriptCommand struct {
	List   listLanguagesCommand `cmd:"" default:"withargs" help:"Show what runs each language."`
	Python pythonCommand        `cmd:"" help:"Run Python."`
	Lua    luaCommand           `cmd:"" help:"Run Lua 5.1, which is built in."`
}

type (
	listLanguagesCommand struct{ listing }
	pythonCommand        struct{ scriptSource }
	luaCommand           struct{ scriptSource }
	scriptSource         struct {
		Code      string   `short:"c" placeholder:"CODE" help:"Run this instead of a file."`
		Timeout   int      `placeholder:"SECONDS" default:"30" help:"When to kill it."`
		Needs     []string `placeholder:"network|FOLDER" sep:"none" help:"Also let it use the network, or write in a folder. Repeat it for more."`
		Arguments []string `arg:"" optional:"" passthrough:"partial" help:"The file, unless there is -c, and then its arguments."`
	}
)

func (c listLanguagesCommand) Run(invocation) error {
	languages := engine.ScriptLanguages()
	if c.JSON {
		return stdio.JSON(languages)
	}
	var table styled.Table
	for _, language := range languages {
		table.Field(language.Name, styled.Plain.Line(cmp.Or(language.Problem, language.Program, "built in")))
	}
	show(table)
	return nil
}

func (c pythonCommand) Run(in invocation) error { return c.run(in, "python") }
func (c luaCommand) Run(in invocation) error    { return c.run(in, "lua") }

func (s scriptSource) run(in invocation, language string) (err error) {
	input := engine.ScriptInput{Language: language, Code: s.Code, Args: s.Arguments, Timeout: s.Timeout}
	if len(input.Args) > 0 && input.Args[0] == "--" {
		input.Args = input.Args[1:]
	}
	midLine := false
	call := engine.DirectCall{Tool: engine.ScriptTool, Live: func(text string) {
		stdio.Write(text)
		midLine = !strings.HasSuffix(text, "\n")
	}}
	switch {
	case s.Timeout < 1:
		return usageError{errors.New("--timeout is 1 second at least")}
	case s.Code == "" && len(input.Args) == 0:
		return usageError{fmt.Errorf(`give a file or -c, as in: osagent script %s -c "print(6 * 7)"`, language)}
	case s.Code == "":
		if input.Path, err = realFile(input.Args[0]); err != nil {
			return err
		}
		input.Args, call.Reads = input.Args[1:], []string{input.Path}
	}
	for _, need := range s.Needs {
		if need != agent.NeedsNetwork && need != agent.NeedsHost {
			need = words.Path(need)
		}
		input.Needs = append(input.Needs, need)
	}
	arguments, _ := json.Marshal(input) // text and numbers always encode
	call.Arguments = string(arguments)
	call.Ended = func() {
		if midLine && stdio.IsTerminal(os.Stdout) {
			stdio.Note("")
		}
	}
	result, err := in.call(call)
	if err != nil || result.Status == agent.Succeeded {
		return err
	}
	return errors.New(scriptFailure(result))
}

// scriptFailure has the advice that a model would get in terms of flags.
func scriptFailure(result agent.Result) string {
	switch summary := result.Display.Summary; {
	case summary == "":
		return result.Display.Text
	case strings.HasPrefix(result.Content, "[TIMED OUT"):
		return "the script " + summary + "; --timeout gives it longer"
	case strings.Contains(result.Content, "\n[Sandbox: "):
		return "the script failed: " + summary + ". It can write only in this folder, and has no network; --needs allows more"
	default:
		return "the script failed: " + summary
	}
}

func realFile(name string) (string, error) {
	path, err := filepath.Abs(name)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if info, statErr := os.Stat(path); err != nil || statErr != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("there is no file %s; code goes after -c", name)
	}
	return path, nil
}

// call makes a call in the current folder, and tells what it changed.
func (in invocation) call(call engine.DirectCall) (result agent.Result, err error) {
	call.Agrees = func(reason string) bool {
		if !stdio.CanAsk() {
			stdio.Note(reason + " There is no terminal to ask on; --policy all allows it.")
			return false
		}
		return stdio.Agrees(in.ctx, reason+" Go on?")
	}
	err = in.withEngine(false, func(e *engine.Engine) error {
		chat, err := in.chatHere(e, false)
		if err == nil {
			chat, err = e.CreateChat(protocol.NewChat{Workspace: chat.Workspace, Agent: chat.Agent, Origin: protocol.TypedOrigin})
		}
		if err != nil {
			return err
		} else if chat.Workspace == "" {
			stdio.Note("This folder is too broad to work in, so it runs in a scratch folder: " + e.Folder(chat))
		}
		var entries []protocol.Entry
		result, entries, err = e.Call(in.ctx, chat.ID, call)
		for _, entry := range entries {
			switch record := entry.Body.Value.(type) {
			case protocol.Notice:
				stdio.Note(record.Text)
			case protocol.Receipt:
				if record.Failed = nil; record.Changes.Total+len(record.Changes.NotCovered) > 0 {
					stdio.Aside(here().Receipt(record, entry.Run, words.Commands{Undo: "osagent undo --run " + entry.Run})...)
				}
			}
		}
		return err
	})
	return result, interruptedOr(in, err)
}

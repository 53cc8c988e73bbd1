package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/agent"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[toolsCommand](extendGroup, "tools", "List the tools, and add, try and remove your own.")
}

type toolsCommand struct {
	List    listToolsCommand   `cmd:"" default:"withargs" help:"List them, with their risk, policy and availability."`
	New     newToolCommand     `cmd:"" help:"Write a small working tool, for you to change."`
	Install installToolCommand `cmd:"" help:"Copy in an .mjs file, or a folder with a manifest.json."`
	Run     runToolCommand     `cmd:"" help:"Call one of your tools in this folder, without a model."`
	Trust   trustToolCommand   `cmd:"" help:"Let one of your tools run without asking."`
	Remove  removeToolCommand  `cmd:"" help:"Remove one of your tools."`
}

type (
	listToolsCommand struct {
		Mine bool `help:"Only your own, with their files."`
		listing
	}
	newToolCommand struct {
		Name   string `arg:"" help:"The name by which the model calls it."`
		Python bool   `help:"In Python, with a manifest, instead of JavaScript."`
	}
	installToolCommand struct {
		Source string `arg:"" type:"path" help:"The file or folder."`
	}
	runToolCommand   struct{ typedCall }
	trustToolCommand struct {
		Name string `arg:"" help:"One of your tools."`
		Off  bool   `help:"Make it ask again."`
	}
	removeToolCommand struct {
		Name string `arg:"" help:"Its name, or its file's."`
	}
)

// typedCall is a call as it is given on the command line.
type typedCall struct {
	Tool      string `arg:"" help:"The tool's name."`
	Arguments string `arg:"" optional:"" default:"{}" help:"Its arguments, as a JSON object."`
}

func (c typedCall) check() error {
	if !json.Valid([]byte(c.Arguments)) || !strings.HasPrefix(strings.TrimSpace(c.Arguments), "{") {
		return usageError{errors.New(`the arguments must be a JSON object, such as '{"text": "two words"}'`)}
	}
	return nil
}

func (c listToolsCommand) Run(in invocation) error {
	if c.Mine {
		return list(in, c.listing, func(e *engine.Engine) ([]protocol.UserTool, error) { return e.UserTools().List(in.ctx) },
			func(tools []protocol.UserTool) []styled.Line { return fitted(words.UserTools(tools)) })
	}
	return list(in, c.listing, (*engine.Engine).Tools, func(tools []protocol.ToolInfo) []styled.Line { return fitted(words.Tools(tools)) })
}

func addTool(in invocation, request protocol.NewUserTool, word func(protocol.UserTool) string) error {
	return list(in, listing{}, func(e *engine.Engine) (protocol.UserTool, error) { return e.UserTools().Add(in.ctx, request) },
		func(tool protocol.UserTool) []styled.Line { return styled.Plain.Lines(word(tool)) })
}

func (c newToolCommand) Run(in invocation) error {
	return addTool(in, protocol.NewUserTool{Name: c.Name, Python: c.Python}, func(tool protocol.UserTool) string {
		return "Made " + words.Tilde(tool.Path) + ", for you to change.\nTo try it: osagent tools run " + tool.Name + ` '{"text": "two words"}'`
	})
}

func (c installToolCommand) Run(in invocation) error {
	return addTool(in, protocol.NewUserTool{Source: c.Source}, func(tool protocol.UserTool) string {
		return "Installed " + tool.Name + ". It has no sandbox, so it asks before it runs; `osagent tools trust " + tool.Name + "` ends that."
	})
}

func (c runToolCommand) Run(in invocation) error {
	if err := c.check(); err != nil {
		return err
	}
	result, err := in.call(engine.DirectCall{Tool: c.Tool, Arguments: c.Arguments, Live: stdio.Prompt})
	if err != nil {
		return err
	} else if result.Status != agent.Succeeded {
		return errors.New(cmp.Or(result.Display.Text, result.Content))
	}
	stdio.Say(result.Content)
	return nil
}

func (c trustToolCommand) Run(in invocation) error {
	done := "It now runs without asking, unless the policy is stricter than auto."
	if c.Off {
		done = "It now asks before it runs."
	}
	return in.act(done, func(e *engine.Engine) error {
		_, err := e.UserTools().Trust(in.ctx, c.Name, !c.Off)
		return err
	})
}

func (c removeToolCommand) Run(in invocation) error {
	return list(in, listing{}, func(e *engine.Engine) (protocol.UserTool, error) { return e.UserTools().Remove(in.ctx, c.Name) },
		func(tool protocol.UserTool) []styled.Line {
			return styled.Plain.Lines("Removed. To bring it back: osagent tools install " + words.Tilde(tool.Path))
		})
}

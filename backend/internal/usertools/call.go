package usertools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/program"
	"osagent/backend/internal/toolbox"
)

func (f Folder) forAgent(t tool, use toolbox.Use) (agent.Tool, error) {
	file, room := filepath.Base(t.path), cmp.Or(use.MaxOutput, 16000)
	return agent.NewToolWithSchema(agent.Definition[json.RawMessage]{
		Name: t.Name, Description: t.Description, Keywords: stem(file), Exclusive: true,
		Effects: func(json.RawMessage) agent.Effects {
			return agent.Effects{Risk: agent.Unconfined, Action: "run your tool " + file, Trusted: slices.Contains(f.Trusted, t.Name)}
		},
		Run: func(ctx context.Context, arguments json.RawMessage, live io.Writer) agent.Result {
			seconds := f.seconds(t)
			printed, err := t.call(ctx, f.Scratch, program.Program{Workspace: use.Folder, Limit: time.Duration(seconds) * time.Second, Live: live}, arguments)
			if err == nil {
				return resultOf(printed, program.Fit(printed, room, use.OutputDir))
			}
			reason, summary := program.Fit(err.Error(), room, ""), ""
			if ctx.Err() != nil {
				reason, summary = "the user stopped it", "stopped"
			} else if errors.Is(err, program.ErrTimedOut) {
				reason, summary = fmt.Sprintf("it was killed at its time limit of %d s, which timeoutSeconds sets", seconds), err.Error()
			}
			result := agent.Fail(reason)
			result.Display.Summary = summary
			return result
		},
	}, t.Parameters)
}

func (t tool) call(ctx context.Context, scratch string, run program.Program, arguments json.RawMessage) (string, error) {
	if t.Entry != "" {
		reply, err := askNode(ctx, scratch, run, nodeRequest{Entry: t.Entry, Workspace: run.Workspace, Arguments: arguments})
		return reply.Result, err
	}
	line, err := json.Marshal(arguments) // on one line
	if err != nil {
		return "", err
	}
	line = append(line, '\n')
	run.Argv, run.Folder, run.Input = t.Command, run.Workspace, line
	ended, err := run.Run(ctx)
	if _, failed := failureIn(ended.Output); err == nil && ended.Code != 0 && !failed {
		err = errors.New(ended.Complaint())
	}
	return ended.Output, err
}

func resultOf(printed, fitted string) agent.Result {
	result := agent.Result{Content: cmp.Or(fitted, `{"ok":true}`), Display: agent.Display{Text: fitted}}
	if reason, failed := failureIn(printed); failed {
		result.Status, result.Display.Text = agent.Failed, cmp.Or(program.Fit(reason, len(fitted), ""), fitted)
	}
	return result
}

// failureIn knows the two shapes in which a result tells of a failure.
func failureIn(printed string) (reason string, failed bool) {
	var envelope struct {
		OK    *bool
		Error string
	}
	printed = program.Clean(printed)
	_ = json.Unmarshal([]byte(printed), &envelope) // a result need not be JSON
	return envelope.Error, envelope.OK != nil && !*envelope.OK || strings.HasPrefix(printed, "[FAILED") || strings.HasPrefix(printed, "[TIMED OUT")
}

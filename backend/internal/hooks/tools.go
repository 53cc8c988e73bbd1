package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/program"
)

// answer is what a blocking hook may print.
type answer struct {
	Allow             *bool           `json:"allow"`
	BlockedReason     string          `json:"blockedReason"`
	ModifiedArguments json.RawMessage `json:"modifiedArguments"`
	ModifiedResult    *string         `json:"modifiedResult"`
}

func (a answer) refusal() string {
	if a.Allow != nil && !*a.Allow || a.Allow == nil && a.BlockedReason != "" {
		return fmt.Sprintf("%.1000s", cmp.Or(a.BlockedReason, "it gave no reason"))
	}
	return ""
}

// parseAnswer is strict, since an answer that is not understood may have been a refusal.
func parseAnswer(event, printed string) (a answer, err error) {
	if printed = strings.TrimSpace(program.Clean(printed)); printed == "" {
		return a, nil
	}
	decoder := json.NewDecoder(strings.NewReader(printed))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&a)
	if string(a.ModifiedArguments) == "null" {
		a.ModifiedArguments = nil
	}
	change, misplaced := "modifiedResult", a.ModifiedArguments != nil
	if event == PreTool {
		change, misplaced = "modifiedArguments", a.ModifiedResult != nil || a.ModifiedArguments != nil && a.ModifiedArguments[0] != '{'
	}
	if _, more := decoder.Token(); err != nil || misplaced || printed[0] != '{' || !errors.Is(more, io.EOF) {
		// It is not quoted, as it may hold what the hook was to keep from the model.
		return answer{}, fmt.Errorf("it must print nothing, or one JSON object with allow, blockedReason or %s", change)
	}
	return a, nil
}

// refusingCode is the exit code with which a hook says no, rather than fails.
const refusingCode = 2

// consult returns a blocking hook's answer, or else why it gave none.
func (s *Session) consult(ctx context.Context, h Hook, in input) (a answer, err error) {
	if h.Problem != "" {
		return a, fmt.Errorf("its entry in config.json is broken: %s", h.Problem)
	}
	ended, err := h.run(ctx, s.Dir, in)
	if in.Event == PostTool && ended.Code != 0 { // a filter that fails may have printed the result
		ended.Output = ""
	}
	switch {
	case err != nil:
	case ended.Code == refusingCode:
		a.Allow, a.BlockedReason = new(false), ended.LastWords()
	case ended.Code != 0:
		err = errors.New(ended.Complaint())
	default:
		a, err = parseAnswer(in.Event, ended.Output)
	}
	h.record(s.Dir, err)
	return a, err
}

func (s *Session) about(event string, call agent.Call) input {
	// Decoded and written anew, so that no escape or repeated key shows a hook other text than the tool gets.
	var arguments map[string]any
	decoder := json.NewDecoder(strings.NewReader(string(call.Arguments)))
	if decoder.UseNumber(); decoder.Decode(&arguments) == nil {
		call.Arguments, _ = encode(arguments) // what was decoded encodes
	}
	return input{Event: event, Chat: s.Chat, Workspace: s.Workspace, ToolName: call.Name, ToolCallID: call.ID, Arguments: call.Arguments}
}

// before takes a call through the preToolUse hooks, in order, until one stops it.
func (s *Session) before(ctx context.Context, hooks []Hook, call agent.Call) (verdict agent.Verdict) {
	for _, h := range hooks {
		if !h.sees(PreTool, call.Name) {
			// A result that is sure to be withheld is better not brought about.
			if h.sees(PostTool, call.Name) && h.Blocks && h.Problem != "" {
				return agent.Verdict{Block: "the user's postToolUse hook is broken in config.json: " + h.Problem}
			}
			continue
		}
		if !h.Blocks {
			s.Observers.start(s.Dir, h, s.about(PreTool, call))
			continue
		}
		switch a, err := s.consult(ctx, h, s.about(PreTool, call)); {
		case ctx.Err() != nil:
			return agent.Verdict{Block: "the user stopped the task"}
		case err != nil:
			return agent.Verdict{Block: "the user's preToolUse hook failed: " + err.Error()}
		case a.refusal() != "":
			return agent.Verdict{Block: "the user's hook blocked it: " + a.refusal()}
		case a.ModifiedArguments != nil:
			call.Arguments, verdict.Arguments = a.ModifiedArguments, a.ModifiedArguments
		}
	}
	return verdict
}

// after changes only what the model reads. The screen goes on showing what happened.
func (s *Session) after(stopped context.Context, hooks []Hook, call agent.Call, result agent.Result, took time.Duration) agent.Result {
	// The result of a call that was stopped gets a moment to pass too.
	ctx, cancel := context.WithCancel(context.WithoutCancel(stopped))
	defer cancel()
	defer context.AfterFunc(stopped, func() { time.AfterFunc(time.Second, cancel) })()
	summary := result.Display.Summary
	for _, h := range hooks {
		if !h.sees(PostTool, call.Name) {
			continue
		}
		in := s.about(PostTool, call)
		if in.Result, in.Status, in.DurationSeconds = new(result.Content), string(result.Status), new(took.Seconds()); result.Status == agent.Failed {
			in.Error = cmp.Or(summary, fmt.Sprintf("%.1000s", result.Display.Text))
		}
		if !h.Blocks {
			s.Observers.start(s.Dir, h, in)
			continue
		}
		switch a, err := s.consult(ctx, h, in); {
		case err != nil: // its errors may quote the result, so they are for the screen alone
			withheld := agent.Fail("the tool ran, but its result is withheld, because the user's postToolUse hook failed")
			withheld.Display.Text += ": " + err.Error()
			return withheld
		case a.refusal() != "":
			return agent.Fail("the tool ran, but the user's hook withheld its result: " + a.refusal())
		case a.ModifiedResult != nil && *a.ModifiedResult != result.Content:
			result.Content = program.Fit(*a.ModifiedResult, len(result.Content)+mostAdded, "")
			result.Display.Summary = strings.TrimPrefix(summary+", changed by a hook", ", ")
		}
	}
	return result
}

// mostAdded is the bytes by which a hook can lengthen a result.
const mostAdded = 16000

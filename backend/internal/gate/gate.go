// Package gate is the one place that decides whether a tool call may run. It
// writes the audit record of every decision and outcome.
package gate

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
)

// Gate judges the calls of one run.
type Gate struct {
	Policy  config.Policy
	Sandbox sandbox.Policy
	// Answered returns the user's answer to exactly this question, if there is one.
	Answered func(protocol.Question) (protocol.Answer, bool)
	// Audit saves a record. If it fails before a call, the call does not run.
	Audit func(...protocol.Record) error
}

// NeedsAnswer is the error that pauses a run on a question.
type NeedsAnswer struct {
	Question protocol.Question
}

func (n NeedsAnswer) Error() string { return n.Question.Reason }

// Unwrap returns agent.ErrPaused.
func (NeedsAnswer) Unwrap() error { return agent.ErrPaused }

// Pass implements agent.Gate.
func (g Gate) Pass(ctx context.Context, call agent.Call, effects agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
	intent := protocol.Intent{
		Call: protocol.ToolCall{ID: call.ID, Name: call.Name, Arguments: string(call.Arguments)},
		Risk: cmp.Or(string(effects.Risk), "undeclared"), Reads: effects.Reads, Writes: effects.Writes, Hosts: effects.Hosts,
		DecidedBy: "policy:" + string(g.Policy),
	}
	var support sandbox.Support
	if effects.Risk == agent.Script {
		support = sandbox.Probe(g.Sandbox.Off)
		intent.Sandbox, intent.Network = string(support.Kind), g.Sandbox.Network || support.Kind == sandbox.None
	}
	verdict, reason := decide(g.Policy, effects, support)
	if verdict != deny {
		if err := g.checkPaths(effects); err != nil {
			verdict, reason, intent.DecidedBy = deny, err.Error(), "sandbox"
		}
	}
	if verdict == ask {
		question := protocol.Question{ID: "approve-" + call.ID, Kind: protocol.Approval, Reason: reason, Call: intent.Call}
		answer, answered := g.Answered(question)
		if !answered {
			return agent.Result{}, NeedsAnswer{question}
		}
		intent.DecidedBy, verdict, reason = "user", deny, cmp.Or(answer.Reason, "the user said no")
		if answer.Approved {
			verdict = allow
		}
	}
	intent.Allowed = verdict == allow
	if err := g.Audit(intent); err != nil || !intent.Allowed {
		return agent.Block(reason), err
	}
	start := time.Now()
	result := run(ctx)
	outcome := protocol.Outcome{CallID: call.ID, Succeeded: result.Status == agent.Succeeded, DurationMs: time.Since(start).Milliseconds()}
	return result, g.Audit(outcome)
}

// checkPaths refuses what the sandbox would, so that the audit record shows it
// and nobody is asked about a call that cannot work.
func (g Gate) checkPaths(effects agent.Effects) error {
	if len(effects.Reads)+len(effects.Writes) == 0 {
		return nil
	}
	view, err := g.Sandbox.View()
	for _, path := range effects.Reads {
		if err == nil {
			_, err = view.Resolve(path)
		}
	}
	for _, path := range effects.Writes {
		if err == nil {
			_, err = view.CheckWrite(path)
		}
	}
	return err
}

// GoOn implements agent.Config.OnToolLimit by asking the user.
func (g Gate) GoOn(_ context.Context, reached agent.ToolLimitReached) (bool, error) {
	question := protocol.Question{
		ID: fmt.Sprint("limit-", reached.Limit), Kind: protocol.ToolLimit,
		Reason: fmt.Sprintf("This task has reached its limit of %d tool calls.", reached.Limit),
	}
	answer, answered := g.Answered(question)
	if !answered {
		return false, NeedsAnswer{question}
	}
	return answer.Approved, nil
}

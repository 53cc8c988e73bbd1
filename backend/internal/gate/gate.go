// Package gate is the one place that decides whether a tool call may run. It takes
// the checkpoints around a call, and writes the audit record of every decision and outcome.
package gate

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/grants"
	"osagent/backend/internal/netguard"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shellrules"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
)

// Gate judges the calls of one run.
type Gate struct {
	Chat, Run string
	Policy    config.Policy
	// Sandbox is the chat's before any grant. The gate keeps Rights in step with both.
	Sandbox sandbox.Policy
	Rights  *Rights
	Grants  grants.Book
	History *undo.History
	// Place says where the shell is, and UserFolders names Downloads and the like.
	Place       func() shellrules.Place
	UserFolders []string
	// SearchHost is the search provider's. By choosing it, the user has let web_search reach it.
	SearchHost string
	// Given reports whether a web address came, as it is, from the user or a search. Network looks up where one leads.
	Given   func(*url.URL) bool
	Network netguard.Network
	// Answered returns the user's answer to exactly this question, if there is one.
	Answered func(protocol.Question) (protocol.Answer, bool)
	// Audit saves a record. If it fails before a call, the call does not run.
	Audit func(...protocol.Record) error
	// Waiting names a wait for the screen.
	Waiting func(string)
	// AfterCommand is given a way to keep the folders covered for jobs that a command has left running.
	AfterCommand func(command string, watch func() (*undo.Watch, error)) error
}

// ApprovalPrefix starts the id of a question on what a call asks for, and not on what it might destroy.
const ApprovalPrefix = "approve-"

// NeedsAnswer is the error that pauses a run on a question.
type NeedsAnswer struct {
	Question protocol.Question
}

func (n NeedsAnswer) Error() string { return n.Question.Reason }

// Unwrap returns agent.ErrPaused.
func (NeedsAnswer) Unwrap() error { return agent.ErrPaused }

// Refresh reads the grants anew, so that one revoked in another process ends at the next call.
func (g *Gate) Refresh() (grants.Set, sandbox.Policy, error) {
	held, err := g.Grants.For(g.Chat)
	lasting := held.Apply(g.Sandbox)
	g.Rights.set(lasting)
	return held, lasting, err
}

// passage is one call on its way through the gate.
type passage struct {
	*Gate
	effects agent.Effects
	intent  protocol.Intent
	held    grants.Set
	lasting sandbox.Policy
	place   shellrules.Place
	reach   shellrules.Reach
	// needs is what the call lacks under the chat's sandbox and policy.
	needs []need
	loan  loan
	// pages are the web addresses that the call opens.
	pages []*url.URL
	// create lists folders that were asked for and do not exist yet.
	create []string
}

// need is a permission, with why it is asked for.
type need struct {
	protocol.Permission
	reason string
}

// denial is an error that blocks a call, and lets the run go on.
type denial struct{ by, reason string }

func (d denial) Error() string { return d.reason }

// Pass implements agent.Gate.
func (g *Gate) Pass(ctx context.Context, call agent.Call, effects agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
	const mostPaths = 1000
	p := &passage{Gate: g, effects: effects, intent: protocol.Intent{
		Call: protocol.ToolCall{ID: call.ID, Name: call.Name, Arguments: string(call.Arguments)},
		Risk: cmp.Or(string(effects.Risk), "undeclared"), Hosts: effects.Hosts, DecidedBy: "policy:" + string(g.Policy),
		Reads: effects.Reads[:min(len(effects.Reads), mostPaths)], Writes: effects.Writes[:min(len(effects.Writes), mostPaths)],
	}}
	var step *checkpoint
	err := p.admit()
	if err == nil {
		ctx, err = p.admitPages(ctx)
	}
	if err == nil {
		step, err = p.checkpoint(ctx)
	}
	if denied, isDenial := err.(denial); isDenial { //nolint:errorlint // it is never wrapped
		p.intent.DecidedBy = denied.by
		return agent.Block(denied.reason), g.Audit(p.intent)
	} else if err != nil {
		return agent.Result{}, err
	}
	p.intent.Allowed = true
	if err := g.Audit(p.intent); err != nil {
		step.cancel()
		return agent.Result{}, err
	}
	start := time.Now()
	takeBack := g.Rights.lend(&p.loan)
	result := run(ctx)
	takeBack()
	outcome := protocol.Outcome{CallID: call.ID, Succeeded: result.Status == agent.Succeeded, DurationMs: time.Since(start).Milliseconds()}
	if !outcome.Succeeded {
		outcome.Summary = cmp.Or(result.Display.Summary, fmt.Sprintf("%.200s", result.Display.Text))
	}
	if err := step.end(&result); err != nil {
		outcome.Problem = err.Error()
	}
	return result, g.Audit(outcome)
}

// admit settles all that can be known without looking at the files.
func (p *passage) admit() (err error) {
	if reason := refusal(p.Policy, p.effects); reason != "" {
		return denial{p.intent.DecidedBy, reason}
	}
	if p.held, p.lasting, err = p.Refresh(); err != nil {
		return err
	}
	if err := p.assess(); err != nil {
		return denial{"sandbox", err.Error()}
	}
	return p.obtain(ApprovalPrefix, p.needs)
}

// obtain gets leave for some needs: from the policy, from grants, or else from the user.
func (p *passage) obtain(prefix string, needs []need) error {
	var missing []protocol.Permission
	var reasons []string
	for _, need := range needs {
		p.intent.Permissions = append(p.intent.Permissions, need.Permission)
		grant, granted := p.held.Covering(need.Permission)
		switch {
		case granted:
			p.intent.DecidedBy = "grant"
			if err := p.adopt(grant, need.Permission); err != nil {
				return err
			}
		case p.Policy != config.PolicyAll:
			missing = append(missing, need.Permission)
			if !slices.Contains(reasons, need.reason) {
				reasons = append(reasons, need.reason)
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	question := protocol.Question{
		ID: prefix + p.intent.Call.ID, Kind: protocol.Approval, Reason: strings.Join(reasons, " "), Call: p.intent.Call, Choices: p.Grants.Choices(missing),
	}
	if p.effects.Preview != nil {
		preview := p.effects.Preview()
		question.Diff, question.Preview = preview.Diff, preview.Text
	}
	answer, answered := p.Answered(question)
	switch {
	case !answered:
		return NeedsAnswer{question}
	case !answer.Approved && answer.Reason != "":
		return denial{"user", "the user did not allow it: " + answer.Reason}
	case !answer.Approved:
		return denial{"user", "the user said no"}
	}
	p.intent.DecidedBy = "user"
	return nil
}

// adopt adds to the chat a folder that is allowed for all chats.
func (p *passage) adopt(grant protocol.Grant, needed protocol.Permission) (err error) {
	if grant.Chat != "" || needed.Kind != protocol.WriteFolder && needed.Kind != protocol.ReadFolder {
		return nil
	}
	if err = p.Grants.Add(p.Chat, grant.ID, needed); err == nil {
		p.held, p.lasting, err = p.Refresh()
	}
	other := func(path string) bool { return path == needed.Subject }
	p.loan.writable, p.loan.readable = slices.DeleteFunc(p.loan.writable, other), slices.DeleteFunc(p.loan.readable, other)
	return err
}

// GoOn implements agent.Config.OnToolLimit by asking the user.
func (g *Gate) GoOn(_ context.Context, reached agent.ToolLimitReached) (bool, error) {
	question := protocol.Question{
		ID: fmt.Sprint("limit-", reached.Limit), Kind: protocol.Limit,
		Reason: fmt.Sprintf("This task has reached its limit of %d tool calls.", reached.Limit),
	}
	answer, answered := g.Answered(question)
	if !answered {
		return false, NeedsAnswer{question}
	}
	return answer.Approved, nil
}

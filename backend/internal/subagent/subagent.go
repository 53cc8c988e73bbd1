// Package subagent lets the model hand a task to another agent, with a fresh context. That works
// inside the call: on the same run's record, gate and undo, and only for as long as the call lasts.
package subagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/picture"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// The tools' names.
const (
	runTool  = "run_subagent"
	ReadTool = "read_subagent"
)

// Withheld lists the tools that speak to the user, outlast the task, or would start another sub-agent.
var Withheld = []string{runTool, ReadTool, "clarify", "todo", "complete", "memory", "skill_draft", "share_artifact"}

const (
	longestTask = 64 << 10
	brief       = "Another agent gave you this task, and sees only your last answer. Put all that it needs there."
)

// Request is the arguments of run_subagent.
type Request struct {
	Task  string   `json:"task" jsonschema:"all that it must know; it sees none of this chat"`
	Agent string   `json:"agent,omitempty"`
	Tools []string `json:"tools,omitempty" jsonschema:"the only ones it may use"`
}

// Prepared is a sub-agent that is ready to start. Its Config has no Recorder or OnEvent.
type Prepared struct {
	Config agent.Config
	Model  string
	// Message has what it is told of its surroundings.
	Message protocol.UserMessage
}

// Parent is the run that starts sub-agents.
type Parent struct {
	// Log returns the chat so far, and Append adds to it.
	Log    func() transcript.Log
	Append func(...protocol.Record) error
	Album  picture.Album
	// Agents returns those that can be named.
	Agents func() []protocol.Agent
	// NewHosts returns where an agent's model is, if the chat's own is not there.
	NewHosts  func(agent string) []string
	Prepare   func(context.Context, Request) (Prepared, error)
	MaxOutput int
}

// passage goes with a call through the gate, and brings back what a result cannot.
type passage struct {
	callID string
	paused error
}

type passageKey struct{}

// CallID returns that of the call which Parent.Prepare is called for.
func CallID(ctx context.Context) string { return ctx.Value(passageKey{}).(*passage).callID }

// Gate makes a sub-agent's question pause the whole run. After the answer the call is made again, and goes on from the record.
func Gate(next agent.Gate) agent.Gate {
	return func(ctx context.Context, call agent.Call, effects agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
		if call.Name != runTool {
			return next(ctx, call, effects, run)
		}
		through := &passage{callID: call.ID}
		result, err := next(context.WithValue(ctx, passageKey{}, through), call, effects, run)
		return result, cmp.Or(err, through.paused)
	}
}

// Tools returns both. They need Gate.
func (p Parent) Tools() []agent.Tool {
	run := agent.NewTool(agent.Definition[Request]{
		Name: runTool, Description: "Have a sub-agent with a fresh context do one task, and get its answer." + p.offer(),
		Keywords: "delegate helper assistant worker subagent subtask hand over",
		About:    agent.About{Group: "Planning", Risk: agent.ReadOnly, Summary: "Hand a task to a sub-agent, whose own calls are judged like any other."},
		// Calls that run together share what the gate has lent each.
		Exclusive: true,
		Effects: func(in Request) agent.Effects {
			return agent.Effects{Risk: agent.ReadOnly, Hosts: p.NewHosts(in.Agent)}
		},
		Run: p.run,
	})
	return []agent.Tool{run, p.readTool()}
}

func (p Parent) offer() string {
	const most = 12
	var lines []string
	for _, named := range p.Agents() {
		if named.Problem == "" && len(lines) < most {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s: %.80s", named.Name, named.Profile.Description), ": "))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return " agent can be " + strings.Join(lines, "; ")
}

func (p Parent) run(ctx context.Context, in Request, live io.Writer) agent.Result {
	if strings.TrimSpace(in.Task) == "" || len(in.Task) > longestTask {
		return agent.Fail(fmt.Sprintf("give the task, in up to %d KB", longestTask>>10))
	}
	through := ctx.Value(passageKey{}).(*passage)
	prepared, err := p.Prepare(ctx, in)
	if err != nil {
		return agent.Fail(err.Error())
	}
	own := record{Parent: p, callID: through.callID}
	if err = own.begin(in, prepared); err == nil {
		err = own.advance(ctx, prepared.Config, live)
	}
	if errors.Is(err, agent.ErrPaused) {
		through.paused = err
		return agent.Fail("it was waiting for your answer")
	}
	return own.report(ctx, err)
}

func (r record) advance(ctx context.Context, setup agent.Config, live io.Writer) error {
	history, err := r.steps(r.Log().LastRun()).History(r.Album)
	if err != nil {
		return err
	}
	gauge := &transcript.Gauge{Client: setup.Client, Window: setup.ContextWindow}
	setup.System += "\n" + brief
	setup.Client, setup.Recorder = gauge, transcript.Recorder{Append: r.append, Album: r.Album, Gauge: gauge}
	next := setup.Gate
	setup.Gate = func(ctx context.Context, call agent.Call, effects agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
		call.ID = r.prefix() + call.ID
		return next(ctx, call, effects, run)
	}
	setup.OnEvent = func(event agent.Event) {
		switch event := event.(type) {
		case agent.TextDelta:
			_, _ = io.WriteString(live, event.Delta)
		case agent.ToolOutputDelta:
			_, _ = io.WriteString(live, event.Delta)
		}
	}
	_, err = agent.New(setup).Resume(ctx, history)
	return err
}

// report gives the parent the answer, and how the calls really went.
func (r record) report(ctx context.Context, err error) agent.Result {
	run := r.Log().LastRun()
	steps, number := r.steps(run), r.number(run)
	results := transcript.Records[protocol.ToolResult](steps)
	tally := fmt.Sprintf("%d calls", len(results))
	if len(results) == 1 {
		tally = "1 call"
	}
	if failed := len(slices.DeleteFunc(slices.Clone(results), func(result protocol.ToolResult) bool { return result.Status == protocol.CallSucceeded })); failed > 0 {
		tally += fmt.Sprintf(", %d failed", failed)
	}
	if ctx.Err() != nil {
		err = errors.New("the user stopped the task")
	}
	if err != nil {
		return agent.Fail(fmt.Sprintf("sub-agent %d ended early, after %s: %v", number, tally, err))
	}
	answer := answerOf(steps)
	result := agent.Result{Display: agent.Display{Summary: tally, Text: answer}}
	result.Content = fmt.Sprintf("[Sub-agent %d made %s, and answered:]\n%s", number, tally, r.page(answer, 0, number))
	for _, step := range results {
		for _, source := range step.Sources {
			result.Display.Sources = append(result.Display.Sources, agent.Source(source))
		}
	}
	return result
}

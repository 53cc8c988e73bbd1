// Package agent is the loop between a model and its tools. It knows no disk,
// database or user interface: all of those are passed in through Config.
//
// Every call takes one path: repair, validate, pre-tool hooks, gate, tool, post-tool hooks.
package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"osagent/backend/model"
)

// Config describes an agent. Only Client is required.
type Config struct {
	Client model.Client
	System string
	Tools  []Tool
	// Findable tools cost no tokens until the model looks for them. If there are
	// any, find_tools and use_tool are offered too.
	Findable []Tool
	// Discover returns more findable tools, which take time to list. A turn calls it at most once: when the
	// model looks for a tool, or names one that is not known. A tool whose name is taken is left out.
	Discover func(context.Context) []Tool
	Hooks    Hooks
	// Gate decides whether each call may run. Without one, all do.
	Gate Gate
	// Recorder is given each step as soon as it is complete.
	Recorder Recorder
	// OnEvent receives the streaming events, one at a time.
	OnEvent func(Event)
	// OnToolLimit says whether to allow MaxToolCalls more calls. If it says no,
	// or is nil, the model gets one last turn without tools. It may return ErrPaused.
	OnToolLimit func(context.Context, ToolLimitReached) (bool, error)
	// Interjections returns what the user has said since it was last asked, which is before each
	// model call, once every call has its result. The Recorder is not told. See Interjection.
	Interjections func() ([]model.Message, error)
	// MaxToolCalls limits the calls in one turn. The default is 100.
	MaxToolCalls int
	// MaxParallelCalls limits the calls running at once. The default is 8.
	MaxParallelCalls int
	// NoRepair takes the model's replies as they come, to measure what repair is worth.
	NoRepair bool
	// ToolsInPrompt describes the tools in the system message and reads calls from the
	// text, for a model whose chat template has no tools. NoRepair turns it off.
	ToolsInPrompt bool
	// Example is a short exchange that uses the tools, shown before the history with ToolsInPrompt.
	// A small model follows that far better than a description.
	Example []model.Message
	// NoVision replaces the history's images with a note. A model that refuses images is taken to have none too.
	NoVision bool
	// ContextWindow is the model's window in tokens. The default is 65,536.
	ContextWindow int
	// WarningPercent is how full the window is at a ContextWarning. The default is 75.
	WarningPercent int
}

// Recorder saves a turn step by step. An error from it ends the turn, so that
// nothing happens off the record. Its methods are called one at a time.
type Recorder interface {
	// Reply records an assistant message. A partial one was stopped or cut short.
	Reply(message model.Message, usage model.Usage, partial bool) error
	// Result records a call's result. Parallel calls finish in any order.
	Result(call model.ToolCall, result Result) error
	// Compaction records the history that replaces everything so far.
	Compaction(history []model.Message) error
}

// Outcome is what a turn produced.
type Outcome struct {
	Answer string
	// History can be passed to the next Run, even if this one returned an error.
	History []model.Message
}

var (
	// ErrPaused is for a Gate or OnToolLimit to return. It ends Run with the remaining
	// calls unanswered. Nothing waits meanwhile: Resume goes on from the history.
	ErrPaused = errors.New("waiting for an answer")
	// ErrEmptyReply means the model sent neither text nor a tool call.
	ErrEmptyReply = errors.New("the model gave no answer")
	// ErrTruncated means the model's token limit or content filter ended its reply.
	ErrTruncated = errors.New("the model's reply was ended by its length limit or content filter")
)

// Agent is one session with a model. Its turns must not overlap.
type Agent struct {
	config  Config
	specs   []model.ToolSpec
	meter   meter
	started bool
	// findable returns Config.Findable, and what Config.Discover has for this turn.
	findable func() []Tool
	// output serialises events and records, which parallel calls also produce.
	output sync.Mutex
}

// New returns an agent. It makes no request.
func New(config Config) *Agent {
	config.MaxToolCalls = cmp.Or(max(config.MaxToolCalls, 0), 100)
	config.MaxParallelCalls = cmp.Or(max(config.MaxParallelCalls, 0), 8)
	config.WarningPercent = cmp.Or(max(config.WarningPercent, 0), 75)
	if config.NoRepair {
		config.Tools, config.Findable = asWritten(config.Tools), asWritten(config.Findable)
	}
	agent := &Agent{config: config, findable: func() []Tool { return config.Findable }}
	if len(config.Findable) > 0 || config.Discover != nil {
		agent.config.Tools = append(slices.Clip(config.Tools), findTools(func() []Tool { return agent.findable() }), useTool())
	}
	for _, tool := range agent.config.Tools {
		agent.specs = append(agent.specs, tool.Spec())
	}
	agent.meter = newMeter(cmp.Or(max(config.ContextWindow, 0), 65536), config.System, agent.specs)
	if config.ToolsInPrompt {
		agent.meter.fixed += messageTokens(config.Example...)
	}
	return agent
}

// Run takes one turn: it adds prompt to history and works until the model answers.
func (a *Agent) Run(ctx context.Context, prompt string, history []model.Message) (Outcome, error) {
	return a.Resume(ctx, append(slices.Clip(history), model.Message{Role: model.User, Content: prompt}))
}

// Resume works on the turn that history ends in, starting with any calls that
// have no result yet. Those pass through the pre-tool hooks and the gate again.
func (a *Agent) Resume(ctx context.Context, history []model.Message) (Outcome, error) {
	if !a.started {
		a.started = true
		a.observe(ctx, SessionStart{})
	}
	a.findable = sync.OnceValue(func() []Tool { return a.discover(ctx) })
	t := &turn{Agent: a, history: mend(history), callLimit: a.config.MaxToolCalls}
	t.repetition = a.repetitionIn(t.history)
	number, start := countTurns(t.history), time.Now()
	a.meter.forgetCount()
	a.observe(ctx, TurnStart{Turn: number})
	answer, err := t.loop(ctx)
	a.observe(ctx, TurnEnd{Turn: number, Latency: time.Since(start), Err: err})
	a.emit(Done{})
	return Outcome{Answer: answer, History: t.history}, err
}

// Close ends the session, telling the lifecycle hooks if it had begun.
func (a *Agent) Close(ctx context.Context) {
	if a.started {
		a.started = false
		a.observe(ctx, SessionEnd{})
	}
}

func (a *Agent) emit(event Event) {
	if a.config.OnEvent != nil {
		a.output.Lock()
		defer a.output.Unlock()
		a.config.OnEvent(event)
	}
}

func (a *Agent) record(save func(Recorder) error) error {
	if a.config.Recorder == nil {
		return nil
	}
	a.output.Lock()
	defer a.output.Unlock()
	return save(a.config.Recorder)
}

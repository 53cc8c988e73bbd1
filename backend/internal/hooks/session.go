package hooks

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Session is one chat, for as long as a process has it open. Its turns are told from the
// chat's log, since an agent lasts only until the next question, and sub-agents have their own.
// A nil one follows nothing.
type Session struct {
	Dir             datadir.Dir
	Chat, Workspace string
	Observers       *Observers
	// OutputDir is where tools save the whole of a long result.
	OutputDir string

	started atomic.Bool
	// passed has the verdict on each call that has yet to run. One that waits for an approval comes
	// by again, and must then neither be seen twice nor become another than the one approved.
	passed sync.Map
}

// current is for the events outside a run, which has its own settings.
func (s *Session) current() []Hook {
	hooks, _ := Book{s.Dir}.read() // without settings no run starts
	return hooks
}

// Around adds the hooks for calls, the model and compaction to an agent's own. Those for
// calls come first, so that the built-in ones judge what the user's have made of a call.
func (s *Session) Around(hooks []Hook, own agent.Hooks) agent.Hooks {
	if len(hooks) == 0 {
		return own
	}
	before := func(ctx context.Context, call agent.Call) (agent.Verdict, error) {
		type passage struct {
			what    string
			verdict agent.Verdict
		}
		what := fmt.Sprint(hooks, call.Name, string(call.Arguments))
		if earlier, found := s.passed.Load(call.ID); found && earlier.(passage).what == what {
			return earlier.(passage).verdict, nil
		}
		verdict := s.before(ctx, hooks, call)
		if verdict.Block == "" {
			s.passed.Store(call.ID, passage{what, verdict})
		}
		return verdict, nil
	}
	after := func(ctx context.Context, call agent.Call, result agent.Result, took time.Duration) (agent.Result, error) {
		s.passed.Delete(call.ID)
		passed := s.after(ctx, hooks, call, result, took)
		// A hook for every tool also judges the reading of the file.
		partial := func(h Hook) bool { return h.Blocks && h.sees(PostTool, call.Name) && !h.sees(PostTool, "") }
		if passed.Content != result.Content || slices.ContainsFunc(hooks, partial) {
			passed.Content += s.discardSaved(result.Content)
		}
		return passed, nil
	}
	return agent.Hooks{
		PreTool:   append([]agent.PreToolHook{before}, own.PreTool...),
		PostTool:  append([]agent.PostToolHook{after}, own.PostTool...),
		Lifecycle: append(slices.Clip(own.Lifecycle), func(_ context.Context, event agent.Event) { s.observeAgent(hooks, event) }),
	}
}

func (s *Session) observeAgent(hooks []Hook, event agent.Event) {
	switch event := event.(type) {
	case agent.PreModel:
		s.observe(hooks, input{Event: PreModel, Messages: len(event.Request.Messages)})
	case agent.PostModel:
		in := input{Event: PostModel, DurationSeconds: new(event.Latency.Seconds()), Usage: new(protocol.Usage(event.Response.Usage))}
		if event.Err != nil {
			in.Error = event.Err.Error()
		}
		s.observe(hooks, in)
	case agent.Compaction:
		s.observe(hooks, input{Event: Compaction, TokensBefore: event.TokensBefore, TokensAfter: event.TokensAfter})
	}
}

func (s *Session) observe(hooks []Hook, in input) {
	in.Chat, in.Workspace = s.Chat, s.Workspace
	for _, h := range hooks {
		if h.sees(in.Event, "") {
			s.Observers.start(s.Dir, h, in)
		}
	}
}

// Follow is told of the entries that this process has just added to a log. A turn is a run that a message began.
func (s *Session) Follow(log transcript.Log, added []protocol.Entry) {
	begins, ends := transcript.Records[protocol.RunStarted](added), transcript.Records[protocol.RunEnded](added)
	if s == nil || len(begins)+len(ends) == 0 {
		return
	}
	run := log.LastRun()
	if !beginsTurn(run) {
		return
	}
	s.passed.Clear()
	hooks, turn := s.current(), 0
	if len(hooks) == 0 {
		return
	}
	for i := range log {
		if beginsTurn(log[i:]) {
			turn++
		}
	}
	if len(begins) > 0 {
		if !s.started.Swap(true) {
			s.observe(hooks, input{Event: SessionStart, Turn: turn})
		}
		s.observe(hooks, input{Event: TurnStart, Turn: turn, Prompt: run[1].Body.Value.(protocol.UserMessage).Text})
		return
	}
	in := input{Event: TurnEnd, Turn: turn, Status: string(ends[0].Status), Error: ends[0].Error, DurationSeconds: new(time.Since(run[0].Time).Seconds())}
	if replies := transcript.Records[protocol.Reply](run); len(replies) > 0 && len(replies[len(replies)-1].Calls) == 0 {
		in.Answer = replies[len(replies)-1].Text
	}
	s.observe(hooks, in)
}

func beginsTurn(entries transcript.Log) bool {
	if len(entries) < 2 {
		return false
	}
	start, starts := entries[0].Body.Value.(protocol.RunStarted)
	_, asked := entries[1].Body.Value.(protocol.UserMessage)
	return starts && asked && start.ParentRun == ""
}

// End ends the session, if a turn began it.
func (s *Session) End() {
	if s != nil && s.started.Swap(false) {
		s.observe(s.current(), input{Event: SessionEnd})
	}
}

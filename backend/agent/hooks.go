package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log"
	"time"
)

// Hooks run in the order given. Tool hooks of parallel calls run concurrently.
type Hooks struct {
	PreTool   []PreToolHook
	PostTool  []PostToolHook
	Lifecycle []LifecycleHook
}

// Call is a tool call whose arguments are a JSON object.
type Call struct {
	ID        string
	Name      string
	Arguments json.RawMessage
}

// Verdict is a pre-tool hook's answer. The zero value lets the call through unchanged.
type Verdict struct {
	// Block, if set, is the reason that the model is given instead of a result.
	Block string
	// Arguments, if set, replaces the call's. The gate judges the new ones.
	Arguments json.RawMessage
}

// PreToolHook sees a call before the gate does. An error or a panic blocks the call.
type PreToolHook func(ctx context.Context, call Call) (Verdict, error)

// PostToolHook returns the result to use for a call that ran. After an error or
// a panic the result is withheld, since the hook may be there to redact it.
type PostToolHook func(ctx context.Context, call Call, result Result, took time.Duration) (Result, error)

// LifecycleHook observes the lifecycle events. It cannot change what happens.
type LifecycleHook func(ctx context.Context, event Event)

// On returns a hook that observes only events of type E.
func On[E Event](observe func(context.Context, E)) LifecycleHook {
	return func(ctx context.Context, event Event) {
		if typed, ok := event.(E); ok {
			observe(ctx, typed)
		}
	}
}

// LogCalls returns a hook that writes a line for each call that ran: its tool, status and time.
func LogCalls(to io.Writer) PostToolHook {
	logger := log.New(to, "", 0)
	return func(_ context.Context, call Call, result Result, took time.Duration) (Result, error) {
		logger.Printf("%s %s %.3fs", call.Name, cmp.Or(result.Status, Succeeded), took.Seconds())
		return result, nil
	}
}

func (h Hooks) beforeTool(ctx context.Context, call Call) (changed Call, blocked string) {
	for _, hook := range h.PreTool {
		var verdict Verdict
		if err := contain(func() (err error) { verdict, err = hook(ctx, call); return err }); err != nil {
			return call, "a hook failed: " + err.Error()
		}
		if verdict.Block != "" {
			return call, verdict.Block
		}
		if verdict.Arguments != nil {
			call.Arguments = verdict.Arguments
		}
	}
	return call, ""
}

func (h Hooks) afterTool(ctx context.Context, call Call, result Result, took time.Duration) Result {
	for _, hook := range h.PostTool {
		if err := contain(func() (err error) { result, err = hook(ctx, call, result, took); return err }); err != nil {
			return Fail("the tool ran, but its result is withheld because a hook failed: " + err.Error())
		}
	}
	return result
}

func (a *Agent) observe(ctx context.Context, event Event) {
	for _, hook := range a.config.Hooks.Lifecycle {
		_ = contain(func() error { hook(ctx, event); return nil }) // an observer must not end the turn
	}
}

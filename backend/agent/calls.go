package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"osagent/backend/agent/internal/defuse"
	"osagent/backend/model"
)

// Gate stands between the hooks and a tool. It calls run to let the call happen,
// or returns a Blocked result. An error, such as ErrPaused, ends the turn.
// Parallel calls reach it concurrently.
type Gate func(ctx context.Context, call Call, effects Effects, run func(context.Context) Result) (Result, error)

// answerCalls gives every open call a result, unless the turn pauses or fails.
func (t *turn) answerCalls(ctx context.Context) error {
	for {
		open := openCalls(t.history)
		for i := range open {
			open[i] = t.unwrap(open[i])
		}
		if ctx.Err() != nil {
			return errors.Join(ctx.Err(), t.refuse("the user stopped the task", open...))
		}
		if len(open) == 0 {
			return nil
		}
		var err error
		if used := countResults(t.history); used >= t.callLimit {
			err = t.reachLimit(ctx, used, open)
		} else {
			err = t.runTogether(ctx, t.nextBatch(open[:min(len(open), t.callLimit-used)]))
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
	}
}

func (t *turn) reachLimit(ctx context.Context, used int, open []model.ToolCall) error {
	reached := ToolLimitReached{Used: used, Limit: t.callLimit}
	t.emit(reached)
	if t.config.OnToolLimit != nil {
		goOn, err := t.config.OnToolLimit(ctx, reached)
		if err != nil {
			return err
		}
		if goOn {
			t.callLimit += t.config.MaxToolCalls
			return nil
		}
	}
	t.withoutTools, t.final = true, ""
	return t.refuse("the tool-call limit is reached. Tell the user what is done and what is left", open...)
}

// nextBatch returns the leading calls that may run at the same time.
func (t *turn) nextBatch(calls []model.ToolCall) []model.ToolCall {
	calls = calls[:min(len(calls), t.config.MaxParallelCalls)]
	exclusive := slices.IndexFunc(calls, func(call model.ToolCall) bool { return t.tool(call.Name).exclusive })
	if exclusive < 0 {
		return calls
	}
	return calls[:max(exclusive, 1)]
}

func (t *turn) runTogether(ctx context.Context, calls []model.ToolCall) error {
	results, errs := make([]*Result, len(calls)), make([]error, len(calls))
	var group sync.WaitGroup
	for i, call := range calls {
		group.Go(func() {
			start := time.Now()
			result, err := t.runCall(ctx, call)
			if errs[i] = err; err == nil {
				took := time.Since(start)
				result = t.watch(call, result, took)
				results[i], errs[i] = &result, t.report(call, result, took)
			}
		})
	}
	group.Wait()
	t.final = ""
	for i, result := range results {
		if result != nil {
			t.final = result.Answer
			t.history = insertResult(t.history, resultMessage(calls[i].ID, *result))
		}
	}
	// A real failure outranks a pause in the same batch.
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil && !errors.Is(err, ErrPaused) }); i >= 0 {
		return errs[i]
	}
	return errors.Join(errs...)
}

func (t *turn) runCall(ctx context.Context, asked model.ToolCall) (Result, error) {
	t.emit(ToolStart{Name: asked.Name, CallID: asked.ID})
	tool := t.tool(asked.Name)
	if tool.bind == nil {
		return Fail(fmt.Sprintf("there is no tool %q; the tools are: %s", asked.Name, namesOf(t.config.Tools))), nil
	}
	call := Call{ID: asked.ID, Name: asked.Name, Arguments: json.RawMessage(asked.Arguments)}
	bound, err := tool.bind(call.Arguments)
	if err != nil {
		return Fail(err.Error()), nil
	}
	call, blocked := t.config.Hooks.beforeTool(ctx, call)
	if blocked != "" {
		return Block(blocked), nil
	}
	if string(call.Arguments) != asked.Arguments {
		if bound, err = tool.bind(call.Arguments); err != nil {
			return Block("a hook rewrote the call: " + err.Error()), nil
		}
	}
	t.emit(ToolArgs{Name: call.Name, CallID: call.ID, Arguments: call.Arguments})

	var took time.Duration
	run := func(ctx context.Context) Result {
		start := time.Now()
		defer func() { took = time.Since(start) }()
		return bound.run(ctx, outputWriter{t.Agent, call.ID})
	}
	var result Result
	if t.config.Gate == nil {
		result = run(ctx)
	} else if result, err = t.config.Gate(ctx, call, bound.effects(), run); err != nil {
		return Result{}, err
	}
	if result.Status == Blocked {
		return result, nil
	}
	return t.config.Hooks.afterTool(ctx, call, result, took), nil
}

func (t *turn) report(call model.ToolCall, result Result, took time.Duration) error {
	if !t.config.NoRepair && defuse.Text(result.Content) != result.Content {
		t.emit(Repair{Kind: "control_token", Detail: call.Name})
	}
	err := t.record(func(r Recorder) error { return r.Result(call, result) })
	if result.Status == Blocked {
		t.emit(ToolBlocked{Name: call.Name, CallID: call.ID, Reason: result.Display.Text})
	} else {
		t.emit(ToolEnd{Name: call.Name, CallID: call.ID, Result: result, Duration: took})
	}
	return err
}

// refuse answers calls that will not run.
func (t *turn) refuse(reason string, calls ...model.ToolCall) error {
	var errs []error
	for _, call := range calls {
		errs = append(errs, t.answer(call, Block(reason)))
	}
	return errors.Join(errs...)
}

func (t *turn) answer(call model.ToolCall, result Result) error {
	t.history = insertResult(t.history, resultMessage(call.ID, result))
	return t.report(call, result, 0)
}

type outputWriter struct {
	agent  *Agent
	callID string
}

func (w outputWriter) Write(text []byte) (int, error) {
	w.agent.emit(ToolOutputDelta{CallID: w.callID, Delta: string(text)})
	return len(text), nil
}

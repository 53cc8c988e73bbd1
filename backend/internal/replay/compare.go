package replay

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/ledger"
	"osagent/backend/internal/transcript"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Compare shows another model the history that each of the run's replies had, and takes one reply to it.
// So the other model never builds on its own steps, and none of its calls runs. If ctx ends, it returns the steps so far.
func (r Run) Compare(ctx context.Context, other agent.Config, progress func(step, of int)) ([]protocol.ComparedStep, error) {
	setup, err := r.equip(other)
	if err != nil {
		return nil, err
	}
	// A loop first runs the calls that its history leaves open, as a damaged one might.
	setup.Gate = func(context.Context, agent.Call, agent.Effects, func(context.Context) agent.Result) (agent.Result, error) {
		return agent.Block("nothing runs in a comparison"), nil
	}
	replies := modelReplies(r.Log.LastRun())
	if len(replies) == 0 {
		return nil, errors.New("that run has no reply of a model's to compare with")
	}
	var steps []protocol.ComparedStep
	for i, entry := range replies {
		progress(i+1, len(replies))
		history, err := r.Log.UpTo(entry.Seq - 1).History(r.Album)
		if err != nil {
			return nil, err
		}
		reply, first, start := entry.Body.Value.(protocol.Reply), &firstReply{}, time.Now()
		setup.Recorder = first
		_, err = agent.New(setup).Resume(ctx, history)
		step := protocol.ComparedStep{Recorded: partOf(reply), Other: first.part, RecordedMs: reply.DurationMs, OtherMs: time.Since(start).Milliseconds()}
		switch {
		case errors.Is(err, errOver):
			step.Verdict = verdict(step.Recorded, step.Other)
		case ctx.Err() != nil && i > 0:
			return steps, nil
		case ctx.Err() != nil || i == 0 && !errors.Is(err, agent.ErrEmptyReply) && !errors.Is(err, agent.ErrTruncated): // so would all the rest
			return nil, err
		default:
			step.Verdict, step.Error = "failed", err.Error()
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// modelReplies leaves out those that OSagent made, those cut short, and the summary that complete hands on.
func modelReplies(run transcript.Log) (replies transcript.Log) {
	var before protocol.Reply
	for _, entry := range run {
		if reply, isReply := entry.Body.Value.(protocol.Reply); isReply {
			handedOn := len(reply.Calls) == 0 && reply.Usage == (protocol.Usage{}) && slices.ContainsFunc(before.Calls, func(call protocol.ToolCall) bool { return call.Name == "complete" })
			if before = reply; !reply.Automatic && !reply.Partial && !handedOn {
				replies = append(replies, entry)
			}
		}
	}
	return replies
}

// firstReply is an agent.Recorder that ends the turn at the first reply, before any call of it is looked at.
type firstReply struct{ part protocol.PromptPart }

func (f *firstReply) Reply(message model.Message, _ model.Usage, _ bool) error {
	f.part = ledger.Part(message)
	return errOver
}

func (*firstReply) Result(model.ToolCall, agent.Result) error { return errOver }
func (*firstReply) Compaction([]model.Message) error          { return nil }

// verdict goes by the calls if there are any, whatever is said with them.
func verdict(recorded, other protocol.PromptPart) string {
	alike := func(same func(a, b protocol.ToolCall) bool) bool {
		return slices.EqualFunc(recorded.Calls, other.Calls, func(a, b protocol.ToolCall) bool { return same(a.Unwrapped(), b.Unwrapped()) })
	}
	switch {
	case !alike(func(a, b protocol.ToolCall) bool { return a.Name == b.Name }):
		return "different"
	case !alike(sameArguments):
		return "other arguments"
	case len(recorded.Calls) == 0 && strings.TrimSpace(recorded.Text) != strings.TrimSpace(other.Text):
		return "other words"
	}
	return "same"
}

func sameArguments(a, b protocol.ToolCall) bool {
	var first, second any
	return json.Unmarshal([]byte(a.Arguments), &first) == nil && json.Unmarshal([]byte(b.Arguments), &second) == nil && reflect.DeepEqual(first, second)
}

// Package learn has the model go over the chats that have gone idle, for a summary, lasting
// facts and drafts of skills. It gives way to the user at once, and a failure changes nothing.
package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"osagent/backend/agent"
	"osagent/backend/internal/memory"
	"osagent/backend/internal/skills"
	"osagent/backend/internal/store"
	"osagent/backend/internal/transcript"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// errGaveWay means that a chat went on, so learning stopped.
var errGaveWay = errors.New("a chat is at work, so learning waits")

// Learner makes one pass.
type Learner struct {
	Store  *store.Store
	Memory memory.Memory
	Skills skills.Shelf
	// Connect returns the model's part of an agent. It is called only if there is something to learn from.
	Connect func(context.Context) (agent.Config, error)
	// OnlyChatsWith, if set, is a model that is not on this computer. It is sent no chat that it has not seen.
	OnlyChatsWith string
	// Progress is told of each chat, as it is begun.
	Progress func(number, of int)
}

// Pass learns from each idle chat, unless another process is doing so.
func (l Learner) Pass(ctx context.Context) (learnt protocol.Learnt, err error) {
	lock := flock.New(l.Memory.Files.Dir.Runtime("learn.lock"))
	if locked, err := lock.TryLock(); !locked {
		return learnt, errors.Join(errors.New("another OSagent process is learning from them now"), err)
	}
	defer lock.Close()
	chats, err := l.Memory.Unlearnt()
	if err != nil || len(chats) == 0 {
		return learnt, err
	}
	ctx, stop := l.untilActivity(ctx)
	defer stop()
	setup, err := l.Connect(ctx)
	var failures error
	for i := 0; i < len(chats) && err == nil; i++ {
		l.Progress(i+1, len(chats))
		if err = l.study(ctx, setup, chats[i], &learnt); err != nil && ctx.Err() == nil && !errors.Is(err, model.ErrUnreachable) {
			failures, err = fmt.Errorf("nothing was learnt from the chat %s: %w", chats[i].ID, err), l.Memory.Failed(chats[i].ID)
		}
	}
	if ctx.Err() != nil {
		return learnt, context.Cause(ctx)
	}
	return learnt, errors.Join(err, failures)
}

// untilActivity ends when anything is added to any chat, in any process. That comes before its request to the model.
func (l Learner) untilActivity(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	before := l.Store.LastActive()
	go func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				if l.Store.LastActive().After(before) {
					cancel(errGaveWay)
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

func (l Learner) study(ctx context.Context, setup agent.Config, chat memory.Unlearnt, learnt *protocol.Learnt) error {
	entries, err := l.Store.Entries(chat.ID, 0)
	var log transcript.Log
	for _, entry := range entries {
		log = log.With(entry)
	}
	if err != nil || len(log) == 0 || log.State() != protocol.Idle {
		return err
	}
	fresh := slices.DeleteFunc(slices.Clone(log), func(entry protocol.Entry) bool { return entry.Seq <= chat.Seq })
	lesson := memory.Lesson{Chat: chat.ID, Seq: log.LastSeq(), Summary: chat.Summary}
	unseen := func(run protocol.RunStarted) bool { return l.OnlyChatsWith != "" && run.Model != l.OnlyChatsWith }
	if len(transcript.Records[protocol.UserMessage](fresh)) == 0 || slices.ContainsFunc(transcript.Records[protocol.RunStarted](log), unseen) {
		_, err := l.Memory.Keep(lesson, memory.Voices{})
		return err
	}
	if lesson, err = extract(ctx, setup, lesson, fresh); err != nil {
		return err
	}
	proposal, err := l.reflect(ctx, setup, fresh)
	if err != nil {
		return err
	}
	kept, err := l.Memory.Of(chat.MemoryOf).Keep(lesson, memory.Hear(log))
	if err != nil {
		return err
	}
	learnt.Chats, learnt.Facts = learnt.Chats+1, learnt.Facts+kept
	if proposal.Chat = chat.ID; proposal.Name != "" && l.Skills.Propose(proposal) == nil { // a poor draft is no loss
		learnt.Drafts++
	}
	return nil
}

// bounded keeps a model that runs on from doing so for long.
type bounded struct{ model.Client }

func (b bounded) Stream(ctx context.Context, request model.Request, onDelta func(model.Delta)) (model.Response, error) {
	request.MaxTokens = 700
	return b.Client.Stream(ctx, request, onDelta)
}

// ask goes through an agent without tools, for its repair of a small model's replies.
func ask(ctx context.Context, setup agent.Config, prompt string) (string, error) {
	outcome, err := agent.New(agent.Config{Client: bounded{setup.Client}, ContextWindow: setup.ContextWindow}).Run(ctx, prompt, nil)
	if errors.Is(err, agent.ErrTruncated) && outcome.Answer != "" {
		err = nil
	}
	return outcome.Answer, err
}

// room is the bytes of a record that a request can hold. Reading more would take a processor minutes.
func room(setup agent.Config) int { return min(setup.ContextWindow, 12_000) }

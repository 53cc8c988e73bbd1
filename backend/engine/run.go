package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"osagent/assets"
	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/gate"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shell"
	"osagent/backend/internal/shellrules"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/backend/tools/bash"
	"osagent/backend/tools/files"
)

var errStopped = errors.New("stopped by the user")

// run is one stretch of work: from a message or an answer, to the end or a question.
type run struct {
	engine   *Engine
	chat     *chat
	settings config.Config
	model    provider.Model
	policy   sandbox.Policy
	lock     *flock.Flock
	id       string
}

// startRun claims a chat, lets begin append the opening records, and advances the
// run in the background.
func (e *Engine) startRun(chatID string, begin func(*run) error) error {
	return e.with(chatID, func(c *chat) error {
		r, err := e.prepare(c)
		if err != nil {
			return err
		}
		if r.lock, err = c.claim(lockPatience); err != nil {
			return err
		}
		if err := begin(r); err != nil {
			return errors.Join(err, r.lock.Close())
		}
		c.wakeOthers()
		r.id, r.policy.Readable = c.lastRunID(), c.log.Attachments()

		e.mutex.Lock()
		defer e.mutex.Unlock()
		if err := e.ctx.Err(); err != nil { // Close is already waiting for the runs
			return errors.Join(err, r.lock.Close())
		}
		ctx, stop := context.WithCancelCause(e.ctx)
		c.stop = stop
		c.users++
		log := c.log
		e.runs.Go(func() {
			defer e.release(c)
			r.finish(ctx, r.advance(ctx, log))
		})
		return nil
	})
}

func (e *Engine) prepare(c *chat) (r *run, err error) {
	r = &run{engine: e, chat: c}
	if r.settings, err = e.settings(); err != nil {
		return nil, err
	}
	if r.model, err = provider.Resolve(e.dir, r.settings); err != nil {
		return nil, err
	}
	r.policy = sandbox.Policy{
		Off: !r.settings.Sandbox.Enabled, Network: r.settings.Sandbox.AllowNetwork, Writable: r.settings.Sandbox.WritablePaths,
		Workspace: c.folder, Session: c.session, Home: e.home, Data: e.dir,
	}
	if filepath.Dir(c.folder) == c.session {
		if err := os.MkdirAll(c.folder, 0o700); err != nil {
			return nil, err
		}
	}
	return r, r.policy.Check()
}

func (r *run) advance(ctx context.Context, log transcript.Log) error {
	history, err := log.History()
	if err != nil {
		return err
	}
	client, window, err := r.model.Connect(ctx, r.engine.keeper, func(wait string) { r.chat.feed.Publish(protocol.Activity{Text: wait}) })
	if err != nil {
		return err
	}
	guard := gate.Gate{Policy: r.settings.Tools.Policy, Sandbox: r.policy, Answered: log.Answered, Audit: r.append}
	safety := shellrules.Hook(func() shellrules.Place {
		return shellrules.Place{Home: r.policy.Home, Folder: cmp.Or(r.chat.shell.Folder(), r.policy.Workspace)}
	})
	session := agent.New(agent.Config{
		Client: client, System: assets.SystemPrompt, Tools: r.tools(window),
		Hooks: agent.Hooks{PreTool: []agent.PreToolHook{safety}},
		Gate:  guard.Pass, OnToolLimit: guard.GoOn, Recorder: transcript.Recorder(r.append),
		MaxToolCalls: r.settings.Agent.MaxToolCalls, ContextWindow: window,
		OnEvent: func(event agent.Event) {
			if live := transcript.LiveEvent(event); live != nil {
				r.chat.feed.Publish(live)
			}
		},
	})
	defer session.Close(ctx)
	_, err = session.Resume(ctx, history)
	return err
}

func (r *run) tools(window int) []agent.Tool {
	if r.settings.Tools.Policy == config.PolicyOff {
		return nil
	}
	// As many bytes as the window has tokens is a little over a quarter of it.
	maxOutput := min(window, 16000)
	confined := shell.Confined{Shell: r.chat.shell, Policy: r.policy}
	shellTool := bash.New(confined,
		bash.Options{MaxOutput: maxOutput, OutputDir: filepath.Join(r.chat.session, "output"), Hint: r.policy.Hint})
	return append([]agent.Tool{shellTool}, files.New(confined.Files(), files.Options{MaxOutput: maxOutput})...)
}

func (r *run) append(records ...protocol.Record) error {
	r.chat.mutex.Lock()
	defer r.chat.mutex.Unlock()
	return r.chat.append(r.id, records...)
}

// finish writes the question or the end, and lets go of the chat in the same
// breath, so that whoever sees that entry can act on it.
func (r *run) finish(ctx context.Context, err error) {
	c := r.chat
	c.mutex.Lock()
	defer c.mutex.Unlock()
	paused, isPaused := errors.AsType[gate.NeedsAnswer](err)
	switch {
	case err == nil:
		err = c.endRun(protocol.RunEnded{Status: protocol.Finished})
	case errors.Is(context.Cause(ctx), errStopped):
		err = c.endRun(protocol.RunEnded{Status: protocol.Stopped})
	case isPaused:
		err = c.append(r.id, paused.Question)
	case ctx.Err() != nil:
		err = c.endRun(protocol.RunEnded{Status: protocol.Interrupted})
	default:
		err = c.endRun(protocol.RunEnded{Status: protocol.Failed, Error: provider.Explain(err)})
	}
	if err != nil {
		c.feed.Fail(err)
	}
	c.stop(nil)
	c.stop = nil
	_ = r.lock.Close()
}

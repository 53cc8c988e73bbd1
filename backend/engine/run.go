package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"osagent/assets"
	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/gate"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shellrules"
	"osagent/backend/internal/transcript"
	"osagent/backend/internal/workspace"
	"osagent/backend/protocol"
)

var errStopped = errors.New("stopped by the user")

// run is one stretch of work: from a message or an answer, to the end or a question.
type run struct {
	engine   *Engine
	chat     *chat
	settings config.Config
	model    provider.Model
	// policy is the chat's sandbox before any grant, and rights what the gate makes of it.
	policy sandbox.Policy
	rights gate.Rights
	lock   *flock.Flock
	id     string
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
			_ = e.history.Tidy() // the next run tries again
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
		ConfineReads: r.settings.Sandbox.ConfineReads || c.confineReads,
		Workspace:    c.folder, Session: c.session, Home: e.home, Data: e.dir,
	}
	if filepath.Dir(c.folder) == c.session {
		if err := os.MkdirAll(c.folder, 0o700); err != nil {
			return nil, err
		}
	}
	return r, r.policy.Check()
}

func (r *run) advance(ctx context.Context, log transcript.Log) error {
	r.engine.advancing.Add(1)
	defer r.engine.advancing.Add(-1)
	history, err := log.History(r.chat.album())
	if err != nil {
		return err
	}
	setup, err := r.connect(ctx, r.announce)
	if err != nil {
		return err
	}
	guard := r.gate(log)
	if _, _, err := guard.Refresh(); err != nil {
		return err
	}
	setup.Hooks = agent.Hooks{PreTool: []agent.PreToolHook{shellrules.Hook(r.place)}, PostTool: []agent.PostToolHook{r.tellOfUndo}}
	setup.Gate, setup.OnToolLimit, setup.Recorder = r.task().Gate(guard.Pass), guard.GoOn, transcript.Recorder{Append: r.append, Album: r.chat.album()}
	setup.OnEvent = func(event agent.Event) {
		if live := transcript.LiveEvent(event); live != nil {
			r.chat.feed.Publish(live)
		} else if notice, needed := transcript.Notice(event, r.model.Name); needed {
			_ = r.append(notice) // if the log cannot be written, recording the reply fails too
		}
	}
	session := agent.New(setup)
	defer session.Close(ctx)
	_, err = session.Resume(ctx, history)
	return err
}

// connect returns all that decides what the model is sent.
func (r *run) connect(ctx context.Context, onWait func(string)) (agent.Config, error) {
	setup, err := r.model.Connect(ctx, r.engine.keeper, &r.engine.servers, onWait)
	setup.System, setup.MaxToolCalls, setup.NoRepair = assets.SystemPrompt, r.settings.Agent.MaxToolCalls, r.engine.options.Overrides.NoRepair
	setup.Tools, setup.Findable = r.tools(setup.ContextWindow)
	if setup.ToolsInPrompt && err == nil {
		err = json.Unmarshal(assets.ToolExample, &setup.Example)
	}
	return setup, err
}

func (r *run) gate(log transcript.Log) *gate.Gate {
	return &gate.Gate{
		Chat: r.chat.id, Run: r.id, Policy: r.settings.Tools.Policy, Sandbox: r.policy, Rights: &r.rights,
		Grants: r.engine.grants, History: r.engine.history,
		Place: r.place, UserFolders: workspace.Paths(r.engine.userFolders()),
		Answered: log.Answered, Audit: r.append, Waiting: r.announce, AfterCommand: r.chat.jobs.AfterCommand,
	}
}

func (r *run) announce(wait string) { r.chat.feed.Publish(protocol.Activity{Text: wait}) }

func (r *run) place() shellrules.Place {
	place := shellrules.Place{Home: r.policy.Home, Folder: cmp.Or(r.chat.shell.Folder(), r.policy.Workspace)}
	place.Defined, place.ChangedPath = r.chat.shell.Definitions()
	return place
}

// tellOfUndo passes on an undo that the user made during the run.
func (r *run) tellOfUndo(_ context.Context, _ agent.Call, result agent.Result, _ time.Duration) (agent.Result, error) {
	if notices, _ := r.engine.history.Notices(r.chat.id); notices != "" { // after an error they wait for the next message
		result.Content += "\n" + notices
	}
	return result, nil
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
	var shortfalls []string
	if err == nil {
		shortfalls = r.task().Shortfalls()
		if len(c.jobs.Running()) > 0 {
			_ = r.engine.history.CatchUp(ctx, c.id) // or else when the job ends
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	paused, isPaused := errors.AsType[gate.NeedsAnswer](err)
	switch {
	case len(shortfalls) > 0:
		err = c.endRun(protocol.RunEnded{Status: protocol.Partial}, shortfalls...)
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

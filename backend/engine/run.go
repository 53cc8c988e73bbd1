package engine

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"osagent/assets"
	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/gate"
	"osagent/backend/internal/given"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/memory"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shellrules"
	"osagent/backend/internal/subagent"
	"osagent/backend/internal/toolbox"
	"osagent/backend/internal/traffic"
	"osagent/backend/internal/transcript"
	"osagent/backend/internal/workspace"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

var errStopped = traffic.ErrStopped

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
	// ctx ends when the run is told to stop, and ended is closed once it has let go of the chat.
	ctx   context.Context
	stop  context.CancelCauseFunc
	ended chan struct{}
	// stoppedFor says why, if it was not the user who stopped it. It is under the chat's mutex.
	stoppedFor string
}

func (r *run) stopping() bool { return r.ctx.Err() != nil }

// startRun claims a chat, lets begin append the opening records, and advances the
// run in the background. It needs the chat's mutex.
func (e *Engine) startRun(c *chat, begin func(*run) error) error {
	r, err := e.prepare(c)
	if err != nil {
		return err
	}
	if r.lock, err = c.claim(lockPatience); err != nil {
		return err
	}
	r.model.InspectAhead(e.ctx)
	if err := begin(r); err != nil {
		return errors.Join(err, r.lock.Close())
	}
	if c.wakeOthers(); c.isUnattended() {
		r.model.Priority = llama.Unattended
	}
	r.id, r.policy.Readable = c.lastRunID(), c.log.Attachments()

	e.mutex.Lock()
	defer e.mutex.Unlock()
	if err := e.ctx.Err(); err != nil { // Close is already waiting for the runs
		return errors.Join(err, r.lock.Close())
	}
	r.ctx, r.stop = context.WithCancelCause(e.ctx)
	c.active, r.ended = r, make(chan struct{})
	c.users++
	c.unattended = false
	log := c.log
	e.runs.Go(func() {
		defer e.release(c)
		for log != nil {
			log = r.finish(r.advance(r.ctx, log))
		}
		_ = e.history.Tidy() // the next run tries again
		if settings, err := e.settings(); err == nil {
			e.Activity().Prune(settings)
		}
	})
	return nil
}

func (e *Engine) prepare(c *chat) (r *run, err error) {
	if r, err = e.prepareTools(c); err == nil {
		r.model, err = provider.Resolve(e.dir, r.settings)
	}
	return r, err
}

// prepareTools returns a run that has no model.
func (e *Engine) prepareTools(c *chat) (*run, error) {
	r, err := e.configure(c)
	if err == nil && filepath.Dir(c.folder) == c.session {
		err = os.MkdirAll(c.folder, 0o700)
	}
	if err != nil {
		return nil, err
	}
	return r, r.policy.Check()
}

// configure returns a run with its chat's settings, and changes nothing.
func (e *Engine) configure(c *chat) (r *run, err error) {
	r = &run{engine: e, chat: c}
	if r.settings, err = e.settingsFor(c.agent); err != nil {
		return nil, err
	}
	if r.settings.Memory.Of = c.memoryOf; c.memoryOf == protocol.NoMemory {
		r.settings.Tools.Disabled = slices.Concat(r.settings.Tools.Disabled, memory.ToolNames)
	}
	if err := r.narrowUnattended(); err != nil {
		return nil, err
	}
	r.policy = c.fence
	r.policy.Off, r.policy.Network, r.policy.Writable = !r.settings.Sandbox.Enabled, r.settings.Sandbox.AllowNetwork, r.settings.Sandbox.WritablePaths
	r.policy.ConfineReads = r.policy.ConfineReads || r.settings.Sandbox.ConfineReads
	return r, nil
}

func (r *run) advance(ctx context.Context, log transcript.Log) error {
	r.engine.advancing.Add(1)
	defer r.engine.advancing.Add(-1)
	var meter traffic.Meter
	r.model.Meter, r.model.Account = meter.Around, r.account()
	defer func() { _ = meter.Save(r.engine.saved.DB()) }() // a count is not worth failing the run for
	setup, err := r.connect(ctx, log.Pinned(), r.announce)
	if err != nil {
		return err
	}
	if log, err = r.readAttachments(setup, log); err != nil {
		return err
	}
	history, err := log.History(r.chat.album())
	if err != nil {
		return err
	}
	guard := r.gate(log)
	if _, _, err := guard.Refresh(); err != nil {
		return err
	}
	plain := setup
	setup.Hooks = r.hooks()
	setup.Hooks.PostTool = append(setup.Hooks.PostTool, r.tellOfUndo)
	setup.Gate, setup.OnToolLimit = subagent.Gate(r.task().Gate(guard.Pass)), guard.GoOn
	gauge := &transcript.Gauge{Client: setup.Client, Window: setup.ContextWindow}
	setup.Client, setup.Recorder = gauge, transcript.Recorder{Append: r.append, Album: r.chat.album(), Gauge: gauge}
	setup.Interjections = func() ([]model.Message, error) { return r.interjections(guard, plain) }
	setup.OnEvent = func(event agent.Event) {
		if use, measured := event.(agent.ContextUpdate); measured { // an overflow can show the window to be smaller
			gauge.Window = use.MaxTokens
		}
		if live := transcript.LiveEvent(event); live != nil {
			r.chat.feed.Publish(live)
		} else if notice, needed := r.notice(event); needed {
			_ = r.append(notice) // if the log cannot be written, recording the reply fails too
		}
	}
	session := agent.New(setup)
	defer session.Close(ctx)
	if len(log.LastRun()) == 1 { // it has no message
		return r.compact(ctx, session, history)
	}
	_, err = session.Resume(ctx, history)
	return err
}

// connect returns all that decides what the model is sent.
func (r *run) connect(ctx context.Context, pinned string, onWait func(string)) (agent.Config, error) {
	setup, err := r.model.Connect(ctx, r.engine.keeper, &r.engine.servers, r.engine.privacyOf(r.chat.id), onWait)
	if err != nil {
		return setup, err
	}
	return r.equip(setup, r.settings, pinned)
}

// equip adds the system text and the tools, under the run's settings or a sub-agent's.
func (r *run) equip(setup agent.Config, settings config.Config, pinned string) (_ agent.Config, err error) {
	setup.System = joinNotes(strings.TrimSpace(assets.SystemPrompt), settings.Agent.Persona, pinned)
	setup.MaxToolCalls, setup.NoRepair = settings.Agent.MaxToolCalls, r.engine.options.Overrides.NoRepair
	if settings.Tools.Policy != config.PolicyOff {
		offered, findable := r.tools(setup.ContextWindow)
		setup.Tools, setup.Findable = toolbox.Keep(offered, settings.Tools.Allows), toolbox.Keep(findable, settings.Tools.CanFind)
		setup.Discover = r.discover(outputRoom(setup.ContextWindow), settings.Tools)
	}
	if setup.ToolsInPrompt {
		setup.Example, err = toolbox.Example(settings.Tools.Allows)
	}
	return setup, err
}

func (r *run) gate(log transcript.Log) *gate.Gate {
	search, _ := r.engine.search().Options(r.settings.Search)
	return &gate.Gate{
		Chat: r.chat.id, Run: r.id, Policy: r.settings.Tools.Policy, Sandbox: r.policy, Rights: &r.rights,
		Grants: r.grantBook(), History: r.engine.history,
		Place: r.place, UserFolders: workspace.Paths(r.engine.userFolders()), SearchHost: search.Host(),
		Given: func(address *url.URL) bool { return given.URL(r.log(), address) }, Network: r.engine.options.Network,
		Answered: log.Answered, Audit: r.append, Waiting: r.announce, AfterCommand: r.chat.jobs.AfterCommand,
	}
}

func (r *run) announce(wait string) { r.chat.feed.Publish(protocol.Activity{Text: wait}) }

func (r *run) place() shellrules.Place { return r.chat.shell.Place(r.policy) }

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

// finish writes the question or the end, and lets go of the chat in the same breath, so
// that whoever sees that entry can act on it. But if a message was queued while the model
// gave its answer, it returns the log to go on from.
func (r *run) finish(err error) (goOn transcript.Log) {
	c := r.chat
	var shortfalls []string
	if err == nil {
		shortfalls = r.task().Shortfalls()
		if len(c.jobs.Running()) > 0 {
			_ = r.engine.history.CatchUp(r.ctx, c.id) // or else when the job ends
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err == nil && len(c.queue) > 0 {
		if err = r.ctx.Err(); err == nil {
			goOn, err = r.join()
		}
		if err == nil && len(goOn) > 0 {
			return c.log
		}
	}
	paused, isPaused := errors.AsType[gate.NeedsAnswer](err)
	switch {
	case err == nil && len(shortfalls) > 0:
		err = c.endRun(protocol.RunEnded{Status: protocol.Partial}, shortfalls...)
	case err == nil:
		err = c.endRun(protocol.RunEnded{Status: protocol.Finished})
	case errors.Is(context.Cause(r.ctx), errStopped):
		err = c.endRun(protocol.RunEnded{Status: protocol.Stopped, Error: r.stoppedFor})
	case isPaused:
		err = c.append(r.id, paused.Question)
	case r.stopping():
		err = c.endRun(protocol.RunEnded{Status: protocol.Interrupted})
	default:
		err = c.endRun(protocol.RunEnded{Status: protocol.Failed, Error: provider.Explain(err)})
	}
	if err != nil {
		c.feed.Fail(err)
	}
	r.stop(nil)
	c.active = nil
	_ = r.lock.Close()
	close(r.ended)
	return nil
}

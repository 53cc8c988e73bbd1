package engine

import (
	"context"
	"errors"

	"osagent/backend/agent"
	"osagent/backend/internal/activity"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/redact"
	"osagent/backend/internal/replay"
	"osagent/backend/protocol"
)

// withReplay calls use with a past run, and a run of today's in the same chat that is never started.
func (e *Engine) withReplay(runID string, use func(replay.Run, *run) error) error {
	chatID, log, err := e.Activity().Log(runID)
	if err != nil {
		return err
	}
	c, err := e.load(chatID)
	if err != nil {
		return err
	}
	defer e.release(c)
	r, err := e.configure(c)
	if err != nil {
		return err
	}
	past := replay.Run{Chat: chatID, Log: log, Album: c.album(), Ledger: e.Ledger(), Redact: redact.For(e.dir).Text}
	past.Equip = func(setup agent.Config) (agent.Config, error) { return r.equip(setup, r.settings, log.Pinned()) }
	return use(past, r)
}

// Replay repeats a run from its record, with no model and no side effect.
func (e *Engine) Replay(ctx context.Context, runID string) (result protocol.Replay, err error) {
	err = e.withReplay(runID, func(past replay.Run, _ *run) error {
		result, err = past.Play(ctx)
		return err
	})
	return activity.Redacted(e.Activity(), result, err)
}

// Compare asks another model each step of a run: a saved provider's or, given "", this process's.
func (e *Engine) Compare(ctx context.Context, runID, profile string, progress func(step, of int)) (result protocol.Comparison, err error) {
	err = e.withReplay(runID, func(past replay.Run, r *run) error {
		settings := r.settings
		if settings.Model, err = provider.Override(settings, profile, "", ""); err != nil {
			return err
		}
		other, err := provider.Resolve(e.dir, settings)
		if err != nil {
			return err
		}
		other.Account, result.Model = e.account(protocol.ForReplay), other.Name
		setup, err := other.Connect(ctx, e.keeper, &e.servers, e.privacyOf(past.Chat), func(string) {})
		if err == nil {
			result.Steps, err = past.Compare(ctx, setup, progress)
		}
		if err != nil && ctx.Err() == nil {
			return errors.New(provider.Explain(err))
		}
		return err
	})
	return activity.Redacted(e.Activity(), result, err)
}

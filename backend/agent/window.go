package agent

import (
	"context"
	"errors"
	"slices"

	"osagent/backend/model"
)

// Shares of the context window, in percent.
const (
	warningPercent  = 75
	criticalPercent = 90
	// Compaction costs the prompt cache, so it frees enough to be rare.
	compactedPercent = 50
)

// meter estimates how full the window is: the server's last count, plus a guess
// for the messages added since.
type meter struct {
	window          int
	fixedTokens     int
	countedTokens   int
	countedMessages int
	// announced is the highest threshold crossed since the last compaction.
	announced int
}

func newMeter(window int, system string, specs []model.ToolSpec) meter {
	bytes := len(system)
	for _, spec := range specs {
		bytes += len(spec.Name) + len(spec.Description) + len(spec.Parameters)
	}
	return meter{window: window, fixedTokens: guessTokens(bytes)}
}

// guessTokens takes 3.5 bytes a token, between English prose and code.
func guessTokens(bytes int) int { return bytes * 2 / 7 }

func messageTokens(message model.Message) int {
	const framing = 16
	bytes := framing + len(message.Content)
	for _, call := range message.ToolCalls {
		bytes += framing + len(call.Name) + len(call.Arguments)
	}
	return guessTokens(bytes)
}

func (m *meter) count(tokens, messages int) { m.countedTokens, m.countedMessages = tokens, messages }
func (m *meter) forgetCount()               { m.count(m.fixedTokens, 0) }

func (m *meter) read(history []model.Message) ContextUse {
	used := m.countedTokens
	for _, message := range history[m.countedMessages:] {
		used += messageTokens(message)
	}
	return ContextUse{UsedTokens: used, MaxTokens: m.window, Percent: used * 100 / m.window}
}

// callModelWithinWindow compacts before the window fills, and once more if the
// server says that it has.
func (t *turn) callModelWithinWindow(ctx context.Context) (model.Response, error) {
	use := t.meter.read(t.history)
	t.announce(ctx, use)
	if use.Percent >= criticalPercent {
		if _, err := t.compact(ctx, use.UsedTokens); err != nil {
			return model.Response{}, err
		}
	}
	response, err := t.callModel(ctx)
	if !errors.Is(err, model.ErrContextOverflow) {
		return response, err
	}
	if failure, ok := errors.AsType[*model.Error](err); ok && failure.ContextWindow > 0 {
		t.meter.window = min(t.meter.window, failure.ContextWindow)
	}
	compacted, recordErr := t.compact(ctx, max(t.meter.read(t.history).UsedTokens, t.meter.window))
	if !compacted {
		return response, errors.Join(err, recordErr)
	}
	return t.callModel(ctx)
}

func (t *turn) announce(ctx context.Context, use ContextUse) {
	cross := func(threshold int, event Event) {
		if use.Percent >= threshold && t.meter.announced < threshold {
			t.meter.announced = threshold
			t.emit(event)
			t.observe(ctx, event)
		}
	}
	cross(warningPercent, ContextWarning(use))
	cross(criticalPercent, ContextCritical(use))
}

// compact shortens a history of this many tokens, and reports whether it could.
func (t *turn) compact(ctx context.Context, used int) (bool, error) {
	window, shorter := t.meter.window, slices.Clone(t.history)
	freed := clipUnanswered(shorter, window)
	freed += clearOldOutput(shorter, used-freed-window*compactedPercent/100)
	if used-freed >= window*criticalPercent/100 {
		freed += clipUnreadOutput(shorter, used-freed-window*warningPercent/100)
	}
	if freed == 0 {
		return false, nil
	}
	if err := t.record(func(r Recorder) error { return r.Compaction(shorter) }); err != nil {
		return false, err
	}
	before := t.meter.read(t.history).UsedTokens
	t.history, t.meter.announced = shorter, 0
	t.meter.forgetCount()
	t.observe(ctx, Compaction{TokensBefore: before, TokensAfter: t.meter.read(shorter).UsedTokens})
	return true, nil
}

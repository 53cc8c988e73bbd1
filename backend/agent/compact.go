package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"osagent/backend/model"
)

// ErrTooShort means that a summary would save nothing.
var ErrTooShort = errors.New("the chat is too short for a summary to save anything")

// Compact replaces a finished history with the user's messages and the model's notes, without
// waiting for the window to fill. A short last turn stays whole. After an error nothing has changed.
func (a *Agent) Compact(ctx context.Context, history []model.Message) ([]model.Message, Compaction, error) {
	t := &turn{Agent: a, history: mend(history)}
	a.meter.forgetCount()
	room, recent := a.meter.room(), len(t.history)
	for i, message := range slices.Backward(t.history) {
		if isFromUser(message) {
			if tokens := messageTokens(t.history[i:]...); tokens <= room/8 && tokens < messageTokens(t.history[:i]...) {
				recent = i
			}
			break
		}
	}
	old := t.history[:recent]
	plan := a.planSummary(old, room)
	tokens := min(plan.notesTokens, (plan.saves+plan.notesTokens)/2)
	if len(plan.users) == 0 || tokens < leastNotes {
		return history, Compaction{}, ErrTooShort
	}
	notes, err := t.askForNotes(ctx, old, tokens)
	if notes == "" {
		return history, Compaction{}, cmp.Or(err, ErrEmptyReply)
	}
	done, err := t.replaceHistory(ctx, slices.Concat(plan.with(fit(notes, tokens)), t.history[recent:]))
	return t.history, done, err
}

func (t *turn) replaceHistory(ctx context.Context, shorter []model.Message) (Compaction, error) {
	if err := t.record(func(r Recorder) error { return r.Compaction(shorter) }); err != nil {
		return Compaction{}, err
	}
	before := t.meter.read(t.history).UsedTokens
	t.history, t.meter.announced = shorter, 0
	t.meter.forgetCount()
	after := t.meter.read(shorter)
	done := Compaction{TokensBefore: before, TokensAfter: after.UsedTokens}
	t.observe(ctx, done)
	t.emit(ContextUpdate(after))
	return done, nil
}

package agent

import (
	"context"
	"errors"
	"slices"

	"osagent/backend/model"
)

// callModelWithinWindow compacts before the window fills, and once more if the
// server says that it has.
func (t *turn) callModelWithinWindow(ctx context.Context) (model.Response, error) {
	use := t.meter.read(t.history)
	t.announce(ctx, use)
	if use.UsedTokens > t.meter.limit() {
		if _, err := t.compact(ctx); err != nil {
			return model.Response{}, err
		}
	}
	response, err := t.callModel(ctx)
	if !errors.Is(err, model.ErrContextOverflow) {
		return response, err
	}
	failure, ok := errors.AsType[*model.Error](err)
	if !ok {
		failure = &model.Error{}
	}
	t.meter.overflowed(failure.ContextWindow, failure.PromptTokens, t.history)
	t.announce(ctx, t.meter.read(t.history))
	if compacted, compactErr := t.compact(ctx); !compacted {
		return response, errors.Join(err, compactErr)
	}
	return t.callModel(ctx)
}

func (t *turn) announce(ctx context.Context, use ContextUse) {
	cross := func(level int, crossed bool, event Event) {
		if crossed && t.meter.announced < level {
			t.meter.announced = level
			t.emit(event)
			t.observe(ctx, event)
		}
	}
	cross(1, use.Percent >= t.config.WarningPercent, ContextWarning(use))
	cross(2, use.UsedTokens > t.meter.limit(), ContextCritical(use))
}

// compact shortens the history, by the mildest means that will do, and reports whether it
// could. It costs the prompt cache, so it aims to free half of the room, and be rare.
func (t *turn) compact(ctx context.Context) (bool, error) {
	room, shorter := t.meter.room(), slices.Clone(t.history)
	excess := func(allowed int) int { return messageTokens(shorter...) - allowed }
	clipUnanswered(shorter, room)
	recent := recentStart(shorter, room/4)
	trim(shorter[:recent], excess(room/2))
	if excess(room/2) > 0 {
		if plan := t.planSummary(shorter[:recent], room); plan.saves > room/8 {
			notes, err := t.summarise(ctx, t.history[:recent], plan.notesTokens)
			if err != nil {
				return false, err
			}
			shorter = slices.Concat(plan.with(notes), shorter[recent:])
		}
	}
	if last := lastStep(shorter); last >= 0 && excess(room) > 0 {
		// The images of a new message are what it is about, so they go one at a time, and last.
		var shown []model.Image
		if shorter[last].Role == model.User {
			shown, shorter[last].Images = shorter[last].Images, nil
		}
		trim(shorter[:last+1], excess(room*3/4)+imageTokens(shown))
		t.restoreImages(&shorter[last], shown, -excess(room))
		clipResults(shorter[last+1:], excess(room*7/8))
	}
	if messageTokens(shorter...) >= messageTokens(t.history...) {
		return false, nil
	}
	_, err := t.replaceHistory(ctx, shorter)
	return err == nil, err
}

// recentStart returns where the latest steps that fit in so many tokens begin. The last
// is always among them, and a call is never parted from its result.
func recentStart(history []model.Message, tokens int) int {
	start := max(lastStep(history), 0)
	for i, message := range slices.Backward(history) {
		if tokens -= messageTokens(message); tokens < 0 {
			break
		}
		if message.Role != model.Tool {
			start = i
		}
	}
	return start
}

package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"osagent/backend/agent"
	"osagent/backend/internal/ids"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Compact starts a run that has no message, and only summarises the chat for the model. The log stays whole.
func (e *Engine) Compact(chatID string) (started protocol.Started, err error) {
	started.Run = ids.New()
	return started, e.with(chatID, func(c *chat) error {
		return e.startRun(c, func(r *run) error {
			switch {
			case len(c.log) == 0:
				return agent.ErrTooShort
			case c.log.State() == protocol.Waiting:
				return errors.New("this chat is waiting for your answer; give it or stop the run, and compact then")
			}
			return c.append(started.Run, protocol.RunStarted{Origin: e.options.Origin, Model: r.model.Name})
		})
	})
}

func (r *run) compact(ctx context.Context, session *agent.Agent, history []model.Message) error {
	_, done, err := session.Compact(ctx, history)
	if errors.Is(err, agent.ErrTooShort) {
		return r.append(protocol.Notice{Text: "The chat is too short for a summary to save anything."})
	} else if err != nil {
		return err
	}
	return r.append(protocol.Notice{Text: fmt.Sprintf("The context went from about %s tokens to %s.", humanize.Comma(int64(done.TokensBefore)), humanize.Comma(int64(done.TokensAfter)))})
}

package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"osagent/backend/model"
)

// turn is the work between a user's message and its answer.
type turn struct {
	*Agent
	history   []model.Message
	callLimit int
	// withoutTools is set for the last model call after the limit was not raised.
	withoutTools bool
	truncations  int
	// final is the Answer of the call that ran last.
	final string
}

// maxTruncations is how many cut-off calls the model may make, and be told of, in a turn.
const maxTruncations = 2

func (t *turn) loop(ctx context.Context) (string, error) {
	for {
		if err := t.answerCalls(ctx); err != nil {
			return "", err
		}
		if t.final != "" {
			return t.final, t.addReply(model.Message{Role: model.Assistant, Content: t.final}, model.Usage{}, false)
		}
		response, err := t.callModelWithinWindow(ctx)
		if err != nil {
			return "", err
		}
		if t.withoutTools {
			response.Message.ToolCalls = nil
		}
		reply := response.Message
		if len(reply.ToolCalls) == 0 {
			return reply.Content, t.acceptAnswer(response)
		}
		if err := t.acceptCalls(response); err != nil {
			return "", err
		}
	}
}

func (t *turn) acceptAnswer(response model.Response) error {
	var problem error
	blank := strings.TrimSpace(response.Message.Content) == ""
	if response.Truncated {
		problem = ErrTruncated
	} else if blank {
		problem = ErrEmptyReply
	}
	if blank {
		return problem
	}
	return errors.Join(problem, t.addReply(response.Message, response.Usage, response.Truncated))
}

// acceptCalls adds a reply with calls, and answers at once those that cannot run.
func (t *turn) acceptCalls(response model.Response) error {
	refusals := mendCalls(&response.Message, t.history, response.Truncated)
	if err := t.addReply(response.Message, response.Usage, false); err != nil {
		return err
	}
	for _, call := range response.Message.ToolCalls {
		if reason, refused := refusals[call.ID]; refused {
			if err := t.refuse(reason, call); err != nil {
				return err
			}
		}
	}
	if response.Truncated {
		if t.truncations++; t.truncations > maxTruncations {
			return ErrTruncated
		}
	}
	return nil
}

func (t *turn) addReply(message model.Message, usage model.Usage, partial bool) error {
	if err := t.record(func(r Recorder) error { return r.Reply(message, usage, partial) }); err != nil {
		return err
	}
	t.history = append(t.history, message)
	if usage.PromptTokens > 0 {
		t.meter.count(usage.PromptTokens+usage.CompletionTokens, len(t.history))
		t.emit(Usage{usage})
	}
	t.emit(ContextUpdate(t.meter.read(t.history)))
	return nil
}

func (t *turn) callModel(ctx context.Context) (model.Response, error) {
	request := model.Request{Messages: t.history, Tools: t.specs}
	if t.config.System != "" {
		request.Messages = slices.Concat([]model.Message{{Role: model.System, Content: t.config.System}}, t.history)
	}
	if t.withoutTools {
		request.Tools = nil
	}
	t.observe(ctx, PreModel{Request: request})
	var text, reasoning strings.Builder
	start := time.Now()
	response, err := t.config.Client.Stream(ctx, request, func(delta model.Delta) {
		if delta.Retry != nil {
			text.Reset()
			reasoning.Reset()
			t.emit(Retry{*delta.Retry})
		}
		if delta.Reasoning != "" {
			reasoning.WriteString(delta.Reasoning)
			t.emit(ReasoningDelta{Delta: delta.Reasoning})
		}
		if delta.Text != "" {
			text.WriteString(delta.Text)
			t.emit(TextDelta{Delta: delta.Text})
		}
	})
	response.Message.Role = model.Assistant
	t.observe(ctx, PostModel{Response: response, Latency: time.Since(start), Err: err})
	if err != nil && ctx.Err() != nil && strings.TrimSpace(text.String()) != "" {
		// The user has read this much, so it stays in the conversation.
		partial := model.Message{Role: model.Assistant, Content: text.String(), Reasoning: reasoning.String()}
		err = errors.Join(err, t.addReply(partial, model.Usage{}, true))
	}
	return response, err
}

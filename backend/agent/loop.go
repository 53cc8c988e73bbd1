package agent

import (
	"context"
	"errors"
	"strings"
	"time"

	"osagent/backend/model"
)

// turn is the work between a user's message and its answer.
type turn struct {
	*Agent
	history    []model.Message
	callLimit  int
	repetition *repetition
	// withoutTools is set for the last model call, after a loop or a limit that was not raised.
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
		if err := t.listen(); err != nil {
			return "", err
		}
		t.withoutTools = t.withoutTools || t.repetition.stuck
		response, err := t.callModelWithinAbilities(ctx)
		if err != nil {
			return "", err
		}
		if t.withoutTools {
			response.Message.ToolCalls = nil
		}
		switch reply := response.Message; {
		case len(reply.ToolCalls) > 0:
			err = t.acceptCalls(response)
		case t.deservesNudge(response):
			t.emit(Repair{Kind: "empty_reply"})
			err = t.addReply(reply, response.Usage, false) // request adds the nudge
		case !response.Truncated && t.nudgeToAct(t.history, reply) != "":
			t.emit(Repair{Kind: "no_call"})
			err = t.addReply(reply, response.Usage, false)
		default:
			return reply.Content, t.acceptAnswer(response)
		}
		if err != nil {
			return "", err
		}
	}
}

// deservesNudge is true of an empty reply, unless the one before it was empty too.
func (t *turn) deservesNudge(response model.Response) bool {
	again := len(t.history) > 0 && isEmpty(t.history[len(t.history)-1])
	return isEmpty(response.Message) && !again && !response.Truncated && !t.config.NoRepair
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
	t.repetition.step++
	for _, call := range response.Message.ToolCalls {
		if reason, refused := refusals[call.ID]; refused {
			if err := t.answer(call, t.watch(call, Block(reason), 0)); err != nil {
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
	if usage.PromptTokens > 0 {
		t.meter.count(usage.PromptTokens, t.history)
		t.emit(Usage{usage})
	}
	t.history = append(t.history, message)
	t.emit(ContextUpdate(t.meter.read(t.history)))
	return nil
}

func (t *turn) callModel(ctx context.Context) (model.Response, error) {
	tools := t.specs
	if t.withoutTools {
		tools = nil
	}
	stream := t.newStream()
	response, err := t.send(ctx, t.request(t.history, tools), stream.add)
	if err == nil && !t.config.NoRepair {
		response.Message = stream.repair(response.Message, response.Truncated)
	}
	if err != nil && ctx.Err() != nil && strings.TrimSpace(stream.text.String()) != "" {
		// The user has read this much, so it stays in the conversation.
		partial := model.Message{Role: model.Assistant, Content: stream.text.String(), Reasoning: stream.reasoning.String()}
		err = errors.Join(err, t.addReply(partial, model.Usage{}, true))
	}
	return response, err
}

func (a *Agent) send(ctx context.Context, request model.Request, onDelta func(model.Delta)) (model.Response, error) {
	a.observe(ctx, PreModel{Request: request})
	start := time.Now()
	response, err := a.config.Client.Stream(ctx, request, onDelta)
	response.Message.Role = model.Assistant
	a.observe(ctx, PostModel{Response: response, Latency: time.Since(start), Err: err})
	return response, err
}

package privacy

import (
	"context"
	"slices"
	"strings"

	"osagent/backend/internal/pii"
	"osagent/backend/model"
)

// explanation ends the system text whether or not anything is hidden yet, so that it never changes.
const explanation = "Private values are shown to you as a kind in capitals, such as EMAIL or SECRET, an underscore and 8 characters. " +
	"Use these as the values themselves, copied exactly, in replies and tool calls: the real ones are put back on the user's computer."

// ImagesNotice tells the user why a model was not shown a picture.
const ImagesNotice = "The privacy filter cannot look into images, so the model has only the file's name. Settings → Privacy, or privacy.sendImages, lets them through."

// Around returns a client whose callers see only real values, and whose server only placeholders.
func (f *Filter) Around(next model.Client) model.Client { return client{f, next} }

type client struct {
	*Filter
	next model.Client
}

func (c client) Stream(ctx context.Context, request model.Request, onDelta func(model.Delta)) (model.Response, error) {
	request, err := c.maskRequest(ctx, request)
	if err != nil {
		return model.Response{}, err
	}
	text, reasoning := restorer{filter: c.Filter}, restorer{filter: c.Filter}
	send := func(delta model.Delta) {
		if delta != (model.Delta{}) {
			onDelta(delta)
		}
	}
	response, err := c.next.Stream(ctx, request, func(delta model.Delta) {
		if delta.Retry != nil {
			text.held, reasoning.held = "", ""
		}
		if delta.Reasoning = reasoning.add(delta.Reasoning); delta.Text != "" { // the reasoning is over
			send(model.Delta{Reasoning: delta.Reasoning + reasoning.flush()})
			delta.Text, delta.Reasoning = text.add(delta.Text), ""
		}
		send(delta)
	})
	send(model.Delta{Reasoning: reasoning.flush()})
	send(model.Delta{Text: text.flush()})
	reply := &response.Message
	reply.Content, reply.Reasoning = c.Restore(reply.Content), c.Restore(reply.Reasoning)
	for i, call := range reply.ToolCalls {
		reply.ToolCalls[i].Name, reply.ToolCalls[i].Arguments = c.Restore(call.Name), c.Restore(call.Arguments)
	}
	return response, err
}

// restorer holds back the end of a stream for as long as that may be the start of a placeholder.
type restorer struct {
	filter *Filter
	held   string
}

func (r *restorer) add(piece string) string {
	text := r.held + piece
	ready := len(text) - unfinished(text)
	r.held = text[ready:]
	return r.filter.Restore(text[:ready])
}

func (r *restorer) flush() string {
	text := r.held
	r.held = ""
	return r.filter.Restore(text)
}

func (f *Filter) maskRequest(ctx context.Context, request model.Request) (model.Request, error) {
	var texts []string
	rewrite(request, func(text string) string {
		texts = append(texts, text)
		return text
	})
	texts, err := f.Mask(ctx, texts)
	if err != nil {
		return request, err
	}
	request = rewrite(request, func(string) (masked string) {
		masked, texts = texts[0], texts[1:]
		return masked
	})
	for i := range request.Messages {
		if !f.settings.SendImages {
			request.Messages[i].Images = nil
		}
	}
	if len(request.Messages) == 0 || request.Messages[0].Role != model.System {
		request.Messages = slices.Insert(request.Messages, 0, model.Message{Role: model.System})
	}
	request.Messages[0].Content = strings.TrimLeft(request.Messages[0].Content+"\n\n"+explanation, "\n")
	return request, nil
}

// rewrite returns a copy of a request with each of its texts changed, always in the same order.
func rewrite(request model.Request, change func(string) string) model.Request {
	request.Messages, request.Tools = slices.Clone(request.Messages), slices.Clone(request.Tools)
	for i := range request.Tools {
		request.Tools[i].Description = change(request.Tools[i].Description)
	}
	for i := range request.Messages {
		message := &request.Messages[i]
		message.Content, message.Reasoning, message.ToolCalls = change(message.Content), change(message.Reasoning), slices.Clone(message.ToolCalls)
		for j, call := range message.ToolCalls {
			message.ToolCalls[j].Name, message.ToolCalls[j].Arguments = change(call.Name), pii.RewriteJSON(call.Arguments, change)
		}
	}
	return request
}

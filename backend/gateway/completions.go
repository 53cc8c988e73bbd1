package gateway

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"osagent/backend/engine"
	"osagent/backend/gateway/internal/completion"
	"osagent/backend/protocol"
)

func (g *gateway) listModels(r *http.Request, _ none) (completion.Models, error) {
	names := []string{engine.DefaultAgent}
	for _, agent := range g.engine.Agents().List() {
		names = append(names, agent.Name)
	}
	models := completion.Models{Object: "list", Data: []completion.Model{}}
	for _, name := range names {
		if g.session(r).mayUse(name) {
			models.Data = append(models.Data, completion.Model{ID: name, Object: "model", OwnedBy: "osagent"})
		}
	}
	return models, nil
}

func (g *gateway) getModel(r *http.Request, _ none) (completion.Model, error) {
	return g.findModel(r, r.PathValue("model"))
}

func (g *gateway) findModel(r *http.Request, name string) (completion.Model, error) {
	models, err := g.listModels(r, none{})
	var names []string
	for _, model := range models.Data {
		if names = append(names, model.ID); engine.AgentName(model.ID) == engine.AgentName(name) {
			return model, err
		}
	}
	return completion.Model{}, statusError{http.StatusNotFound, fmt.Sprintf("the model must be an agent, one of %q, and %.100q is not", names, name)}
}

// turn is one request for a completion.
type turn struct {
	session
	request completion.Request
	watcher *engine.Watcher
	answer  completion.Answer
	// unanswered is the question to put again, to a caller whose yes does not count.
	unanswered []protocol.Event
}

func (g *gateway) complete(w http.ResponseWriter, r *http.Request) {
	t := &turn{session: g.session(r)}
	defer func() {
		if t.watcher != nil {
			t.watcher.Close()
		}
	}()
	if err := g.begin(w, r, t); err != nil {
		fail(w, r, err)
		return
	}
	w.Header().Set("X-Should-Retry", "false") // OpenAI's clients would have the task done again
	header := completion.Header{ID: "chatcmpl-" + rand.Text(), Object: "chat.completion", Created: time.Now().Unix(), Model: t.request.Model}
	if t.request.Stream {
		header.Object += ".chunk"
		t.stream(r.Context(), newEventStream(w), header)
	} else if err := t.follow(r.Context(), nil, func(completion.Delta) error { return nil }); err != nil {
		fail(w, r, err)
	} else {
		said := completion.Choice{Message: completion.Said{Role: "assistant", Content: t.answer.Final()}, FinishReason: "stop"}
		reply(w, http.StatusOK, completion.Whole{Header: header, Choices: []completion.Choice{said}, Usage: t.answer.Usage, OSagent: t.answer.Outcome})
	}
}

func (g *gateway) begin(w http.ResponseWriter, r *http.Request, t *turn) error {
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes)).Decode(&t.request); err != nil {
		return unreadable(err)
	}
	model, err := g.findModel(r, cmp.Or(t.request.Model, t.key.Agent))
	if err := cmp.Or(t.request.Check(), err); err != nil {
		return err
	}
	t.request.Model, t.answer.MayApprove = model.ID, t.mayApprove()
	return t.exclusively(func() error { return t.start(r.Context()) })
}

// start gives the last message to the chat that the others came from or, failing that, to a new one.
func (t *turn) start(ctx context.Context) error {
	thread, err := t.engine.Keys().FindThread(t.key.ID, t.request.Before())
	if err != nil {
		return err
	}
	if thread.Chat != "" {
		log, err := t.watch(ctx, thread.Chat)
		if err != nil {
			return err
		}
		wentOn := func(entry protocol.Entry) bool {
			_, isMessage := entry.Body.Value.(protocol.UserMessage)
			return isMessage && entry.Seq > thread.Seq
		}
		if len(log) > 0 && !slices.ContainsFunc(log, wentOn) {
			return t.goOn(ctx, log[len(log)-1], thread)
		}
		t.watcher.Close()
		t.watcher = nil
	}
	chat, err := t.createChat(protocol.NewChat{Agent: t.request.Model, Origin: protocol.APIOrigin})
	if err != nil {
		return err
	}
	if _, err = t.watch(ctx, chat.ID); err == nil {
		err = t.send(t.request.Preface())
	}
	if err != nil {
		_ = t.engine.DeleteChat(chat.ID) // an empty one is never listed
	}
	return err
}

func (t *turn) watch(ctx context.Context, chat string) (log []protocol.Entry, err error) {
	if t.watcher, err = t.engine.Watch(chat); err != nil {
		return nil, err
	}
	events, err := t.watcher.Next(ctx)
	if err != nil {
		return nil, err
	}
	t.answer.Outcome.Chat = chat
	return events[0].(protocol.Snapshot).Entries, nil
}

// goOn takes a message as an answer only to the very question that the client was shown.
func (t *turn) goOn(ctx context.Context, last protocol.Entry, thread engine.Thread) error {
	question, waiting := last.Body.Value.(protocol.Question)
	message, shown := t.request.Last(), last.Seq == thread.Seq
	t.answer.Outcome.Run = last.Run
	switch {
	case waiting && shown && question.Kind == protocol.Clarify:
		return t.session.answer(ctx, thread.Chat, protocol.Answer{QuestionID: question.ID, Approved: true, Text: message.Text()})
	case !waiting || !message.IsYes():
		return t.send("")
	case shown && t.mayApprove():
		return t.session.answer(ctx, thread.Chat, protocol.Answer{QuestionID: question.ID, Approved: true, Scope: protocol.Once})
	}
	t.unanswered = []protocol.Event{last}
	return nil
}

func (t *turn) send(preface string) error {
	files, err := t.request.Last().Files()
	if err != nil {
		return err
	}
	message := protocol.Message{Text: t.request.Last().Text(), Preface: preface}
	for _, file := range files {
		staged, err := t.engine.Composer().Upload(file.Name, bytes.NewReader(file.Data))
		if err != nil {
			return err
		}
		message.Attachments = append(message.Attachments, staged.Path)
	}
	started, err := t.submit(t.answer.Outcome.Chat, message)
	t.answer.Outcome.Run = started.Run
	return err
}

// follow passes on the answer's deltas until it is complete. If the client leaves first, the run is stopped.
func (t *turn) follow(ctx context.Context, stream *eventStream, send func(completion.Delta) error) (err error) {
	chat := t.answer.Outcome.Chat
	for events := t.unanswered; t.answer.Seq == 0 && err == nil; {
		if len(events) == 0 {
			events, err = stream.await(ctx, t.watcher)
			continue
		}
		if delta := t.answer.Take(events[0]); delta != (completion.Delta{}) {
			err = send(delta)
		}
		events = events[1:]
	}
	if err != nil {
		_ = t.engine.Stop(chat) // it may be gone
		return err
	} else if t.answer.Problem != "" {
		return statusError{http.StatusBadGateway, t.answer.Problem}
	}
	text := t.answer.Final()
	if stream != nil {
		text = t.answer.Streamed()
	}
	return t.engine.Keys().SaveThread(t.request.After(text), engine.Thread{Chat: chat, Seq: t.answer.Seq})
}

func (t *turn) stream(ctx context.Context, stream *eventStream, header completion.Header) {
	send := func(delta completion.Delta) error {
		return sendEvent(stream, "", completion.Chunk{Header: header, Choices: []completion.ChunkChoice{{Delta: delta}}})
	}
	// A write fails only if the client has gone, which follow finds out for itself.
	_ = send(completion.Delta{Role: "assistant"})
	if err := t.follow(ctx, stream, send); err != nil {
		_ = sendEvent(stream, "", openAIFailure(err))
		return
	}
	_ = sendEvent(stream, "", completion.Chunk{Header: header, Choices: []completion.ChunkChoice{{FinishReason: new("stop")}}, OSagent: &t.answer.Outcome})
	if t.request.StreamOptions.IncludeUsage {
		_ = sendEvent(stream, "", completion.Chunk{Header: header, Choices: []completion.ChunkChoice{}, Usage: &t.answer.Usage})
	}
	_ = stream.write("data: [DONE]")
}

package engine

import (
	"context"
	"errors"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/workspace"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Warm loads the managed model, and has it read what every new chat starts with, so
// that the first message finds that in the cache. It loads nothing on battery, sends nothing to
// any other server, and does nothing while a run or another warm-up is under way in this process.
func (e *Engine) Warm(ctx context.Context) error {
	settings, err := e.settings()
	if err != nil || !settings.Model.Managed() || e.advancing.Load() > 0 || !e.warming.TryLock() {
		return err
	}
	defer e.warming.Unlock()
	r := &run{engine: e, chat: &chat{}, settings: settings}
	if r.model, err = provider.Resolve(e.dir, settings); err != nil {
		return err
	}
	r.model.Priority, r.model.Account = llama.Optional, e.account(protocol.ForWarmUp)
	pinned, _ := r.pinned()
	setup, err := r.connect(ctx, pinned, func(string) {})
	if err != nil {
		return err
	}
	// An agent builds the request, so that it is the very same bytes as a chat's.
	setup.Client = readOnly{setup.Client}
	if _, err = agent.New(setup).Run(ctx, workspace.Opening(time.Now(), e.userFolders()), nil); errors.Is(err, errRead) {
		return nil
	}
	return err
}

var errRead = errors.New("the prompt has been read")

// readOnly has the server read a request, and ends the turn there.
type readOnly struct{ model.Client }

func (c readOnly) Stream(ctx context.Context, request model.Request, _ func(model.Delta)) (model.Response, error) {
	request.MaxTokens = 1 // llama-server makes one even if asked for none
	_, err := c.Client.Stream(ctx, request, func(model.Delta) {})
	if err == nil {
		err = errRead
	}
	return model.Response{}, err
}

package engine

import (
	"context"
	"errors"

	"osagent/backend/internal/models"
	"osagent/backend/internal/provider"
	"osagent/backend/protocol"
)

// Library lists, downloads and removes the models that run on this computer.
type Library = models.Library

// Profiles lists, tests and saves the servers that a model can be on.
type Profiles = provider.Profiles

// ErrPaused ends a download that was paused.
var ErrPaused = models.ErrPaused

// Models returns the engine's Library, whose downloads pause when the engine closes.
func (e *Engine) Models() *Library { return e.models }

// Providers returns the data folder's Profiles.
func (e *Engine) Providers() Profiles { return Profiles{Dir: e.dir, Ledger: e.Ledger()} }

// CanChooseModel says why a choice would have no effect in this process.
func (e *Engine) CanChooseModel() error {
	if e.Overrides().NamesModel() {
		return errors.New("the model was set by --model, --model-url or --provider; restart OSagent without them to change it")
	}
	return nil
}

// ChooseModel checks a model and saves it as the one to use.
func (e *Engine) ChooseModel(ctx context.Context, choice protocol.ModelChoice) error {
	if err := e.CanChooseModel(); err != nil {
		return err
	}
	return e.Providers().Choose(ctx, choice)
}

// UnloadModel frees the managed model's memory, until a message needs it again.
func (e *Engine) UnloadModel(ctx context.Context) error { return e.keeper.Unload(ctx) }

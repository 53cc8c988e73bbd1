package learn

import (
	"context"
	"errors"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/ledger"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/memory"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/skills"
	"osagent/backend/internal/store"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Service decides whether, when and with which model to learn.
type Service struct {
	Dir      datadir.Dir
	Store    *store.Store
	Account  ledger.Account
	Settings func() (config.Config, error)
	Memory   func(config.Config) memory.Memory
	Skills   func(config.Config) skills.Shelf
	Connect  func(context.Context, provider.Model) (agent.Config, error)
}

// learner fails if there is no model that the settings let it use. Unless it is asked for, it waits for the user's requests and for mains power.
func (s Service) learner(asked bool) (Learner, error) {
	settings, err := s.Settings()
	if err != nil {
		return Learner{}, err
	}
	settings.Agent.Thinking = false
	chosen, err := provider.Resolve(s.Dir, settings)
	switch {
	case err != nil:
		return Learner{}, err
	case settings.Memory.Learn == config.LearnNever && !asked:
		return Learner{}, errors.New("learning is switched off")
	case chosen.RemoteHost != "" && settings.Memory.Learn != config.LearnAlways:
		return Learner{}, errors.New("learning would send chats to " + chosen.RemoteHost + " again, which is allowed only if memory.learn is always")
	}
	if chosen.Account = s.Account; !asked {
		chosen.Priority = llama.Optional
	}
	learner := Learner{Store: s.Store, Memory: s.Memory(settings), Skills: s.Skills(settings), Progress: func(int, int) {}}
	if chosen.RemoteHost != "" {
		learner.OnlyChatsWith = chosen.Name
	}
	learner.Connect = func(ctx context.Context) (agent.Config, error) { return s.Connect(ctx, chosen) }
	return learner, nil
}

// Overview returns a memory's files, and what waits to be accepted or learnt from.
func (s Service) Overview(known memory.Memory) (protocol.Memory, error) {
	suggestions, suggestionsErr := known.Suggestions()
	unlearnt, unlearntErr := known.Unlearnt()
	overview := protocol.Memory{Files: known.Read(), Suggestions: suggestions, Unlearnt: len(unlearnt)}
	if _, err := s.learner(false); err != nil {
		overview.NotLearning = err.Error()
	}
	return overview, errors.Join(suggestionsErr, unlearntErr)
}

// Now goes over the idle chats at once.
func (s Service) Now(ctx context.Context, progress func(number, of int)) (protocol.Learnt, error) {
	learner, err := s.learner(true)
	if err != nil {
		return protocol.Learnt{}, err
	}
	learner.Progress = progress
	return learner.Pass(ctx)
}

// Run learns whenever all chats have gone quiet, until changes closes or ctx ends.
func (s Service) Run(ctx context.Context, changes <-chan protocol.Change) {
	schedule{Changes: changes, LastActive: s.Store.LastActive, Idle: s.idle, Pass: s.passIfFree}.Run(ctx)
}

func (s Service) idle() time.Duration {
	settings, err := s.Settings()
	if err != nil {
		settings = config.Default()
	}
	return time.Duration(settings.Memory.IdleSeconds) * time.Second
}

func (s Service) passIfFree(ctx context.Context) error {
	learner, cannot := s.learner(false)
	switch {
	case cannot != nil: // a change of the settings wakes it again
		return nil
	case s.Store.AnyRunning():
		return errors.New("a long step is under way") // whose end wakes it too
	}
	_, err := learner.Pass(ctx)
	return err
}

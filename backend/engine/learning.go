package engine

import (
	"context"
	"errors"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/learn"
	"osagent/backend/internal/llama"
	"osagent/backend/internal/memory"
	"osagent/backend/internal/notefile"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/revised"
	"osagent/backend/internal/skills"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// What lasts from chat to chat.
type (
	// Memory is the two files, the facts and the summaries.
	Memory = memory.Memory
	// MemoryEdit adds, replaces or removes one line.
	MemoryEdit = memory.Edit
	// Shelf is the skills and their drafts.
	Shelf = skills.Shelf
)

// ByUser is the author of what the user asks a front door to change.
var ByUser = revised.User

// Errors of Memory and of the Shelf.
var (
	ErrNoFact     = memory.ErrNoFact
	ErrNoSkill    = skills.ErrNoSkill
	ErrNoRevision = revised.ErrNoRevision
	ErrChanged    = notefile.ErrChanged
)

// lasting is the settings or, so that memory and skills can still be looked at, the defaults.
func (e *Engine) lasting() config.Config {
	if settings, err := e.settings(); err == nil {
		return settings
	}
	return config.Default()
}

// revisedFiles gives a trial an empty memory and the bundled skills, in its own folder.
func (e *Engine) revisedFiles() revised.Files {
	if e.options.Trial == "" {
		return revised.Files{Dir: e.dir, DB: e.saved.DB()}
	}
	dir, _ := datadir.At(e.options.Trial + "-data") // without it, a trial's memory fails when it is used
	return revised.Files{Dir: dir, DB: e.store.DB()}
}

func (e *Engine) learnt() { e.news.Changed(protocol.LearntChanged) }

func (e *Engine) memoryWith(settings config.Config) Memory {
	return Memory{Files: e.revisedFiles(), Settings: settings.Memory, Changed: e.learnt}
}

func (e *Engine) shelfWith(settings config.Config) Shelf {
	return Shelf{Files: e.revisedFiles(), Settings: settings.Skills, Changed: e.learnt}
}

// Memory returns it, under the present settings.
func (e *Engine) Memory() Memory { return e.memoryWith(e.lasting()) }

// Skills returns them, under the present settings.
func (e *Engine) Skills() Shelf { return e.shelfWith(e.lasting()) }

func (e *Engine) skillsOf(agent string) Shelf {
	settings, _ := e.settingsFor(agent) // a run has reported the problem
	return e.shelfWith(settings)
}

// MemoryOf returns the memory that a protocol.Chat.MemoryOf names.
func (e *Engine) MemoryOf(owner string) (Memory, error) {
	if owner = AgentName(owner); owner == "" {
		return e.Memory().Of(""), nil
	}
	_, err := e.Agents().Find(owner)
	return e.Memory().Of(owner), err
}

// SameSkill reports whether two names are one skill's.
func SameSkill(a, b string) bool { return skills.Fold(a) == skills.Fold(b) }

// Remembered returns the memory files, and what waits.
func (e *Engine) Remembered() (protocol.Memory, error) { return e.Overview(e.Memory()) }

// Overview is Remembered for any memory.
func (e *Engine) Overview(known Memory) (protocol.Memory, error) {
	suggestions, suggestionsErr := known.Suggestions()
	unlearnt, unlearntErr := known.Unlearnt()
	overview := protocol.Memory{Files: known.Read(), Suggestions: suggestions, Unlearnt: len(unlearnt)}
	if _, err := e.learner(false); err != nil {
		overview.NotLearning = err.Error()
	}
	return overview, errors.Join(suggestionsErr, unlearntErr)
}

// learner fails if there is no model that the settings let it use. Unless it is asked for, it waits for the user's requests and for mains power.
func (e *Engine) learner(asked bool) (learn.Learner, error) {
	settings, err := e.settingsFor("")
	if err != nil {
		return learn.Learner{}, err
	}
	settings.Agent.Thinking = false
	chosen, err := provider.Resolve(e.dir, settings)
	switch {
	case err != nil:
		return learn.Learner{}, err
	case settings.Memory.Learn == config.LearnNever && !asked:
		return learn.Learner{}, errors.New("learning is switched off")
	case chosen.RemoteHost != "" && settings.Memory.Learn != config.LearnAlways:
		return learn.Learner{}, errors.New("learning would send chats to " + chosen.RemoteHost + " again, which is allowed only if memory.learn is always")
	}
	if chosen.Account = e.account(protocol.ForLearning); !asked {
		chosen.Priority = llama.Optional
	}
	learner := learn.Learner{Store: e.saved, Memory: e.memoryWith(settings), Skills: e.shelfWith(settings), Progress: func(int, int) {}}
	if chosen.RemoteHost != "" {
		learner.OnlyChatsWith = chosen.Name
	}
	learner.Connect = func(ctx context.Context) (agent.Config, error) {
		return chosen.Connect(ctx, e.keeper, &e.servers, e.Privacy(), func(string) {})
	}
	return learner, nil
}

// Learn goes over the idle chats now.
func (e *Engine) Learn(ctx context.Context, progress func(number, of int)) (protocol.Learnt, error) {
	learner, err := e.learner(true)
	if err != nil {
		return protocol.Learnt{}, err
	}
	learner.Progress = progress
	return learner.Pass(ctx)
}

// KeepLearning does so in the background whenever all chats have gone quiet, until the engine closes.
func (e *Engine) KeepLearning() {
	changes, stop := e.news.Watch()
	schedule := learn.Schedule{
		Changes: changes, LastActive: e.saved.LastActive,
		Idle: func() time.Duration { return time.Duration(e.lasting().Memory.IdleSeconds) * time.Second },
		Pass: func(ctx context.Context) error {
			learner, cannot := e.learner(false)
			switch {
			case cannot != nil: // a change of the settings wakes it again
				return nil
			case e.saved.AnyRunning():
				return errors.New("a long step is under way") // whose end wakes it too
			}
			_, err := learner.Pass(ctx)
			return err
		},
	}
	e.runs.Go(func() {
		defer stop()
		schedule.Run(e.ctx)
	})
}

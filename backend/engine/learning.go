package engine

import (
	"context"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/learn"
	"osagent/backend/internal/memory"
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

// ErrNoSkill means that the Shelf has none of that name.
var ErrNoSkill = skills.ErrNoSkill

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

func (e *Engine) memoryWith(settings config.Config) Memory {
	return Memory{Files: e.revisedFiles(), Settings: settings.Memory, Changed: e.teller(protocol.LearntChanged)}
}

func (e *Engine) shelfWith(settings config.Config) Shelf {
	return Shelf{Files: e.revisedFiles(), Settings: settings.Skills, Changed: e.teller(protocol.LearntChanged)}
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

// Learning returns what goes over the idle chats.
func (e *Engine) Learning() learn.Service {
	return learn.Service{
		Dir: e.dir, Store: e.saved, Account: e.account(protocol.ForLearning), Memory: e.memoryWith, Skills: e.shelfWith,
		Settings: func() (config.Config, error) { return e.settingsFor("") },
		Connect: func(ctx context.Context, chosen provider.Model) (agent.Config, error) {
			return chosen.Connect(ctx, e.keeper, &e.servers, e.Privacy(), func(string) {})
		},
	}
}

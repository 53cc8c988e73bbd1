package engine

import (
	"osagent/backend/agent"
	"osagent/backend/internal/hooks"
	"osagent/backend/internal/shellrules"
	"osagent/backend/protocol"
)

// HookBook is the hooks in config.json.
type HookBook = hooks.Book

// Hooks returns them.
func (e *Engine) Hooks() HookBook { return HookBook{Dir: e.dir} }

// hookSession is nil for a trial.
func (e *Engine) hookSession(c *chat) *hooks.Session {
	if e.options.Trial != "" {
		return nil
	}
	return &hooks.Session{Dir: e.dir, Chat: c.id, Workspace: c.folder, OutputDir: c.outputDir(), Observers: &e.observers}
}

// hooks returns the user's and then the built-in ones, and tells the chat of any that do not work.
func (r *run) hooks() agent.Hooks {
	own := agent.Hooks{PreTool: []agent.PreToolHook{shellrules.Hook(r.place)}}
	if r.chat.hooks == nil {
		return own
	}
	set := hooks.Parse(r.settings.Hooks)
	for _, problem := range hooks.Problems(r.engine.dir, set) {
		r.noteOnce(protocol.Notice{Text: problem})
	}
	return r.chat.hooks.Around(set, own)
}

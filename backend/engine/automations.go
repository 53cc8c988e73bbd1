package engine

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"osagent/backend/internal/automation"
	"osagent/backend/internal/config"
	"osagent/backend/internal/folderwatch"
	"osagent/backend/internal/inbox"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/webhook"
	"osagent/backend/protocol"
)

// AutomationBook is the automations and their histories.
type AutomationBook = automation.Book

// KeptRuns is how many lines an automation's history has at most.
const KeptRuns = automation.KeptRuns

// Automations returns the book.
func (e *Engine) Automations() AutomationBook {
	return AutomationBook{
		DB: e.saved.DB(), Clock: e.options.Clock, Folder: e.realWorkspace, Stop: e.stopFor, Watched: folderwatch.Folders{Hidden: e.fence().Hidden},
		Agent: e.Agents().Known, Ended: inbox.Record, Changed: e.teller(protocol.AutomationsChanged),
	}
}

func (e *Engine) beginAutomation(start automation.Start) error {
	_, err := e.store.Chat(start.Chat)
	if errors.Is(err, ErrNoChat) {
		_, err = e.CreateChat(start.NewChat())
	}
	if err != nil {
		return err
	}
	err = e.with(start.Chat, func(c *chat) error {
		message, err := start.Message(c.session)
		if err != nil {
			return err
		}
		return e.sendAs(c, start.Run, message)
	})
	if err != nil && e.ctx.Err() == nil {
		_ = e.DeleteChat(start.Chat) // an empty one is never listed
	}
	return err
}

// releaseChat ends the jobs and the shell of an idle chat, unless it is on a screen.
func (e *Engine) releaseChat(id string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if c := e.chats[id]; c != nil {
		c.unattended = true
		c.unused.Reset(c.patience())
	}
}

// discardChat keeps one that has left the archive, is pinned, or has files in its scratch folder.
func (e *Engine) discardChat(id string) {
	stored, err := e.store.Chat(id)
	if made, _ := os.ReadDir(filepath.Join(e.dir.Session(id), "workspace")); err == nil && stored.Archived && !stored.Pinned && len(made) == 0 {
		_ = e.DeleteChat(id) // it then stays in the archive
	}
}

func (r *run) automationTools(disk sandbox.FS, maxOutput int) automation.Tools {
	like := protocol.AutomationPlan{Agent: r.chat.agent, ConfineReads: r.policy.ConfineReads}
	if filepath.Dir(r.chat.folder) != r.chat.session {
		like.Workspace = r.chat.folder
	}
	return automation.Tools{
		Book: r.engine.Automations(), Like: like, Locate: disk.Locate, Served: r.engine.dir.HasService, MaxOutput: maxOutput,
		Asked: func() time.Time { return r.log().Replied() },
	}
}

// suggestAutomation makes a local model's call for it, where the user will be asked to approve that. Or else it may add a hint.
func (r *run) suggestAutomation(user *protocol.UserMessage) []protocol.Record {
	tools := r.settings.Tools
	later, call := automation.Suggest(user.Text, time.Now())
	switch {
	case !later || !tools.CanFind(automation.CreateTool) || tools.Policy == config.PolicyOff || tools.Policy == config.PolicyReadOnly:
	case call != nil && r.model.RemoteHost == "" && tools.Policy != config.PolicyAll && len(user.Attachments) == 0 && user.Skill == nil:
		return []protocol.Record{protocol.Reply{Calls: []protocol.ToolCall{*call}, Automatic: true}}
	default:
		user.Notes = joinNotes(user.Notes, automation.Hint)
	}
	return nil
}

// WebhookBook has the webhooks' addresses and secrets.
type WebhookBook = webhook.Book

// Webhooks returns the book.
func (e *Engine) Webhooks() WebhookBook {
	return WebhookBook{Automations: e.Automations(), Address: func() (string, error) {
		settings, err := e.settings()
		return settings.Webhooks.Address, err
	}}
}

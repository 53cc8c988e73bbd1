package engine

import (
	"cmp"
	"errors"
	"slices"

	"osagent/backend/internal/automation"
	"osagent/backend/internal/config"
	"osagent/backend/internal/grants"
	"osagent/backend/protocol"
)

// narrowUnattended holds a run to its automation's limits, and takes from a chat that is set to work
// from outside all that the settings allow beyond its own folder.
func (r *run) narrowUnattended() error {
	if !r.chat.usersOwn || r.engine.options.Trial != "" { // only the user sets up lasting work
		r.settings.Tools.Disabled = slices.Concat(r.settings.Tools.Disabled, automation.ToolNames())
	}
	if r.chat.fromOutside {
		r.settings.Tools.Policy = config.Stricter(r.settings.Tools.Policy, config.PolicyAuto)
		r.settings.Sandbox.WritablePaths, r.settings.Sandbox.AllowNetwork = nil, false
	}
	if r.chat.automation == "" {
		return nil
	}
	found, err := r.engine.Automations().Find(r.chat.automation)
	if errors.Is(err, automation.ErrNoAutomation) {
		return nil
	}
	r.settings.Agent.MaxToolCalls = min(r.settings.Agent.MaxToolCalls, cmp.Or(found.Plan.MaxToolCalls, r.settings.Agent.MaxToolCalls))
	return err
}

// grantBook returns the grants as the run's chat sees them.
func (r *run) grantBook() grants.Book {
	book := r.engine.grants
	if book.Isolated = r.chat.fromOutside; r.chat.automation != "" {
		book.Standing = func() ([]protocol.Permission, error) { return r.engine.Automations().Grants(r.chat.automation) }
	}
	return book
}

// isUnattended reports whether an automation began the chat's last run.
func (c *chat) isUnattended() bool {
	return c.automation != "" && !slices.ContainsFunc(c.log, func(entry protocol.Entry) bool { return entry.Run != c.log[0].Run })
}

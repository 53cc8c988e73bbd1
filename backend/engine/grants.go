package engine

import (
	"fmt"
	"os"
	"slices"

	"osagent/backend/internal/grants"
	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
)

// Grants returns the lasting permissions. Revoking one stops the jobs in this process that may be using it.
func (e *Engine) Grants() grants.Manager {
	return grants.Manager{Book: e.grants, Folder: e.realWorkspace, Changed: e.teller(protocol.SettingsChanged), StopJobs: func(chat string) {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		if c := e.chats[chat]; c != nil {
			c.jobs.StopAll()
		}
	}}
}

// grantChoice saves what an approval goes on allowing, and names its scope in the answer.
func (r *run) grantChoice(question protocol.Question, answer *protocol.Answer) error {
	at := slices.IndexFunc(question.Choices, func(choice protocol.Choice) bool { return choice.Scope == answer.Scope || answer.Scope == "" })
	if at < 0 {
		return fmt.Errorf("this question cannot be answered with the scope %q", answer.Scope)
	}
	choice, chat := question.Choices[at], r.chat.id
	if answer.Scope = choice.Scope; choice.Scope == protocol.Always && r.chat.automation != "" {
		return r.engine.Automations().Grant(r.chat.automation, choice.Grants)
	} else if choice.Scope == protocol.Always {
		chat = ""
	}
	return r.grant(chat, choice.Grants)
}

// grantAttachments lets the chat change what the user has handed it.
func (r *run) grantAttachments(paths []string) error {
	var permissions []protocol.Permission
	for _, path := range paths {
		if !sandbox.TooBroad(path, r.policy.Home) && !sandbox.Within(path, r.policy.Workspace) && !sandbox.Within(path, string(r.policy.Data)) {
			permissions = append(permissions, protocol.Permission{Kind: protocol.WriteFolder, Subject: path})
		}
	}
	return r.grant(r.chat.id, permissions)
}

func (r *run) grant(chat string, permissions []protocol.Permission) error {
	if len(permissions) == 0 {
		return nil
	}
	for _, permission := range permissions {
		if info, err := os.Stat(permission.Subject); permission.Kind == protocol.WriteFolder && err == nil && info.IsDir() {
			r.engine.prepareUndo(permission.Subject)
		}
	}
	return r.engine.grants.Add(chat, 0, permissions...)
}

// PermissionToUse is the leave to call an MCP or user tool, whatever its arguments.
func PermissionToUse(tool string) protocol.Permission { return grants.Use(tool) }

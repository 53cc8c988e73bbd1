package engine

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"osagent/backend/internal/gate"
	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
)

// Grants returns every lasting permission.
func (e *Engine) Grants() ([]protocol.Grant, error) { return e.grants.All() }

// GrantFolder lets every chat change a folder, which must be one that could be a workspace.
func (e *Engine) GrantFolder(folder string) error {
	resolved, err := e.realWorkspace(folder)
	if err != nil {
		return fmt.Errorf("cannot allow that folder: %w", err)
	} else if resolved == "" {
		return errors.New("name the folder to allow")
	}
	return e.announce(protocol.SettingsChanged, e.grants.Add("", 0, protocol.Permission{Kind: protocol.WriteFolder, Subject: resolved}))
}

// Revoke ends a grant from the next call on. Jobs in this process that may be using it are stopped.
func (e *Engine) Revoke(id int) error {
	revoked, err := e.grants.Revoke(id)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for _, grant := range revoked {
		if c := e.chats[grant.Chat]; c != nil {
			c.jobs.StopAll()
		}
	}
	return e.announce(protocol.SettingsChanged, err)
}

// revokeTools ends the grants to call the tools that match, in every saved chat.
func (e *Engine) revokeTools(matches func(tool string) bool) error {
	held, err := e.grants.All()
	for _, grant := range held {
		if tool, isUse := gate.Used(grant.Permission); isUse && matches(tool) {
			err = errors.Join(err, e.grants.RevokeEverywhere(grant.Permission))
		}
	}
	return e.announce(protocol.SettingsChanged, err)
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
func PermissionToUse(tool string) protocol.Permission { return gate.Use(tool) }

package grants

import (
	"errors"
	"fmt"
	"strings"

	"osagent/backend/protocol"
)

// Use is the permission to call a tool, whatever its arguments.
func Use(tool string) protocol.Permission {
	return protocol.Permission{Kind: protocol.Action, Subject: "use " + tool}
}

// used is the reverse of Use.
func used(permission protocol.Permission) (tool string, isUse bool) {
	tool = strings.TrimPrefix(permission.Subject, Use("").Subject)
	return tool, permission == Use(tool)
}

// Manager lists, gives and ends grants outside any run.
type Manager struct {
	Book Book
	// Folder returns the real path of one that could be a workspace, or "" for "".
	Folder func(string) (string, error)
	// StopJobs ends those of a chat, which may be using a grant that is gone.
	StopJobs func(chat string)
	Changed  func()
}

// List returns every lasting permission.
func (m Manager) List() ([]protocol.Grant, error) { return m.Book.All() }

// AllowFolder lets every chat change a folder, which must be one that could be a workspace.
func (m Manager) AllowFolder(folder string) error {
	resolved, err := m.Folder(folder)
	if err != nil {
		return fmt.Errorf("cannot allow that folder: %w", err)
	} else if resolved == "" {
		return errors.New("name the folder to allow")
	}
	return m.announce(m.Book.Add("", 0, protocol.Permission{Kind: protocol.WriteFolder, Subject: resolved}))
}

// Revoke ends a grant from the next call on.
func (m Manager) Revoke(id int) error {
	revoked, err := m.Book.Revoke(id)
	for _, grant := range revoked {
		m.StopJobs(grant.Chat)
	}
	return m.announce(err)
}

// RevokeTools ends the grants to call the tools that match, in every saved chat.
func (m Manager) RevokeTools(matches func(tool string) bool) error {
	held, err := m.Book.All()
	for _, grant := range held {
		if tool, isUse := used(grant.Permission); isUse && matches(tool) {
			err = errors.Join(err, m.Book.RevokeEverywhere(grant.Permission))
		}
	}
	return m.announce(err)
}

func (m Manager) announce(err error) error {
	if err == nil {
		m.Changed()
	}
	return err
}

package grants

import (
	"slices"
	"strings"

	"osagent/backend/protocol"
)

// IsPath reports whether the subject of such a permission is a path.
func IsPath(kind protocol.PermissionKind) bool {
	return slices.Contains([]protocol.PermissionKind{protocol.WriteFolder, protocol.ReadFolder, protocol.ChangeFiles, protocol.Commit}, kind)
}

// Choices returns the ways to approve a call that needs these permissions. A folder is
// seldom needed for one call alone, so there the usual answer is for the chat.
func (b Book) Choices(needed []protocol.Permission) []protocol.Choice {
	once, chat, always := protocol.Choice{Scope: protocol.Once}, protocol.Choice{Scope: protocol.ThisChat}, protocol.Choice{Scope: protocol.Always}
	onlyFolders := true
	for _, permission := range needed {
		always.Grants = append(always.Grants, permission)
		switch permission.Kind {
		case protocol.WriteOnce, protocol.LoseFiles, protocol.Automate:
			return []protocol.Choice{once}
		case protocol.Network, protocol.RiskLargeFiles:
			permission = protocol.Permission{Kind: permission.Kind}
		}
		chat.Grants = append(chat.Grants, permission)
		onlyFolders = onlyFolders && (permission.Kind == protocol.WriteFolder || permission.Kind == protocol.ReadFolder)
	}
	for _, choice := range []*protocol.Choice{&chat, &always} {
		var parts []string
		for _, permission := range choice.Grants {
			parts = append(parts, Describe(permission))
		}
		choice.Covers = strings.Join(parts, "; ")
	}
	choices := []protocol.Choice{once, chat}
	if onlyFolders {
		slices.Reverse(choices)
	}
	if b.Standing != nil {
		always.Covers += ", in this automation’s runs"
	} else if b.Isolated {
		return choices
	}
	return append(choices, always)
}

// Describe words what a permission allows.
func Describe(p protocol.Permission) string {
	command := "any command"
	if p.Subject != "" && p.Folder == "" {
		command = "“" + p.Subject + "” in a scratch folder"
	} else if p.Subject != "" {
		command = "“" + p.Subject + "” in " + p.Folder
	}
	switch p.Kind {
	case protocol.WriteFolder, protocol.WriteOnce:
		return "change " + p.Subject
	case protocol.ReadFolder:
		return "read " + p.Subject
	case protocol.ReachHost:
		return "reach " + p.Subject
	case protocol.ReachLocal:
		return "reach the local address " + p.Subject
	case protocol.Commit:
		return "make git commits in " + p.Subject
	case protocol.Network:
		return "use the network for " + command
	case protocol.Unsandboxed:
		return "run " + command + " without the sandbox"
	case protocol.RunCommand:
		return "run " + command
	case protocol.RiskLargeFiles:
		return "run " + command + " beside files that undo does not fully cover"
	case protocol.ChangeFiles:
		return "write and edit files in " + p.Subject
	}
	return p.Subject
}

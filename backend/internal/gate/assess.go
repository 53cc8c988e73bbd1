package gate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/grants"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shellrules"
	"osagent/backend/protocol"
)

const confirmReason = "Your settings ask before anything but reading."

// assess works out what the call needs, and what it would be lent. An error means that
// no approval could make it work.
func (p *passage) assess() error {
	effects, name := p.effects, p.intent.Call.Name
	p.place = p.Place()
	if effects.Risk == agent.Script {
		p.reach = shellrules.Analyse(effects.Command, p.place)
		if effects.Command == "" {
			p.reach = shellrules.Reach{Writes: true, Opaque: true}
		}
	}
	if err := p.assessPaths(); err != nil {
		return err
	}
	for _, host := range effects.Hosts {
		if name != "web_search" || host != p.SearchHost {
			p.need(protocol.Permission{Kind: protocol.ReachHost, Subject: strings.ToLower(host)}, "This would reach "+host+".")
		}
	}
	if err := p.assessPages(); err != nil {
		return err
	}
	useTool := grants.Use(name)
	confirm := p.Policy == config.PolicyConfirm
	switch {
	case effects.Risk == agent.Script:
		p.assessScript()
	case effects.Risk == agent.Disruptive:
		action := cmp.Or(effects.Action, useTool.Subject)
		p.need(protocol.Permission{Kind: protocol.Action, Subject: name + ": " + action}, "This would "+action+", which cannot be undone.")
		p.irreversible("Used " + name + " to " + action)
	case effects.Risk == agent.Standing:
		p.need(protocol.Permission{Kind: protocol.Automate, Subject: effects.Action}, "This would "+effects.Action+".")
		p.irreversible("Used " + name + " to " + effects.Action)
	case effects.Risk == agent.Unconfined:
		p.assessUnconfined(useTool)
	case effects.Risk == agent.ReadOnly && len(effects.Writes) == 0:
	case effects.Risk == agent.Sensitive && len(effects.Writes) == 0:
		if confirm && len(p.pages) == 0 { // or else each page is asked about
			p.need(useTool, confirmReason)
		}
	case effects.Risk == agent.Mutating && len(effects.Writes) > 0:
		if confirm {
			p.confirmChanges()
		}
	default:
		p.need(useTool, "This tool does not say what it will do.")
		p.irreversible("Used " + name + ", whose effects are not known")
	}
	return nil
}

// confirmChanges asks about a call's action if its writes are by the way, and otherwise about their folders.
func (p *passage) confirmChanges() {
	if p.effects.Action != "" {
		p.need(protocol.Permission{Kind: protocol.Action, Subject: p.effects.Action}, confirmReason)
		return
	}
	for _, path := range p.effects.Writes {
		p.need(protocol.Permission{Kind: protocol.ChangeFiles, Subject: filepath.Dir(path)}, confirmReason)
	}
}

// assessUnconfined has the chat's folders saved as for a command, since that is all that undo can do.
func (p *passage) assessUnconfined(useTool protocol.Permission) {
	p.reach = shellrules.Reach{Writes: true}
	p.irreversible("Whatever " + p.intent.Call.Name + " did outside this chat’s folders")
	if p.effects.Trusted && p.Policy != config.PolicyConfirm && !p.Grants.Isolated {
		p.intent.DecidedBy = "settings"
		return
	}
	p.need(useTool, "This would "+cmp.Or(p.effects.Action, useTool.Subject)+". It has no sandbox, and undo covers only this chat’s folders.")
}

func (p *passage) need(permission protocol.Permission, reason string) {
	covers := func(a, b protocol.Permission) bool {
		return a == b || a.Kind == b.Kind && a.Kind != protocol.WriteOnce && filepath.IsAbs(a.Subject) && a.Folder == "" && sandbox.Within(b.Subject, a.Subject)
	}
	if !slices.ContainsFunc(p.needs, func(other need) bool { return covers(other.Permission, permission) }) {
		p.needs = append(slices.DeleteFunc(p.needs, func(other need) bool { return covers(permission, other.Permission) }), need{permission, reason})
	}
}

func (p *passage) irreversible(what string) {
	p.intent.Irreversible = append(p.intent.Irreversible, what)
}

// forCommand is a permission for this very command in this folder.
func (p *passage) forCommand(kind protocol.PermissionKind) protocol.Permission {
	permission := protocol.Permission{Kind: kind, Subject: cmp.Or(p.effects.Command, p.intent.Call.Name+" "+p.intent.Call.Arguments), Folder: p.place.Folder}
	if sandbox.Within(p.place.Folder, p.lasting.Session) {
		permission.Folder = ""
	}
	return permission
}

func wantsNetwork(need string) bool {
	return slices.Contains([]string{agent.NeedsNetwork, "internet", "net"}, strings.ToLower(strings.TrimSpace(need)))
}

func wantsHost(need string) bool { return strings.EqualFold(strings.TrimSpace(need), agent.NeedsHost) }

func (p *passage) assessScript() {
	support := sandbox.Probe(p.lasting.Off)
	if support.Kind != sandbox.None && slices.ContainsFunc(p.effects.Needs, wantsHost) {
		p.loan.off, support = true, sandbox.Support{Kind: sandbox.None, Problem: "it asks to leave the sandbox"}
	}
	online := p.reach.Network != "" || slices.ContainsFunc(p.effects.Needs, wantsNetwork)
	switch {
	case support.Kind == sandbox.None:
		p.needs = nil // folders mean nothing to it
		p.need(p.forCommand(protocol.Unsandboxed), "This command would run with all your rights, because "+support.Problem+". Undo covers only this chat’s folders.")
		if p.reach.Writes {
			p.irreversible(fmt.Sprintf("Whatever “%s” did outside this chat’s folders, as it had no sandbox", p.intent.Call.Label()))
		}
	case online && !p.lasting.Network:
		p.loan.network = true
		p.need(p.forCommand(protocol.Network), cmp.Or(p.reach.Network, "This command")+" needs the network. It could then reach any host, and what it sends cannot be undone.")
	}
	if p.Policy == config.PolicyConfirm && support.Kind != sandbox.None {
		p.need(p.forCommand(protocol.RunCommand), confirmReason)
	}
	if p.reach.Commits {
		p.need(protocol.Permission{Kind: protocol.Commit, Subject: cmp.Or(p.reach.CommitsIn, p.place.Folder)}, "This would make a git commit in your name.")
	}
	p.intent.Sandbox = string(support.Kind)
	p.intent.Network = p.lasting.Network || p.loan.network || !support.BlocksNetwork()
}

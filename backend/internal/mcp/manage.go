package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/protocol"
	"osagent/internal/spelling"
)

// List describes the servers, by name. It starts none.
func (p *Pool) List() ([]protocol.MCPServer, error) {
	entries, err := p.entries()
	list := []protocol.MCPServer{}
	for _, e := range entries {
		list = append(list, e.describe())
	}
	return list, err
}

// Get is List for one server.
func (p *Pool) Get(name string) (protocol.MCPServer, error) {
	e, err := p.find(name)
	if err != nil {
		return protocol.MCPServer{}, err
	}
	return e.describe(), nil
}

// target is the command line or the address, without secrets.
func (e entry) target() string {
	shown := masked(e.MCPLaunch)
	line := strings.Join(append([]string{shown.Command + shown.URL}, shown.Args...), " ")
	return substitute(line, func(inside string) string {
		if strings.HasPrefix(inside, secretMark) {
			return hidden
		}
		return "${" + inside + "}"
	})
}

func (e entry) describe() protocol.MCPServer {
	known, shown := e.record.read(), e.MCPServer
	shown.MCPLaunch, shown.ToolPolicy = masked(shown.MCPLaunch), nil
	info := protocol.MCPServer{
		Name: e.Name, Target: e.target(), Block: string(indented(map[string]config.MCPServer{e.Name: shown}, "")),
		State: protocol.MCPIdle, Listed: known.Listed, Policy: e.PolicyOf("*"), SignedIn: e.URL != "" && e.account().exists(),
	}
	e.mutex.Lock()
	if e.signing != nil {
		info.SignInURL = e.signing.address
	}
	e.mutex.Unlock()
	switch st := e.current(); {
	case e.Disabled:
		info.State = protocol.MCPDisabled
	case e.Problem != nil:
		info.State, info.Problem = protocol.MCPFailed, e.Problem.Error()
	case st != nil && !closed(st.ready):
		info.State = protocol.MCPStarting
	case known.Locked != nil:
		info.State = protocol.MCPLocked
	case known.Problem != "":
		info.State, info.Problem = protocol.MCPFailed, known.Problem
	case e.record.running():
		info.State = protocol.MCPRunning
	}
	for _, tool := range known.Tools {
		info.Tools = append(info.Tools, protocol.MCPTool{
			Name: tool.Name, CalledAs: toolName(e.Name, tool.Name), Description: tool.Description,
			Policy: e.PolicyOf(tool.Name), ClaimsReadOnly: tool.ReadOnly, Problem: tool.Problem,
		})
	}
	return info
}

// Restart starts a server anew, which lists its tools again.
func (p *Pool) Restart(ctx context.Context, name string) error {
	e, err := p.findUsable(name)
	if err != nil {
		return err
	}
	e.halt()
	return e.begin().wait(ctx)
}

// Check is Restart and then Get. A server that does not start is no error, since its state says why.
func (p *Pool) Check(ctx context.Context, name string) (protocol.MCPServer, error) {
	if _ = p.Restart(ctx, name); ctx.Err() != nil {
		return protocol.MCPServer{}, ctx.Err()
	}
	return p.Get(name)
}

// Listed is Get for a server's tools. It starts one that has never named them.
func (p *Pool) Listed(ctx context.Context, name string) (protocol.MCPServer, error) {
	e, err := p.find(name)
	if err != nil {
		return protocol.MCPServer{}, err
	}
	if !e.record.read().Listed {
		if _, err = p.findUsable(name); err == nil {
			err = e.begin().wait(ctx)
		}
		if err != nil {
			return protocol.MCPServer{}, errors.New(e.sentence("cannot be used", err))
		}
	}
	return e.describe(), nil
}

// Log returns the end of a server's log.
func (p *Pool) Log(name string) (protocol.MCPLog, error) {
	e, err := p.find(name)
	if err != nil {
		return protocol.MCPLog{}, err
	}
	return protocol.MCPLog{Text: e.log.text()}, nil
}

// Change switches a server on or off, and sets its tools' policies.
func (p *Pool) Change(name string, change protocol.MCPChange) error {
	e, err := p.find(name)
	if err != nil {
		return err
	}
	var changes []config.Change
	set := func(key string, value []byte) {
		changes = append(changes, config.Change{Key: config.MCPKey, Within: []string{e.Name, key}, Value: value})
	}
	if change.Enabled != nil {
		set("enabled", nil) // as another app has it
		set("disabled", strconv.AppendBool(nil, !*change.Enabled))
	}
	for pattern, policy := range change.Policies {
		if err := e.checkPolicy(pattern, policy); err != nil {
			return err
		}
	}
	if len(change.Policies) > 0 {
		maps.Copy(e.ToolPolicy, change.Policies)
		set("toolPolicy", indented(e.ToolPolicy, "      "))
	}
	return p.save(changes...)
}

// checkPolicy also catches a mistyped name, which would leave the tool as it was.
func (e entry) checkPolicy(pattern string, policy protocol.MCPPolicy) error {
	known := e.record.read()
	var names []string
	for _, tool := range known.Tools {
		names = append(names, tool.Name)
	}
	if known.Listed && !strings.Contains(pattern, "*") && !slices.Contains(names, pattern) {
		return fmt.Errorf("%s has no tool %q%s", e.Name, pattern, spelling.Hint(pattern, names))
	}
	return config.CheckMCPPolicy(pattern, policy)
}

// Remove ends a server, and deletes its settings, approvals, secrets and log.
func (p *Pool) Remove(ctx context.Context, name string) error {
	e, err := p.find(name)
	if err == nil {
		err = p.revoke(e.Name)
	}
	if err == nil {
		err = p.save(config.Change{Key: config.MCPKey, Within: []string{e.Name}})
	}
	if err != nil {
		return err
	}
	e.halt()
	p.forgetUnused(ctx, e.MCPLaunch)
	os.Remove(e.record.path)
	os.Remove(e.log.path)
	return e.account().forget(ctx)
}

// revoke keeps a newcomer from inheriting what was approved for another server of its name.
func (p *Pool) revoke(servers ...string) error {
	if p.options.Revoke == nil {
		return nil
	}
	return p.options.Revoke(func(tool string) bool {
		return slices.ContainsFunc(servers, func(server string) bool { return mayOwn(server, tool) })
	})
}

func (p *Pool) save(changes ...config.Change) error {
	if err := config.Save(p.options.Dir, changes...); err != nil {
		return err
	}
	defer p.options.Changed()
	_, err := p.entries()
	return err
}

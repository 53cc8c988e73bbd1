package cli

import (
	"context"
	"fmt"
	"sync"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

const mcpPrefix = "osagent mcp"

func init() {
	register[mcpCommand](extendGroup, "mcp", "Add MCP servers, and see their state and tools.")
	completers["mcp"] = withEngine(func(e *engine.Engine) (found []candidate) {
		servers, _ := e.MCP().List()
		for _, server := range servers {
			found = append(found, candidate{server.Name, server.Target})
		}
		return found
	})
}

type mcpCommand struct {
	List    listMCPCommand    `cmd:"" default:"withargs" help:"List the servers."`
	Add     addMCPCommand     `cmd:"" help:"Add a server by its address or its command, and try it."`
	Import  importMCPCommand  `cmd:"" help:"Add the servers in another app's settings, and try them."`
	Test    testMCPCommand    `cmd:"" help:"Start a server, to see that it works and to list its tools anew."`
	Tools   mcpToolsCommand   `cmd:"" help:"List a server's tools, with their policies."`
	Policy  mcpPolicyCommand  `cmd:"" help:"Say whether a tool asks first, runs unasked or is off."`
	Log     mcpLogCommand     `cmd:"" help:"Print the end of a server's log."`
	SignIn  signInMCPCommand  `cmd:"" help:"Sign in to a server, in your browser."`
	SignOut signOutMCPCommand `cmd:"" help:"Forget that sign-in."`
	Enable  enableMCPCommand  `cmd:"" help:"Switch a server on."`
	Disable disableMCPCommand `cmd:"" help:"Switch a server off, and keep its settings."`
	Remove  removeMCPCommand  `cmd:"" help:"Remove a server, with its secrets."`
}

type (
	listMCPCommand struct{ listing }
	namedServer    struct {
		Name string `arg:"" complete:"mcp" help:"A server."`
	}
	testMCPCommand    namedServer
	mcpLogCommand     namedServer
	signInMCPCommand  namedServer
	signOutMCPCommand namedServer
	enableMCPCommand  namedServer
	disableMCPCommand namedServer
	removeMCPCommand  namedServer
	mcpToolsCommand   struct {
		Name string `arg:"" complete:"mcp" help:"A server."`
		listing
	}
	mcpPolicyCommand struct {
		Name   string             `arg:"" complete:"mcp" help:"A server."`
		Tool   string             `arg:"" help:"One of its tools, or a pattern such as 'read_*'."`
		Choice protocol.MCPPolicy `arg:"" enum:"ask,allow,off" help:"ask, allow or off."`
	}
)

func (in invocation) withMCP(work func(*engine.MCPServers) error) error {
	err := in.withEngine(false, func(e *engine.Engine) error { return work(e.MCP()) })
	if err != nil && in.ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

func (c listMCPCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.MCPServer, error) { return e.MCP().List() }, func(servers []protocol.MCPServer) []styled.Line {
		return fitted(words.MCPServers(servers, mcpPrefix))
	})
}

func (c testMCPCommand) Run(in invocation) error {
	return in.withMCP(func(servers *engine.MCPServers) error { return checkServers(in.ctx, servers, c.Name) })
}

// checkServers starts them side by side, and says how each is as soon as that is known.
func checkServers(ctx context.Context, servers *engine.MCPServers, names ...string) (failure error) {
	var checks sync.WaitGroup
	var saying sync.Mutex
	for _, name := range names {
		checks.Go(func() {
			server, err := servers.Check(ctx, name)
			saying.Lock()
			defer saying.Unlock()
			switch {
			case err != nil:
				failure = err
			case server.State == protocol.MCPRunning:
				stdio.Say(server.Name + " works, and has " + words.MCPOffer(server) + ".")
			default:
				stdio.Show(styled.Plain.Line(server.Name + " ").Join(words.MCPState(server, mcpPrefix)))
				if server.State == protocol.MCPFailed {
					failure = fmt.Errorf("%s is in your settings, but does not work; `%s log %[1]s` may say more", server.Name, mcpPrefix)
				}
			}
		})
	}
	checks.Wait()
	return failure
}

func (c mcpToolsCommand) Run(in invocation) error {
	return in.withMCP(func(servers *engine.MCPServers) error {
		server, err := servers.Listed(in.ctx, c.Name)
		if err != nil {
			return err
		} else if c.JSON {
			return stdio.JSON(append([]protocol.MCPTool{}, server.Tools...))
		}
		show(words.MCPTools(server))
		return nil
	})
}

func (c mcpPolicyCommand) Run(in invocation) error {
	return in.act("Saved.", func(e *engine.Engine) error {
		return e.MCP().Change(c.Name, protocol.MCPChange{Policies: map[string]protocol.MCPPolicy{c.Tool: c.Choice}})
	})
}

func (c mcpLogCommand) Run(in invocation) error {
	return list(in, listing{}, func(e *engine.Engine) (protocol.MCPLog, error) { return e.MCP().Log(c.Name) }, words.MCPLog)
}

func (c signInMCPCommand) Run(in invocation) error {
	return in.withMCP(func(servers *engine.MCPServers) error {
		err := servers.SignIn(in.ctx, c.Name, func(address string) { stdio.Note("Sign in at this page, if it has not opened:\n" + address) })
		if err == nil {
			stdio.Say("Signed in.")
		}
		return err
	})
}

func (c signOutMCPCommand) Run(in invocation) error {
	return in.act("Signed out.", func(e *engine.Engine) error { return e.MCP().SignOut(in.ctx, c.Name) })
}

func (c enableMCPCommand) Run(in invocation) error {
	return in.act("Switched on.", func(e *engine.Engine) error { return e.MCP().Change(c.Name, protocol.MCPChange{Enabled: new(true)}) })
}

func (c disableMCPCommand) Run(in invocation) error {
	return in.act("Switched off.", func(e *engine.Engine) error { return e.MCP().Change(c.Name, protocol.MCPChange{Enabled: new(false)}) })
}

func (c removeMCPCommand) Run(in invocation) error {
	return in.act("Removed.", func(e *engine.Engine) error { return e.MCP().Remove(in.ctx, c.Name) })
}

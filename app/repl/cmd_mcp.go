package repl

import (
	"context"
	"errors"
	"strings"

	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

func init() {
	register(command{
		name: "mcp", usage: "[ACTION]", help: "See and manage your MCP servers",
		arguments: fixed("tools", "log", "restart", "sign-in", "sign-out", "enable", "disable", "allow", "ask", "off"), run: (*session).mcp,
	})
}

var errMCPUsage = errors.New("it takes tools, log, restart, sign-in, sign-out, enable or disable with a SERVER; or allow, ask or off with a SERVER and a TOOL")

func (s *session) mcp(argument string) (err error) {
	servers := s.engine.MCP()
	verb, name := cutWord(argument)
	if verb != "" && name == "" {
		return errMCPUsage
	}
	switch verb {
	case "":
	case "tools":
		return s.mcpTools(name)
	case "allow", "ask", "off":
		return s.setMCPPolicy(name, protocol.MCPPolicy(verb))
	case "log":
		const shown = 40
		log, err := servers.Log(name)
		if lines := words.MCPLog(log); err == nil {
			s.say(lines[max(len(lines)-shown, 0):]...)
		}
		return err
	case "restart":
		err = s.console.Wait("Starting "+name, func(ctx context.Context, _ func(string)) error {
			_, err := servers.Check(ctx, name)
			return err
		})
	case "sign-in":
		err = s.signIn(name)
	case "sign-out":
		err = servers.SignOut(s.ctx, name)
	case "enable", "disable":
		err = servers.Change(name, protocol.MCPChange{Enabled: new(verb == "enable")})
	default:
		err = errMCPUsage
	}
	if err != nil {
		return err
	}
	list, err := servers.List()
	if err == nil {
		s.say(words.MCPServers(list, "/mcp").Lines(s.console.Width())...)
	}
	return err
}

func (s *session) mcpTools(name string) error {
	var server protocol.MCPServer
	err := s.console.Wait("Listing its tools", func(ctx context.Context, _ func(string)) (err error) {
		server, err = s.engine.MCP().Listed(ctx, name)
		return err
	})
	if err == nil {
		s.say(words.MCPTools(server).Lines(s.console.Width())...)
	}
	return err
}

// setMCPPolicy takes the last word for the tool, since a server's name may have spaces.
func (s *session) setMCPPolicy(argument string, policy protocol.MCPPolicy) error {
	at := strings.LastIndex(argument, " ")
	if at < 0 {
		return errMCPUsage
	}
	name := strings.TrimSpace(argument[:at])
	if err := s.engine.MCP().Change(name, protocol.MCPChange{Policies: map[string]protocol.MCPPolicy{argument[at+1:]: policy}}); err != nil {
		return err
	}
	s.tell("Saved.")
	return nil
}

// signIn waits twice, since only this goroutine may print the page's address.
func (s *session) signIn(name string) error {
	signing, cancel := context.WithCancel(s.ctx)
	defer cancel()
	page, done := make(chan string, 1), make(chan error, 1)
	go func() { done <- s.engine.MCP().SignIn(signing, name, func(address string) { page <- address }) }()
	for label := "Reaching " + name; ; label = "Waiting for you to sign in" {
		var address string
		err := s.console.Wait(label, func(ctx context.Context, _ func(string)) error {
			defer context.AfterFunc(ctx, cancel)()
			select {
			case address = <-page:
				return nil
			case err := <-done:
				return err
			}
		})
		if address == "" {
			return err
		}
		s.tell("Sign in at this page, if it has not opened:")
		s.console.Print(styled.Plain.Line(address))
	}
}

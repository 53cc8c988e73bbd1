package slash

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
		arguments: fixed("tools", "log", "restart", "sign-in", "sign-out", "enable", "disable", "allow", "ask", "off"), run: mcp,
	})
}

var errMCPUsage = errors.New("it takes tools, log, restart, sign-in, sign-out, enable or disable with a SERVER; or allow, ask or off with a SERVER and a TOOL")

func mcp(env Env, argument string) (err error) {
	servers := env.Engine.MCP()
	verb, name := cutWord(argument)
	if verb != "" && name == "" {
		return errMCPUsage
	}
	switch verb {
	case "":
	case "tools":
		return mcpTools(env, name)
	case "allow", "ask", "off":
		return setMCPPolicy(env, name, protocol.MCPPolicy(verb))
	case "log":
		const shown = 40
		log, err := servers.Log(name)
		if lines := words.MCPLog(log); err == nil {
			env.say(lines[max(len(lines)-shown, 0):]...)
		}
		return err
	case "restart":
		err = env.Console.Wait("Starting "+name, func(ctx context.Context, _ func(string)) error {
			_, err := servers.Check(ctx, name)
			return err
		})
	case "sign-in":
		err = signIn(env, name)
	case "sign-out":
		err = servers.SignOut(env.Console.Context(), name)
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
		env.say(words.MCPServers(list, "/mcp").Lines(env.Console.Width())...)
	}
	return err
}

func mcpTools(env Env, name string) error {
	var server protocol.MCPServer
	err := env.Console.Wait("Listing its tools", func(ctx context.Context, _ func(string)) (err error) {
		server, err = env.Engine.MCP().Listed(ctx, name)
		return err
	})
	if err == nil {
		env.say(words.MCPTools(server).Lines(env.Console.Width())...)
	}
	return err
}

// setMCPPolicy takes the last word for the tool, since a server's name may have spaces.
func setMCPPolicy(env Env, argument string, policy protocol.MCPPolicy) error {
	at := strings.LastIndex(argument, " ")
	if at < 0 {
		return errMCPUsage
	}
	name := strings.TrimSpace(argument[:at])
	if err := env.Engine.MCP().Change(name, protocol.MCPChange{Policies: map[string]protocol.MCPPolicy{argument[at+1:]: policy}}); err != nil {
		return err
	}
	env.tell("Saved.")
	return nil
}

// signIn waits twice, since only this goroutine may print the page's address.
func signIn(env Env, name string) error {
	signing, cancel := context.WithCancel(env.Console.Context())
	defer cancel()
	page, done := make(chan string, 1), make(chan error, 1)
	go func() { done <- env.Engine.MCP().SignIn(signing, name, func(address string) { page <- address }) }()
	for label := "Reaching " + name; ; label = "Waiting for you to sign in" {
		var address string
		err := env.Console.Wait(label, func(ctx context.Context, _ func(string)) error {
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
		env.tell("Sign in at this page, if it has not opened:")
		env.Console.Print(styled.Plain.Line(address))
	}
}

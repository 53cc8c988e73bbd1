package slash

import (
	"cmp"
	"slices"

	"osagent/app/console"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register(command{name: "agent", usage: "[NAME]", help: "Start a chat with another agent", whenIdle: true, arguments: agentOptions, run: agent})
}

func agentOptions(env Env) []console.Option {
	options := []console.Option{{Title: engine.DefaultAgent, Detail: "the default"}}
	for _, agent := range env.Engine.Agents().List() {
		options = append(options, console.Option{Title: agent.Name, Detail: words.Agent(agent).String()})
	}
	return options
}

func agent(env Env, name string) error {
	switch options := agentOptions(env); {
	case name != "":
	case len(options) == 1:
		env.tell("There is only the default agent. `osagent agents edit NAME` starts another.")
		return nil
	case !env.Console.Live():
		env.say(console.MenuRows(options, -1, len(options))...)
		return nil
	default:
		present := slices.IndexFunc(options, func(option console.Option) bool { return option.Title == cmp.Or(env.Chat.Agent, engine.DefaultAgent) })
		at, err := env.Console.Pick("Agent", options, max(present, 0))
		if err != nil {
			return err
		}
		name = options[at].Title
	}
	if _, err := env.Engine.Agents().Profile(name); err != nil {
		return err
	}
	env.Open(protocol.Chat{Workspace: env.Chat.Workspace, Agent: engine.AgentName(name)}, true)
	return nil
}

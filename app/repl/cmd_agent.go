package repl

import (
	"cmp"
	"slices"

	"osagent/app/console"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register(command{name: "agent", usage: "[NAME]", help: "Start a chat with another agent", whenIdle: true, arguments: (*session).agentOptions, run: (*session).agent})
}

func (s *session) agentOptions() []console.Option {
	options := []console.Option{{Title: engine.DefaultAgent, Detail: "the default"}}
	for _, agent := range s.engine.Agents().List() {
		options = append(options, console.Option{Title: agent.Name, Detail: words.Agent(agent).String()})
	}
	return options
}

func (s *session) agent(name string) error {
	switch options := s.agentOptions(); {
	case name != "":
	case len(options) == 1:
		s.tell("There is only the default agent. `osagent agents edit NAME` starts another.")
		return nil
	case !s.console.Live():
		s.say(console.MenuRows(options, -1, len(options))...)
		return nil
	default:
		present := slices.IndexFunc(options, func(option console.Option) bool { return option.Title == cmp.Or(s.chat.Agent, engine.DefaultAgent) })
		at, err := s.console.Pick("Agent", options, max(present, 0))
		if err != nil {
			return err
		}
		name = options[at].Title
	}
	if _, err := s.engine.Agents().Profile(name); err != nil {
		return err
	}
	s.open(protocol.Chat{Workspace: s.chat.Workspace, Agent: engine.AgentName(name)}, true)
	return nil
}

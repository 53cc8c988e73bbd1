package repl

import (
	"fmt"
	"strings"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// These last until the program ends, as flags do.
func init() {
	register(
		command{name: "sandbox", usage: "[on|off]", help: "Show or switch the sandbox", arguments: fixed("on", "off"), run: (*session).sandbox},
		command{name: "thinking", usage: "[on|off|EFFORT]", help: "Switch the model's reasoning", arguments: fixed("on", "off", "low", "medium", "high"), run: (*session).thinking},
		command{name: "policy", usage: "[POLICY]", help: "Show or set what runs without asking", arguments: policyOptions, run: (*session).policy},
	)
}

// override makes a change, which may be nil, and shows where that leaves a setting.
func (s *session) override(name string, word func(protocol.Setup) styled.Line, change func(*engine.Overrides)) error {
	if change != nil {
		if err := s.engine.Override(change); err != nil {
			return err
		}
	}
	setup, err := s.engine.Setup()
	if err != nil {
		return err
	}
	if s.say(styled.Plain.Line(name + ": ").Join(word(setup))); change != nil && s.busy() {
		s.say(styled.Yellow.Line("The task that is under way goes on as it began. Esc stops it."))
	}
	return nil
}

func (s *session) sandbox(argument string) error {
	switch argument = strings.ToLower(argument); argument {
	case "":
		return s.override("Sandbox", words.Sandbox, nil)
	case "on", "off":
		return s.override("Sandbox", words.Sandbox, func(o *engine.Overrides) { o.Sandbox = new(argument == "on") })
	}
	return fmt.Errorf("the sandbox is on or off, not %q", argument)
}

func (s *session) thinking(argument string) error {
	s.refresh()
	return s.override("Thinking", words.Thinking, func(o *engine.Overrides) {
		switch argument = strings.ToLower(argument); argument {
		case "":
			o.Thinking = new(!s.setup.Thinking)
		case "on", "off":
			o.Thinking = new(argument == "on")
		default:
			o.Thinking, o.Effort = nil, argument
		}
	})
}

func policyOptions(*session) (options []console.Option) {
	for _, policy := range words.Policies {
		options = append(options, console.Option{Title: policy[0], Detail: policy[1]})
	}
	return options
}

func (s *session) policy(argument string) error {
	word := func(setup protocol.Setup) styled.Line { return words.Policy(setup.Policy) }
	if argument != "" {
		return s.override("Policy", word, func(o *engine.Overrides) { o.Policy = strings.ToLower(argument) })
	}
	err := s.override("Policy", word, nil)
	s.say(console.MenuRows(policyOptions(s), -1, len(words.Policies))...)
	return err
}

package slash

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
		command{name: "sandbox", usage: "[on|off]", help: "Show or switch the sandbox", arguments: fixed("on", "off"), run: sandbox},
		command{name: "thinking", usage: "[on|off|EFFORT]", help: "Switch the model's reasoning", arguments: fixed("on", "off", "low", "medium", "high"), run: thinking},
		command{name: "policy", usage: "[POLICY]", help: "Show or set what runs without asking", arguments: policyOptions, run: policy},
	)
}

// override makes a change, which may be nil, and shows where that leaves a setting.
func override(env Env, name string, word func(protocol.Setup) styled.Line, change func(*engine.Overrides)) error {
	if change != nil {
		if err := env.Engine.Override(change); err != nil {
			return err
		}
	}
	setup, err := env.Engine.Setup()
	if err != nil {
		return err
	}
	if env.say(styled.Plain.Line(name + ": ").Join(word(setup))); change != nil && env.State != protocol.Idle {
		env.say(styled.Yellow.Line("The task that is under way goes on as it began. Esc stops it."))
	}
	return nil
}

func sandbox(env Env, argument string) error {
	switch argument = strings.ToLower(argument); argument {
	case "":
		return override(env, "Sandbox", words.Sandbox, nil)
	case "on", "off":
		return override(env, "Sandbox", words.Sandbox, func(o *engine.Overrides) { o.Sandbox = new(argument == "on") })
	}
	return fmt.Errorf("the sandbox is on or off, not %q", argument)
}

func thinking(env Env, argument string) error {
	setup, _ := env.Engine.Setup() // override reports a failure
	return override(env, "Thinking", words.Thinking, func(o *engine.Overrides) {
		switch argument = strings.ToLower(argument); argument {
		case "":
			o.Thinking = new(!setup.Thinking)
		case "on", "off":
			o.Thinking = new(argument == "on")
		default:
			o.Thinking, o.Effort = nil, argument
		}
	})
}

func policyOptions(Env) (options []console.Option) {
	for _, policy := range words.Policies {
		options = append(options, console.Option{Title: policy[0], Detail: policy[1]})
	}
	return options
}

func policy(env Env, argument string) error {
	word := func(setup protocol.Setup) styled.Line { return words.Policy(setup.Policy) }
	if argument != "" {
		return override(env, "Policy", word, func(o *engine.Overrides) { o.Policy = strings.ToLower(argument) })
	}
	err := override(env, "Policy", word, nil)
	env.say(console.MenuRows(policyOptions(env), -1, len(words.Policies))...)
	return err
}

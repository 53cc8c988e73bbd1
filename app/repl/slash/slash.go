// Package slash has the commands of the chat in a terminal. Each is registered by the file that holds it.
package slash

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"osagent/app/console"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/spelling"
)

// command is a slash command. To add one, register it from an init function in its own file;
// help, completion and suggestions follow from that.
type command struct {
	name string
	// usage shows its argument, and is "" if it takes none.
	usage, help string
	// bare lets it be typed without the slash.
	bare bool
	// whenIdle keeps it from running during a task.
	whenIdle bool
	// arguments offers what may follow the name.
	arguments func(Env) []console.Option
	run       func(env Env, argument string) error
}

var commands []command

func register(more ...command) {
	commands = append(commands, more...)
	slices.SortFunc(commands, func(a, b command) int { return cmp.Compare(a.name, b.name) })
}

func fixed(titles ...string) func(Env) []console.Option {
	return func(Env) (options []console.Option) {
		for _, title := range titles {
			options = append(options, console.Option{Title: title})
		}
		return options
	}
}

func cutWord(text string) (word, rest string) {
	if at := strings.IndexFunc(text, unicode.IsSpace); at >= 0 {
		return text[:at], strings.TrimSpace(text[at:])
	}
	return text, ""
}

// Call is a command as it was typed.
type Call struct {
	command  command
	argument string
}

// Find reads text as a command. One wins over a skill of the same name.
func Find(text string) (call Call, known bool) {
	word, argument := cutWord(text)
	for _, next := range commands {
		if strings.EqualFold(word, "/"+next.name) || next.bare && text == next.name {
			return Call{next, argument}, true
		}
	}
	return Call{}, false
}

// Message returns what to send in the call's place, or "". A skill that is named is for the engine to read.
func (c Call) Message() string {
	if c.command.name != "skill" || c.argument == "" {
		return ""
	}
	return "/skill " + c.argument
}

// Run carries the call out.
func (c Call) Run(env Env) error {
	switch {
	case c.command.usage == "" && c.argument != "":
		return fmt.Errorf("/%s takes nothing after it", c.command.name)
	case c.command.whenIdle && env.State != protocol.Idle:
		return fmt.Errorf("/%s has to wait for the task to end; Esc stops it", c.command.name)
	}
	return c.command.run(env, c.argument)
}

// CheckMessage refuses one that starts like a mistyped command, and lets a skill or a path through.
func CheckMessage(env Env, text string) error {
	word, _ := cutWord(text)
	if _, err := os.Stat(word); !strings.HasPrefix(word, "/") || err == nil && word != "/" || strings.ContainsAny(word[1:], `/\.*`) {
		return nil
	}
	if slices.ContainsFunc(env.Engine.Skills().List(""), func(skill protocol.Skill) bool { return engine.SameSkill(skill.Name, word[1:]) }) {
		return nil
	}
	var names []string
	for _, option := range Names(env) {
		names = append(names, option.Title)
	}
	return errors.New("there is no command or skill " + word + cmp.Or(spelling.Hint(word, names), "; /help lists them."))
}

// Names offers the commands and skills.
func Names(env Env) (options []console.Option) {
	for _, next := range commands {
		options = append(options, console.Option{Title: "/" + next.name, Detail: next.help})
	}
	for _, skill := range skillOptions(env) {
		if _, builtIn := Find("/" + skill.Title); !builtIn {
			options = append(options, console.Option{Title: "/" + skill.Title, Detail: skill.Detail})
		}
	}
	return options
}

// Arguments offers what may follow a command's name.
func Arguments(env Env, name string) []console.Option {
	if call, known := Find(name); known && call.command.arguments != nil {
		return call.command.arguments(env)
	}
	return nil
}

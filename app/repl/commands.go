package repl

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"osagent/app/console"
	"osagent/app/styled"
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
	arguments func(*session) []console.Option
	run       func(s *session, argument string) error
}

var commands []command

func register(more ...command) {
	commands = append(commands, more...)
	slices.SortFunc(commands, func(a, b command) int { return cmp.Compare(a.name, b.name) })
}

func fixed(titles ...string) func(*session) []console.Option {
	return func(*session) (options []console.Option) {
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

func findCommand(text string) (found command, argument string, known bool) {
	word, argument := cutWord(text)
	for _, next := range commands {
		if strings.EqualFold(word, "/"+next.name) || next.bare && text == next.name {
			return next, argument, true
		}
	}
	return command{}, "", false
}

// submit takes a line that was entered. A built-in command wins over a skill of the same name.
func (s *session) submit(typed, text string) error {
	chosen, argument, known := findCommand(text)
	switch {
	case chosen.name == "skill" && argument != "":
		return s.send(typed, "/skill "+argument)
	case !known:
		if err := s.checkSlash(text); err != nil && text != s.refused {
			s.refused = text
			return fmt.Errorf("%w Enter it again to send it as a message", err)
		}
		return s.send(typed, text)
	case s.console.Live():
		s.view.block(console.Marker.Add(styled.Bold, text).Cut(s.console.Width()))
	}
	switch {
	case chosen.usage == "" && argument != "":
		return fmt.Errorf("/%s takes nothing after it", chosen.name)
	case chosen.whenIdle && s.busy():
		return fmt.Errorf("/%s has to wait for the task to end; Esc stops it", chosen.name)
	}
	defer s.refresh()
	return chosen.run(s, argument)
}

// checkSlash refuses a mistyped command, and lets a skill or a path through.
func (s *session) checkSlash(text string) error {
	word, _ := cutWord(text)
	if _, err := os.Stat(word); !strings.HasPrefix(word, "/") || err == nil && word != "/" || strings.ContainsAny(word[1:], `/\.*`) {
		return nil
	}
	if slices.ContainsFunc(s.engine.Skills().List(""), func(skill protocol.Skill) bool { return engine.SameSkill(skill.Name, word[1:]) }) {
		return nil
	}
	var names []string
	for _, option := range s.slashOptions() {
		names = append(names, option.Title)
	}
	return errors.New("there is no command or skill " + word + cmp.Or(spelling.Hint(word, names), "; /help lists them."))
}

func (s *session) slashOptions() (options []console.Option) {
	for _, next := range commands {
		options = append(options, console.Option{Title: "/" + next.name, Detail: next.help})
	}
	for _, skill := range s.skillOptions() {
		if _, _, builtIn := findCommand("/" + skill.Title); !builtIn {
			options = append(options, console.Option{Title: "/" + skill.Title, Detail: skill.Detail})
		}
	}
	return options
}

func (s *session) argumentOptions(name string) []console.Option {
	if chosen, _, known := findCommand(name); known && chosen.arguments != nil {
		return chosen.arguments(s)
	}
	return nil
}

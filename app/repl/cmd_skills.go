package repl

import (
	"errors"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
)

func init() {
	register(
		command{name: "skills", usage: "[QUERY]", help: "List the skills, or search them", run: (*session).skills},
		command{name: "skill", usage: "NAME [REQUEST]", help: "Use a skill", arguments: (*session).skillOptions, run: (*session).skill},
	)
}

func (s *session) skillOptions() (options []console.Option) {
	for _, skill := range s.engine.Skills("") {
		if skill.Problem == "" {
			options = append(options, console.Option{Title: skill.Name, Detail: skill.Description})
		}
	}
	return options
}

func (s *session) skills(query string) error {
	var table styled.Table
	for _, skill := range s.engine.Skills(query) {
		name, about := "/"+skill.Name, styled.Plain.Line(skill.Description)
		if _, _, builtIn := findCommand(name); builtIn {
			name = "/skill " + skill.Name
		}
		if skill.Problem != "" {
			about = styled.Yellow.Line("Cannot be used: " + skill.Problem)
		}
		table.Rows = append(table.Rows, []styled.Line{styled.Cyan.Line(name), about})
	}
	switch {
	case len(table.Rows) > 0:
		s.show(table)
	case query != "":
		s.tell("No skill fits that. /skills lists them all.")
	default:
		s.tell("There are no skills yet. Each is a folder with a SKILL.md, in " + words.Tilde(s.engine.Dir().Skills()) + ".")
	}
	return nil
}

// skill is reached only without a name. With one, the line is a message, which the engine reads.
func (s *session) skill(string) error {
	return errors.New("name the skill, as in /skill NAME; /skills lists them")
}

package repl

import (
	"errors"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

func init() {
	register(
		command{name: "skills", usage: "[QUERY]", help: "List the skills, or search them", run: (*session).skills},
		command{name: "skill", usage: "NAME [REQUEST]", help: "Use a skill", arguments: (*session).skillOptions, run: (*session).skill},
		command{name: "drafts", help: "Review the skills that wait to be accepted", run: (*session).drafts},
	)
}

func (s *session) skillOptions() (options []console.Option) {
	for _, skill := range s.engine.Skills().List("") {
		if skill.Problem == "" && skill.Enabled {
			options = append(options, console.Option{Title: skill.Name, Detail: skill.Description})
		}
	}
	return options
}

func (s *session) skills(query string) error {
	var table styled.Table
	for _, skill := range s.engine.Skills().List(query) {
		name := "/" + skill.Name
		if _, _, builtIn := findCommand(name); builtIn {
			name = "/skill " + skill.Name
		}
		table.Rows = append(table.Rows, []styled.Line{styled.Cyan.Line(name), words.Skill(skill)})
	}
	switch {
	case len(table.Rows) > 0:
		s.show(table)
	case query != "":
		s.tell("No skill fits that. /skills lists them all.")
	default:
		s.tell("There are no skills. Each is a folder with a SKILL.md, in " + words.Tilde(s.engine.Dir().Skills()) + ".")
	}
	return nil
}

// skill is reached only without a name. With one, the line is a message, which the engine reads.
func (s *session) skill(string) error {
	return errors.New("name the skill, as in /skill NAME; /skills lists them")
}

func (s *session) drafts(string) error {
	shelf := s.engine.Skills()
	drafts := shelf.Drafts()
	if len(drafts) == 0 {
		s.tell("No draft is waiting.")
	}
	for _, draft := range drafts {
		s.console.Print(words.Draft(draft)...)
		at, err := s.console.Choose(draft.Name, []console.Option{{Title: "Later"}, {Title: "Accept"}, {Title: "Discard", Detail: "for good"}}, 0)
		switch {
		case err != nil:
			return err
		case at == 1:
			s.report(shelf.Accept(draft.ID, protocol.TextEdit{Base: draft.Base, Text: draft.Text}))
		case at == 2:
			s.report(shelf.Discard(draft.ID))
		}
	}
	return nil
}

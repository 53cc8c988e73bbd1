package slash

import (
	"errors"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

func init() {
	register(
		command{name: "skills", usage: "[QUERY]", help: "List the skills, or search them", run: skills},
		command{name: "skill", usage: "NAME [REQUEST]", help: "Use a skill", arguments: skillOptions, run: nameSkill},
		command{name: "drafts", help: "Review the skills that wait to be accepted", run: drafts},
	)
}

func skillOptions(env Env) (options []console.Option) {
	for _, skill := range env.Engine.Skills().List("") {
		if skill.Problem == "" && skill.Enabled {
			options = append(options, console.Option{Title: skill.Name, Detail: skill.Description})
		}
	}
	return options
}

func skills(env Env, query string) error {
	var table styled.Table
	for _, skill := range env.Engine.Skills().List(query) {
		name := "/" + skill.Name
		if _, builtIn := Find(name); builtIn {
			name = "/skill " + skill.Name
		}
		table.Rows = append(table.Rows, []styled.Line{styled.Cyan.Line(name), words.Skill(skill)})
	}
	switch {
	case len(table.Rows) > 0:
		env.show(table)
	case query != "":
		env.tell("No skill fits that. /skills lists them all.")
	default:
		env.tell("There are no skills. Each is a folder with a SKILL.md, in " + words.Tilde(env.Engine.Dir().Skills()) + ".")
	}
	return nil
}

// nameSkill is reached only without a name. With one, the line is a message, which the engine reads.
func nameSkill(Env, string) error {
	return errors.New("name the skill, as in /skill NAME; /skills lists them")
}

func drafts(env Env, _ string) error {
	shelf := env.Engine.Skills()
	drafts := shelf.Drafts()
	if len(drafts) == 0 {
		env.tell("No draft is waiting.")
	}
	for _, draft := range drafts {
		env.Console.Print(words.Draft(draft)...)
		at, err := env.Console.Choose(draft.Name, []console.Option{{Title: "Later"}, {Title: "Accept"}, {Title: "Discard", Detail: "for good"}}, 0)
		switch {
		case err != nil:
			return err
		case at == 1:
			env.Report(shelf.Accept(draft.ID, protocol.TextEdit{Base: draft.Base, Text: draft.Text}))
		case at == 2:
			env.Report(shelf.Discard(draft.ID))
		}
	}
	return nil
}

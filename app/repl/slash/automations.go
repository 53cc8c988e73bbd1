package slash

import (
	"errors"
	"slices"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
)

func init() {
	register(command{
		name: "automations", usage: "[ACTION NAME]", help: "List the schedules, watchers and webhooks; show, run, pause or resume one",
		arguments: automationOptions, run: automations,
	})
}

func automationOptions(env Env) (options []console.Option) {
	all, _ := env.Engine.Automations().List("") // there is then nothing to offer
	for _, automation := range all {
		switchTo := map[bool]string{false: "pause", true: "resume"}[automation.Paused]
		for _, verb := range []string{"show", "run", switchTo} {
			options = append(options, console.Option{Title: verb + " " + automation.Plan.Name, Detail: words.Trigger(automation)})
		}
	}
	return options
}

func automations(env Env, argument string) (err error) {
	book := env.Engine.Automations()
	verb, name := cutWord(argument)
	switch {
	case verb == "":
		return listAutomations(env)
	case name == "" || !slices.Contains([]string{"show", "run", "pause", "resume"}, verb):
		return errors.New("it takes show, run, pause or resume, and a name")
	case verb == "run":
		_, err = book.RunNow(name)
	case verb != "show":
		err = book.Pause(name, verb == "pause")
	}
	if err != nil {
		return err
	}
	found, err := book.Find(name)
	if err != nil {
		return err
	}
	runs, err := book.History(found.ID, 5)
	env.say(slices.Concat(words.Automation(found).Lines(env.Console.Width()), []styled.Line{{}}, words.AutomationRuns(runs).Lines(env.Console.Width()), serviceWarning(env))...)
	return err
}

func listAutomations(env Env) error {
	all, err := env.Engine.Automations().List("")
	if len(all) > 0 {
		env.say(append(words.Automations(all).Lines(env.Console.Width()), serviceWarning(env)...)...)
	} else if err == nil {
		env.tell("There are none yet. Ask for one, as in “every Friday at five, summarise this week’s notes”.")
	}
	return err
}

func serviceWarning(env Env) []styled.Line {
	if env.Engine.Dir().HasService() {
		return nil
	}
	return styled.Faint.Lines(words.NoService)
}

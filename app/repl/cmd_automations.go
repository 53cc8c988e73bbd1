package repl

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
		arguments: (*session).automationOptions, run: (*session).automations,
	})
}

func (s *session) automationOptions() (options []console.Option) {
	all, _ := s.engine.Automations().List("") // there is then nothing to offer
	for _, automation := range all {
		switchTo := map[bool]string{false: "pause", true: "resume"}[automation.Paused]
		for _, verb := range []string{"show", "run", switchTo} {
			options = append(options, console.Option{Title: verb + " " + automation.Plan.Name, Detail: words.Trigger(automation)})
		}
	}
	return options
}

func (s *session) automations(argument string) (err error) {
	book := s.engine.Automations()
	verb, name := cutWord(argument)
	switch {
	case verb == "":
		return s.listAutomations()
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
	s.say(slices.Concat(words.Automation(found).Lines(s.console.Width()), []styled.Line{{}}, words.AutomationRuns(runs).Lines(s.console.Width()), s.serviceWarning())...)
	return err
}

func (s *session) listAutomations() error {
	all, err := s.engine.Automations().List("")
	if len(all) > 0 {
		s.say(append(words.Automations(all).Lines(s.console.Width()), s.serviceWarning()...)...)
	} else if err == nil {
		s.tell("There are none yet. Ask for one, as in “every Friday at five, summarise this week’s notes”.")
	}
	return err
}

func (s *session) serviceWarning() []styled.Line {
	if s.engine.Dir().HasService() {
		return nil
	}
	return styled.Faint.Lines(words.NoService)
}

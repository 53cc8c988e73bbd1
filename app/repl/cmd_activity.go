package repl

import (
	"errors"
	"time"

	"osagent/app/words"
	"osagent/backend/engine"
)

func init() {
	register(command{
		name: "activity", usage: "[usage]", help: "Show where this chat's last run spent its time; or tokens and cost over 30 days",
		arguments: fixed("usage"), run: (*session).activity,
	})
}

func (s *session) activity(argument string) error {
	if argument == "usage" {
		report, err := s.engine.Ledger().Usage(time.Now(), 30)
		s.say(words.Usage(report).Lines(s.console.Width())...)
		return err
	} else if argument != "" {
		return errors.New("it takes usage, or nothing")
	}
	runs, err := s.engine.Activity().Runs(engine.ActivityQuery{Chat: s.chat.ID, Limit: 1})
	if err != nil {
		return err
	} else if len(runs) == 0 || s.chat.ID == "" {
		s.tell("Nothing has run in this chat yet.")
		return nil
	}
	run, err := s.engine.Activity().Run(runs[0].ID)
	if err == nil {
		s.say(words.Waterfall(run, s.console.Width())...)
	}
	return err
}

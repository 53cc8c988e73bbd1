package slash

import (
	"errors"
	"time"

	"osagent/app/words"
	"osagent/backend/engine"
)

func init() {
	register(command{
		name: "activity", usage: "[usage]", help: "Show where this chat's last run spent its time; or tokens and cost over 30 days",
		arguments: fixed("usage"), run: activity,
	})
}

func activity(env Env, argument string) error {
	if argument == "usage" {
		report, err := env.Engine.Ledger().Usage(time.Now(), 30)
		env.say(words.Usage(report).Lines(env.Console.Width())...)
		return err
	} else if argument != "" {
		return errors.New("it takes usage, or nothing")
	}
	runs, err := env.Engine.Activity().Runs(engine.ActivityQuery{Chat: env.Chat.ID, Limit: 1})
	if err != nil {
		return err
	} else if len(runs) == 0 || env.Chat.ID == "" {
		env.tell("Nothing has run in this chat yet.")
		return nil
	}
	run, err := env.Engine.Activity().Run(runs[0].ID)
	if err == nil {
		env.say(words.Waterfall(run, env.Console.Width())...)
	}
	return err
}

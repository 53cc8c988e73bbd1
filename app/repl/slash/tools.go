package slash

import (
	"fmt"
	"strconv"

	"osagent/app/console"
	"osagent/app/words"
)

func init() {
	register(
		command{name: "tools", help: "List the tools, and what becomes of a call", run: tools},
		command{name: "jobs", usage: "[stop N]", help: "List or stop the background commands", arguments: fixed("stop"), run: jobs},
	)
}

func tools(env Env, _ string) error {
	tools, err := env.Engine.Tools()
	if err == nil {
		env.show(words.Tools(tools))
	}
	return err
}

func jobs(env Env, argument string) error {
	snapshot, err := env.snapshot()
	if err != nil {
		return err
	}
	var running []console.Option
	for _, job := range snapshot.Live.Jobs {
		running = append(running, console.Option{Title: strconv.Itoa(job.ID), Detail: job.Command})
	}
	verb, which := cutWord(argument)
	switch number, notNumber := strconv.Atoi(which); {
	case len(running) == 0:
		env.tell("No command is running in the background.")
	case argument == "":
		env.say(console.MenuRows(running, -1, len(running))...)
	case verb != "stop" || notNumber != nil:
		return fmt.Errorf("give the job's number, as in /jobs stop %s", running[0].Title)
	default:
		if err = env.Engine.StopJob(env.Chat.ID, number); err == nil {
			env.tell("Stopped job " + which + ".")
		}
	}
	return err
}

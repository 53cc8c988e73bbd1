package repl

import (
	"fmt"
	"strconv"

	"osagent/app/console"
	"osagent/app/words"
)

func init() {
	register(
		command{name: "tools", help: "List the tools, and what becomes of a call", run: (*session).tools},
		command{name: "jobs", usage: "[stop N]", help: "List or stop the background commands", arguments: fixed("stop"), run: (*session).jobs},
	)
}

func (s *session) tools(string) error {
	tools, err := s.engine.Tools()
	if err == nil {
		s.show(words.Tools(tools))
	}
	return err
}

func (s *session) jobs(argument string) error {
	snapshot, err := s.snapshot()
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
		s.tell("No command is running in the background.")
	case argument == "":
		s.say(console.MenuRows(running, -1, len(running))...)
	case verb != "stop" || notNumber != nil:
		return fmt.Errorf("give the job's number, as in /jobs stop %s", running[0].Title)
	default:
		if err = s.engine.StopJob(s.chat.ID, number); err == nil {
			s.tell("Stopped job " + which + ".")
		}
	}
	return err
}

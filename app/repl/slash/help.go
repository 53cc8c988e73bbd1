package slash

import (
	"strings"

	"osagent/app/styled"
)

func init() {
	register(
		command{name: "help", help: "List the commands and keys", run: help},
		command{name: "exit", help: "Leave; the chat is saved", bare: true, run: quit},
		command{name: "quit", help: "The same as exit", bare: true, run: quit},
	)
}

var keys = [][2]string{
	{`Shift+Enter, \ Enter`, "Start a new line; Alt+Enter does too"},
	{"Tab", "Complete a command, a skill or a path"},
	{"@name", "Find a file or folder, and attach it"},
	{"Up, Down, Ctrl-R", "Go through or search your earlier messages"},
	{"Esc, Ctrl-C", "Stop the task"},
	{"Ctrl-C twice, Ctrl-D", "Leave"},
	{"Ctrl-O", "Show the last step or reasoning in full"},
}

func help(env Env, _ string) error {
	var table styled.Table
	row := func(name, help string) {
		table.Rows = append(table.Rows, []styled.Line{styled.Cyan.Line(name), styled.Plain.Line(help)})
	}
	for _, next := range commands {
		name := strings.TrimSpace("/" + next.name + " " + next.usage)
		if next.bare {
			name += ", " + next.name
		}
		row(name, next.help)
	}
	row("/NAME [REQUEST]", "Use the skill of that name")
	if env.Console.Live() {
		table.Rows = append(table.Rows, []styled.Line{nil})
		for _, key := range keys {
			row(key[0], key[1])
		}
	}
	env.show(table)
	return nil
}

func quit(env Env, _ string) error {
	env.Exit()
	return nil
}

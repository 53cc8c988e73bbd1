// Command build builds, runs and tests OSagent, installing what is missing.
// Run it from the repository's root.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
)

const usage = `usage: go run ./build COMMAND

  run [ARGS]  build, then start OSagent and show its window; or run osagent ARGS
  test        lint, build, and run every test
  fuzz [NAME] run every fuzz target for a while, or those that match
  setup       only install what the tests need
  build       only build, to build/bin
  generate    rewrite the front end's types and the OpenAPI description
`

func main() {
	commands := map[string]func() error{
		"run":      func() error { return runApp(os.Args[2:]) },
		"test":     test,
		"fuzz":     func() error { return fuzz(os.Args[2:]) },
		"setup":    setUpTests,
		"build":    buildAll,
		"generate": generate,
	}
	if len(os.Args) < 2 || commands[os.Args[1]] == nil || len(os.Args) > 2 && os.Args[1] != "run" && os.Args[1] != "fuzz" {
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	err := errors.New("run this from the repository's root")
	if exists("wails.json") {
		err = commands[os.Args[1]]()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
}

func runApp(arguments []string) error {
	if err := buildAll(); err != nil {
		return err
	}
	if err := ensureLlamaForUser(); err != nil {
		say("Going on without llama-server (%v). OSagent can still use a server that you run.", err)
	}
	if len(arguments) == 0 {
		arguments = []string{"serve", "--show"}
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // OSagent gets Ctrl-C too; wait while it quits
	return command(filepath.Join(binFolder, "osagent"), arguments...).Run()
}

func say(format string, values ...any) { fmt.Fprintf(os.Stderr, "==> "+format+"\n", values...) }

func command(name string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(name, arguments...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

// step is a command to run, with its folder and added environment.
type step struct {
	dir  string
	env  []string
	argv []string
}

func do(argv ...string) step { return step{argv: argv} }

func (s step) with(env ...string) step {
	s.env = env
	return s
}

func npm(arguments ...string) step {
	return step{dir: "frontend", argv: append([]string{"npm"}, arguments...)}
}

// runAll runs steps in order, up to the first that fails.
func runAll(steps ...step) error {
	for _, s := range steps {
		say("%s", strings.TrimSpace(strings.Join(s.env, " ")+" "+strings.Join(s.argv, " ")))
		cmd := command(s.argv[0], s.argv[1:]...)
		cmd.Dir = s.dir
		cmd.Env = append(cmd.Environ(), s.env...)
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", strings.Join(s.argv, " "), err)
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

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
	"slices"
	"strings"
)

const usage = `usage: go run ./build COMMAND

  run [ARGS]        build, then start OSagent and show its window; or run osagent ARGS
  install [FLAGS]   build, and install it for you; the flags are those of osagent install
  test              lint, build, and run every test
  fuzz [NAME]       run every fuzz target for a while, or those that match
  setup             only install what the tests need
  build             only build, to build/bin
  generate          rewrite the front end's types and the OpenAPI description
  package [SYSTEM]  make a release in build/dist, for this system or for windows
  checksums         list and sign what is in build/dist anew
`

func main() {
	commands := map[string]func() error{
		"test": test, "setup": setUpTests, "build": buildAll, "generate": generate,
		"checksums": func() error { return writeChecksums(distFolder) },
	}
	for name, takes := range map[string]func([]string) error{"run": runApp, "install": installForUser, "fuzz": fuzz, "package": makePackages} {
		if len(os.Args) > 1 && os.Args[1] == name {
			exit(func() error { return takes(os.Args[2:]) })
		}
	}
	if len(os.Args) != 2 || commands[os.Args[1]] == nil {
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	exit(commands[os.Args[1]])
}

// exit ends the program with a command.
func exit(after func() error) {
	err := errors.New("run this from the repository's root")
	if exists("wails.json") {
		err = after()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func runApp(arguments []string) error {
	if err := buildAll(); err != nil {
		return err
	}
	offerLlama()
	if len(arguments) == 0 {
		arguments = []string{"serve", "--show"}
	}
	return runAttached(filepath.Join(binFolder, "osagent"), arguments)
}

func offerLlama() {
	if err := ensureLlamaForUser(); err != nil {
		say("Going on without llama-server (%v). OSagent can still use a server that you run.", err)
	}
}

func runAttached(program string, arguments []string) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // OSagent gets Ctrl-C too; wait while it quits
	return command(program, arguments...).Run()
}

func say(format string, values ...any) { fmt.Fprintf(os.Stderr, "==> "+format+"\n", values...) }

func command(name string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(name, arguments...)
	// No compiler or install script gets the key.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, signingVariable+"=") })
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

func (s step) command() *exec.Cmd {
	cmd := command(s.argv[0], s.argv[1:]...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(), s.env...)
	return cmd
}

// runAll runs steps in order, up to the first that fails.
func runAll(steps ...step) error {
	for _, s := range steps {
		say("%s", strings.TrimSpace(strings.Join(s.env, " ")+" "+strings.Join(s.argv, " ")))
		if err := s.command().Run(); err != nil {
			return fmt.Errorf("%s: %w", strings.Join(s.argv, " "), err)
		}
	}
	return nil
}

// runQuietly is runAll for work beside a question, which its output would bury. An error holds what was printed.
func runQuietly(steps ...step) error {
	for _, s := range steps {
		cmd := s.command()
		cmd.Stdin, cmd.Stdout, cmd.Stderr = nil, nil, nil
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", strings.Join(s.argv, " "), err, output)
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

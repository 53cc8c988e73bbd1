package sandbox

import (
	"errors"
	"fmt"
	"os"
)

// launcherFlag, as our own program's first argument, makes it restrict itself and
// then become the command. Go cannot run code between fork and exec, and a
// restricted thread of ours would be within the command's reach.
const launcherFlag = "--osagent-restrict"

// launcherDescriptor is where the launcher finds its own program inside bubblewrap.
const launcherDescriptor = 4

// The launcher is hooked in here so that every program which can start a sandbox has it.
func init() {
	if len(os.Args) < 2 || os.Args[1] != launcherFlag {
		return
	}
	r, argv, err := parseRestriction(os.Args[2:])
	if err == nil {
		err = r.become(argv)
	}
	fmt.Fprintln(os.Stderr, "the sandbox did not start:", err)
	os.Exit(126)
}

// restriction is what the launcher applies.
type restriction struct {
	// alone means that there is no bubblewrap, so the launcher also sees to
	// privileges, signals and system calls.
	alone, network bool
	// Each allows a path and all below it. Writing includes the other two.
	list, read, write []string
}

// arguments returns the launcher's command line. Each path follows a letter, so
// that no name needs quoting.
func (r restriction) arguments(argv []string) []string {
	arguments := []string{launcherFlag}
	if r.alone {
		arguments = append(arguments, "a")
	}
	if r.network {
		arguments = append(arguments, "n")
	}
	for i, paths := range [][]string{r.list, r.read, r.write} {
		for _, path := range paths {
			arguments = append(arguments, "lrw"[i:i+1]+path)
		}
	}
	return append(append(arguments, "--"), argv...)
}

// parseRestriction reads what follows launcherFlag.
func parseRestriction(arguments []string) (r restriction, argv []string, err error) {
	for i, argument := range arguments {
		switch kind := argument[:min(1, len(argument))]; {
		case argument == "--" && i+1 < len(arguments):
			return r, arguments[i+1:], nil
		case argument == "a":
			r.alone = true
		case argument == "n":
			r.network = true
		case kind == "l":
			r.list = append(r.list, argument[1:])
		case kind == "r":
			r.read = append(r.read, argument[1:])
		case kind == "w":
			r.write = append(r.write, argument[1:])
		default:
			return r, nil, fmt.Errorf("unknown argument %q", argument)
		}
	}
	return r, nil, errors.New("no command was given")
}

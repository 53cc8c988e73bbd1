package script

import (
	"errors"
	"os/exec"
	"runtime"
)

// Python returns the program that runs scripts in Python.
func Python() (string, error) { return findPython(runtime.GOOS, exec.LookPath) }

func findPython(system string, find func(string) (string, error)) (string, error) {
	names := []string{"python3", "python"}
	if system == "windows" { // where python3 is often only a link to the store
		names = []string{"py", "python", "python3"}
	}
	for _, name := range names {
		if path, err := find(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Python was found on PATH; install Python 3, or use Lua, which is built in")
}

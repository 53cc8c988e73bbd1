package scripting

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestWindowsPrefersThePythonLauncher(t *testing.T) {
	among := func(names ...string) func(string) (string, error) {
		return func(name string) (string, error) {
			if !slices.Contains(names, name) {
				return "", exec.ErrNotFound
			}
			return name, nil
		}
	}
	if found, _ := findPython("windows", among("python3", "py")); found != "py" {
		t.Errorf("found %q", found)
	}
	if _, err := findPython("linux", among()); err == nil || !strings.Contains(err.Error(), "use Lua") {
		t.Errorf("err = %v", err)
	}
}

// Package shellrules reads a command's text, and runs nothing. Its safety hook refuses
// commands that would wreck the machine or wait for a keyboard, and Analyse tells
// the gate what a command may write to or need.
//
// It is there to catch a model's mistakes. What a script does, or a value that is
// known only at run time, is for the sandbox to bound.
package shellrules

import (
	"context"
	"encoding/json"
	"runtime"

	"osagent/backend/agent"
)

// Place is where a command would run.
type Place struct {
	Home, Folder string
	// Defined lists the shell's aliases and functions, which can stand for anything.
	Defined []string
	// ChangedPath means that the shell's PATH is no longer the user's.
	ChangedPath bool
}

// Hook returns the pre-tool hook for the bash tool. It asks for the place at each call.
func Hook(place func() Place) agent.PreToolHook {
	check := checkBash
	if runtime.GOOS == "windows" {
		check = CheckPowerShell
	}
	return func(_ context.Context, call agent.Call) (agent.Verdict, error) {
		if call.Name != "bash" {
			return agent.Verdict{}, nil
		}
		var input struct {
			Command string `json:"command"`
		}
		err := json.Unmarshal(call.Arguments, &input)
		return agent.Verdict{Block: check(input.Command, place())}, err
	}
}

// never words a refusal that no setting lifts, so that the model does not look for one.
func never(what string) string { return what + ", which is never allowed" }

func interactive(name, instead string) string {
	return name + " needs a keyboard, and this shell has none; " + instead
}

package tools

import (
	"context"
	"encoding/json"

	"osagent/backend/agent"
	"osagent/backend/internal/shellrules"
)

// Safety returns a hook that blocks commands which would wreck the machine, or wait for a keyboard.
// Put it after any hook that changes arguments.
func (k *Kit) Safety() agent.PreToolHook { return shellrules.Hook(k.confined.Place) }

// ConfirmInstalls returns a hook that lets a command which installs packages run only if confirm says so.
func (k *Kit) ConfirmInstalls(confirm func(ctx context.Context, command string) (bool, error)) agent.PreToolHook {
	return func(ctx context.Context, call agent.Call) (agent.Verdict, error) {
		var input struct {
			Command string `json:"command"`
		}
		if call.Name != "bash" {
			return agent.Verdict{}, nil
		}
		if err := json.Unmarshal(call.Arguments, &input); err != nil || !shellrules.Analyse(input.Command, k.confined.Place()).Installs {
			return agent.Verdict{}, err
		}
		if allowed, err := confirm(ctx, input.Command); allowed || err != nil {
			return agent.Verdict{}, err
		}
		return agent.Verdict{Block: "the user did not allow this install"}, nil
	}
}

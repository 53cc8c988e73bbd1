package gate

import (
	"osagent/backend/agent"
	"osagent/backend/internal/config"
)

// refusal returns why a policy forbids a call outright, for the model, or "".
func refusal(policy config.Policy, effects agent.Effects) string {
	switch {
	case policy == config.PolicyOff:
		return "tools are turned off"
	case policy == config.PolicyReadOnly && (effects.Risk != agent.ReadOnly || len(effects.Writes)+len(effects.Hosts) > 0):
		return "the user allows only reading, with read_file, find_files and search_files"
	}
	return ""
}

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
	case policy == config.PolicyReadOnly && (effects.Risk != agent.ReadOnly || len(effects.Writes)+len(effects.Hosts)+len(effects.URLs) > 0):
		return "the user allows only reading, with read_file, find_files and search_files"
	}
	return ""
}

// Usual says what a policy does with a call of some risk that stays in the chat's folders:
// it "runs", "asks" or is "refused".
func Usual(policy config.Policy, risk agent.Risk, sandboxed bool) string {
	switch {
	case refusal(policy, agent.Effects{Risk: risk}) != "":
		return "refused"
	case risk == agent.ReadOnly || policy == config.PolicyAll:
		return "runs"
	case policy == config.PolicyAuto && (risk == agent.Sensitive || risk == agent.Mutating || risk == agent.Script && sandboxed):
		return "runs"
	}
	return "asks"
}

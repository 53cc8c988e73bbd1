package gate

import (
	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/sandbox"
)

type verdict int

const (
	deny verdict = iota
	ask
	allow
)

// decide applies a policy to a call's effects. The reason is for the model after
// a denial, and for the user with a question.
func decide(policy config.Policy, effects agent.Effects, support sandbox.Support) (verdict, string) {
	onlyReads := effects.Risk == agent.ReadOnly && len(effects.Writes)+len(effects.Hosts) == 0
	switch {
	case policy == config.PolicyOff:
		return deny, "tools are turned off"
	case onlyReads || policy == config.PolicyAll:
		return allow, ""
	case policy == config.PolicyReadOnly:
		return deny, "the user allows only reading, with read_file"
	case effects.Risk == agent.Script && support.Kind == sandbox.None:
		return ask, "This command would run with all your rights, because " + support.Problem + "."
	case policy == config.PolicyConfirm:
		return ask, "Your settings ask before anything that can make a change."
	case len(effects.Hosts) > 0:
		return ask, "This would reach the network."
	case effects.Risk == agent.Script || effects.Risk == agent.Mutating && len(effects.Writes) > 0:
		return allow, ""
	}
	return ask, "This tool does not say what it will do."
}

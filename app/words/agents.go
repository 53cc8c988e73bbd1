package words

import (
	"cmp"
	"strings"

	"osagent/app/styled"
	"osagent/backend/protocol"
)

// Agent says what one is for, and how it differs from the default.
func Agent(agent protocol.Agent) styled.Line {
	if agent.Problem != "" {
		return styled.Yellow.Line("cannot be used: " + agent.Problem)
	}
	profile, traits := agent.Profile, []string(nil)
	if profile.Provider+profile.Model != "" {
		traits = append(traits, agent.Model+prefixed(" at ", agent.RemoteHost))
	}
	if profile.Tools != nil {
		traits = append(traits, "tools: "+cmp.Or(strings.Join(*profile.Tools, ", "), "none"))
	}
	memory := map[string]string{protocol.OwnMemory: "own memory", protocol.NoneMemory: "no memory"}[profile.Memory]
	return styled.Plain.Line(Dotted(profile.Description, Dotted(traits...), profile.Policy, memory))
}

// Subagent heads the steps of one.
func Subagent(start protocol.SubagentStart) string {
	return "Sub-agent" + prefixed(" ", start.Agent) + ": " + strings.Join(strings.Fields(start.Message.Text), " ")
}

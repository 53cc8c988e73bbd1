package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"osagent/app/styled"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

// Model says which one answers, and where.
func Model(setup protocol.Setup) styled.Line {
	switch name := styled.Plain.Line(setup.Model); {
	case setup.ModelProblem != "":
		return styled.Red.Line(setup.ModelProblem)
	case setup.Model == "":
		return styled.Yellow.Line("none yet")
	case setup.RemoteHost != "" && setup.Filtered:
		return name.Add(styled.Yellow, ", at "+setup.RemoteHost+", where your messages go through the privacy filter")
	case setup.RemoteHost != "":
		return name.Add(styled.Yellow, ", at "+setup.RemoteHost+", where your messages go")
	default:
		return name.Add(styled.Faint, ", on this computer")
	}
}

// Search names the provider, and what it lacks.
func Search(setup protocol.Setup) styled.Line {
	if setup.SearchProblem != "" {
		return styled.Yellow.Line(setup.SearchProblem)
	}
	return styled.Plain.Line(setup.Search)
}

// Thinking says whether the model reasons, and how much.
func Thinking(setup protocol.Setup) styled.Line {
	if setup.Thinking && setup.Reasoning != "" {
		return styled.Plain.Line("on, " + setup.Reasoning)
	}
	return styled.Plain.Line(onOff(setup.Thinking))
}

// Sandbox says how commands are confined.
func Sandbox(setup protocol.Setup) styled.Line {
	if setup.Sandbox == "none" {
		return styled.Yellow.Line("none, because " + strings.TrimSuffix(setup.SandboxProblem, ".") + ". Commands run with all your rights")
	}
	network := "no network"
	if setup.Network {
		network = "with the network"
	}
	line := styled.Plain.Line("on").Add(styled.Faint, " ("+setup.Sandbox+", "+network+")")
	if setup.SandboxLimits != "" {
		line = line.Add(styled.Yellow, ". "+setup.SandboxLimits)
	}
	return line
}

// Policies has each one, and what it means.
var Policies = [][2]string{
	{"auto", "asks only about what cannot be undone"}, {"confirm", "asks before anything but reading"},
	{"readonly", "only reads"}, {"off", "gives the model no tools"}, {"all", "never asks"},
}

// Policy names one, and says what it means.
func Policy(name string) styled.Line {
	at := slices.IndexFunc(Policies, func(policy [2]string) bool { return policy[0] == name })
	return styled.Plain.Line(name).Add(styled.Faint, ", which "+Policies[max(at, 0)][1])
}

var risks = map[string]string{"reads": "reads", "changes": "changes files", "runs": "runs code", "acts": "cannot be undone"}

// Tools sets out each tool's risk, policy and availability.
func Tools(tools []protocol.ToolInfo) styled.Table {
	var table styled.Table
	table.Add(styled.Faint, "TOOL", "RISK", "POLICY", "AVAILABLE")
	for _, tool := range tools {
		style, available := styled.Plain, "yes"
		if tool.Unavailable != "" {
			style, available = styled.Faint, "no: "+tool.Unavailable
		} else if !tool.Offered {
			available = "yes, through find_tools"
		}
		table.Add(style, tool.Name, risks[tool.Risk], tool.Policy, available)
	}
	return table
}

// Machine describes the computer.
func Machine(machine protocol.Machine) string {
	return fmt.Sprintf("This computer: %s, %s, %s of memory, %s, %s of free disk",
		machine.CPU, Count(machine.Cores, "core"), prose.Size(machine.MemoryBytes), cmp.Or(machine.GPU, "no GPU"), prose.Size(machine.FreeDiskBytes))
}

// InUse says where messages now go.
func InUse(provider protocol.Provider) string {
	if provider.RemoteHost == "" {
		return "Now using " + provider.Model + ", on this computer."
	}
	return "Now using " + provider.Model + ". Your messages, and all that the tools read, go to " + provider.RemoteHost + "."
}

// Where names a chat's folder.
func Where(chat protocol.Chat) string { return cmp.Or(Tilde(chat.Workspace), "a scratch folder") }

// Title is a chat's, short enough for a list.
func Title(chat protocol.Chat) string {
	const widest = 40
	return styled.Plain.Line(cmp.Or(chat.Title, "(a draft)")).Cut(widest).String()
}

// KeyPlace words a protocol.Provider's KeyIn.
func KeyPlace(keyIn string) string {
	if keyIn == "" {
		return ""
	}
	return "in " + cmp.Or(map[string]string{"keyring": "the keyring", "file": "a private file"}[keyIn], keyIn)
}

package words

import (
	"strings"

	"osagent/app/styled"
	"osagent/backend/protocol"
)

// MCPServers lists them. command is how the user would go on, such as "/mcp".
func MCPServers(servers []protocol.MCPServer, command string) (table styled.Table) {
	for _, server := range servers {
		table.Field(server.Name, MCPState(server, command))
		table.Field("", styled.Faint.Line(server.Target))
	}
	if len(servers) == 0 {
		table.Add(styled.Faint, "There are no MCP servers yet. `osagent mcp add` or `osagent mcp import` adds one.")
	}
	return table
}

// MCPState says how a server is, and what it offers.
func MCPState(server protocol.MCPServer, command string) styled.Line {
	switch server.State {
	case protocol.MCPFailed:
		return styled.Yellow.Line("failed: " + server.Problem)
	case protocol.MCPLocked:
		return styled.Yellow.Line("needs a sign-in: " + command + " sign-in " + server.Name)
	case protocol.MCPDisabled:
		return styled.Faint.Line("switched off")
	case protocol.MCPIdle:
		return styled.Plain.Line(Dotted("starts when needed", MCPOffer(server)))
	}
	return styled.Plain.Line(Dotted(string(server.State), MCPOffer(server)))
}

// MCPOffer counts a server's tools, if it has listed them.
func MCPOffer(server protocol.MCPServer) string {
	if !server.Listed {
		return ""
	}
	counts := map[protocol.MCPPolicy]int{}
	for _, tool := range server.Tools {
		counts[tool.Policy]++
	}
	offer := Count(len(server.Tools), "tool")
	if counts[protocol.MCPAllow] > 0 {
		offer += ", " + Number(counts[protocol.MCPAllow]) + " allowed"
	}
	if counts[protocol.MCPOff] > 0 {
		offer += ", " + Number(counts[protocol.MCPOff]) + " off"
	}
	return offer
}

// MCPTools lists a server's, each with its policy and the first sentence about it.
func MCPTools(server protocol.MCPServer) (table styled.Table) {
	for _, tool := range server.Tools {
		first, _, _ := strings.Cut(tool.Description, ". ")
		about := styled.Plain.Line(first)
		if tool.Problem != "" {
			about = styled.Yellow.Line("left out: " + tool.Problem)
		} else if tool.ClaimsReadOnly {
			about = about.Add(styled.Faint, " (says it only reads)")
		}
		table.Rows = append(table.Rows, []styled.Line{styled.Plain.Line(tool.Name), styled.Faint.Line(string(tool.Policy)), about})
	}
	if len(server.Tools) == 0 {
		table.Add(styled.Faint, server.Name+" has no tools.")
	}
	return table
}

// MCPLog is a server's log, or says that there is none.
func MCPLog(log protocol.MCPLog) []styled.Line {
	if log.Text == "" {
		return styled.Faint.Lines("It has not been started yet.")
	}
	return styled.Plain.Lines(strings.Join(Output(log.Text), "\n"))
}

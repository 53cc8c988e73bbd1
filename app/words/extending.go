package words

import (
	"strconv"
	"strings"

	"osagent/app/styled"
	"osagent/backend/protocol"
)

// UserTools lists those in .tools, by file.
func UserTools(tools []protocol.UserTool) (table styled.Table) {
	for _, tool := range tools {
		asks := "asks"
		if tool.Trusted {
			asks = "trusted"
		}
		if tool.Problem != "" {
			table.Field(tool.File, styled.Yellow.Line("cannot be used: "+tool.Problem))
		} else {
			table.Field(tool.File, styled.Plain.Line(Dotted(tool.Name, tool.Version, asks, tool.Description)))
		}
	}
	if len(tools) == 0 {
		table.Add(styled.Faint, "You have no tools of your own yet. `osagent tools new NAME` starts one.")
	}
	return table
}

// Hooks lists them by number, with what is wrong with each.
func Hooks(hooks []protocol.Hook) (lines []styled.Line) {
	for _, hook := range hooks {
		role := "observes"
		if !hook.Enabled {
			role = "off"
		} else if hook.Blocks {
			role = "can block"
		}
		lines = append(lines,
			styled.Bold.Line(strconv.Itoa(hook.Number)+"  "+hook.Event).Add(styled.Faint, " · "+Dotted(strings.Join(hook.Tools, ", "), role)),
			styled.Plain.Line("   "+hook.Command))
		if hook.Problem != "" {
			lines = append(lines, styled.Yellow.Line("   Broken: "+hook.Problem))
		} else if hook.Failure != "" {
			lines = append(lines, styled.Yellow.Line("   Its last run failed: "+hook.Failure))
		}
	}
	if len(hooks) == 0 {
		return styled.Faint.Lines("There are no hooks yet. `osagent hooks add EVENT COMMAND` adds one.")
	}
	return lines
}

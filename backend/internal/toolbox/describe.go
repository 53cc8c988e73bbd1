package toolbox

import (
	"cmp"
	"slices"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/gate"
	"osagent/backend/protocol"
)

// OtherGroup holds the tools that have no agent.About, which are taken to be able to do anything.
const OtherGroup = "Other"

// groups is in the order shown. Any others follow.
var groups = []string{
	"Files", "Office documents", "Knowledge", "Commands", "Web", "Memory and skills", "Undo", "Git", "Privacy", "This computer", "Automations", "Planning",
}

// does returns the value of protocol.ToolInfo.Risk.
func does(risk agent.Risk) string {
	switch risk {
	case agent.ReadOnly, agent.Sensitive:
		return "reads"
	case agent.Mutating:
		return "changes"
	case agent.Script:
		return "runs"
	default:
		return "acts"
	}
}

// Situation is what decides whether a tool can be used.
type Situation struct {
	Settings      config.Tools
	Sandboxed     bool
	SearchProblem string
}

// Describe lists tools, group by group.
func (s Situation) Describe(offered, findable []agent.Tool) []protocol.ToolInfo {
	list := []protocol.ToolInfo{}
	for i, tool := range slices.Concat(offered, findable) {
		about := tool.About()
		if about.Summary == "" {
			about.Summary = tool.Spec().Description
		}
		info := protocol.ToolInfo{
			Name: tool.Name(), Group: cmp.Or(about.Group, OtherGroup), Description: about.Summary, Risk: cmp.Or(about.Does, does(about.Risk)),
			Enabled: !slices.Contains(s.Settings.Disabled, tool.Name()), Offered: i < len(offered),
			Policy: gate.Usual(s.Settings.Policy, cmp.Or(about.Risk, agent.Disruptive), s.Sandboxed),
		}
		if info.Unavailable = s.obstacle(info); info.Unavailable == "" && about.Obstacle != nil {
			info.Unavailable = about.Obstacle()
		}
		list = append(list, info)
	}
	order := slices.Clone(groups)
	for _, info := range list {
		order = append(order, info.Group)
	}
	slices.SortStableFunc(list, func(a, b protocol.ToolInfo) int { return slices.Index(order, a.Group) - slices.Index(order, b.Group) })
	return list
}

// DescribeOwn lists the user's own tools. One that does not load goes by its file's name.
func (s Situation) DescribeOwn(tools []protocol.UserTool) (list []protocol.ToolInfo) {
	for _, tool := range tools {
		risk := agent.Disruptive
		if tool.Trusted {
			risk = agent.Mutating // which is as little asked about
		}
		info := protocol.ToolInfo{
			Name: cmp.Or(tool.Name, tool.File), Group: "Your tools", Description: tool.Description, Risk: does(agent.Unconfined),
			Enabled: !slices.Contains(s.Settings.Disabled, tool.Name), Policy: gate.Usual(s.Settings.Policy, risk, false),
		}
		info.Unavailable = cmp.Or(tool.Problem, s.obstacle(info))
		list = append(list, info)
	}
	return list
}

// obstacle gives those that the settings make.
func (s Situation) obstacle(tool protocol.ToolInfo) string {
	switch {
	case s.Settings.Policy == config.PolicyOff:
		return "the policy is off"
	case !tool.Enabled || !tool.Offered && !s.Settings.CanFind(tool.Name):
		return "switched off in tools.disabled"
	case tool.Name == "web_search":
		return s.SearchProblem
	}
	return ""
}

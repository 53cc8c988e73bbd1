package toolbox

import (
	"cmp"
	"os/exec"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/gate"
	"osagent/backend/protocol"
	"osagent/internal/display"
)

// OtherGroup holds the tools that this package does not know, which are taken to be able to do anything.
const OtherGroup = "Other"

// Situation is what decides whether a tool can be used.
type Situation struct {
	Settings       config.Tools
	Sandboxed      bool
	SearchProblem  string
	BrowserProblem error
}

// Describe lists tools, group by group.
func (s Situation) Describe(offered, findable []agent.Tool) []protocol.ToolInfo {
	list := []protocol.ToolInfo{}
	add := func(group string, e entry) {
		info := protocol.ToolInfo{
			Name: e.name, Group: group, Description: e.description, Risk: riskWords[e.risk], Enabled: !slices.Contains(s.Settings.Disabled, e.name),
			Offered: slices.ContainsFunc(offered, func(tool agent.Tool) bool { return tool.Name() == e.name }),
			Policy:  s.policyFor(e),
		}
		info.Unavailable = s.obstacle(info)
		list = append(list, info)
	}
	rest := slices.Concat(offered, findable)
	for _, group := range groups {
		for _, known := range group.tools {
			before := len(rest)
			if rest = Without(rest, known.name); len(rest) < before {
				add(group.title, known)
			}
		}
	}
	for _, tool := range rest {
		add(OtherGroup, entry{tool.Name(), acts, tool.Spec().Description})
	}
	return list
}

// DescribeOwn lists the user's own tools. One that does not load goes by its file's name.
func (s Situation) DescribeOwn(tools []protocol.UserTool) (list []protocol.ToolInfo) {
	for _, tool := range tools {
		risk := acts
		if tool.Trusted {
			risk = changes // which is as little asked about
		}
		info := protocol.ToolInfo{
			Name: cmp.Or(tool.Name, tool.File), Group: "Your tools", Description: tool.Description, Risk: riskWords[acts],
			Enabled: !slices.Contains(s.Settings.Disabled, tool.Name), Policy: gate.Usual(s.Settings.Policy, risk, false),
		}
		info.Unavailable = cmp.Or(tool.Problem, s.obstacle(info))
		list = append(list, info)
	}
	return list
}

func (s Situation) policyFor(tool entry) string {
	switch tool.name {
	case "git_commit": // it speaks in the user's name, sandbox or not
		tool.risk = acts
	case "job_stop": // it ends only what the chat began
		tool.risk = reads
	}
	if tool.risk == keeps {
		tool.risk = looks
	}
	return gate.Usual(s.Settings.Policy, tool.risk, s.Sandboxed)
}

func (s Situation) obstacle(tool protocol.ToolInfo) string {
	switch name := tool.Name; {
	case s.Settings.Policy == config.PolicyOff:
		return "the policy is off"
	case !tool.Enabled || !tool.Offered && !s.Settings.CanFind(name):
		return "switched off in tools.disabled"
	case name == "web_search":
		return s.SearchProblem
	case strings.HasPrefix(name, "browser_") && s.BrowserProblem != nil:
		return s.BrowserProblem.Error()
	case (name == "open" || name == "clipboard_write") && !display.Present():
		return "there is no display"
	case strings.HasPrefix(name, "git_"):
		if _, err := exec.LookPath("git"); err != nil {
			return "git is not installed"
		}
	}
	return ""
}

package git

import (
	"context"
	"io"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
	"osagent/internal/prose"
)

// skipSubmodules keeps git from running in them, under settings of their own.
const skipSubmodules = "--ignore-submodules=dirty"

func statusTool(runner Runner, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[struct{}]{
		Name:        "git_status",
		Description: "The branch and changed files of the current folder's git repository.",
		Keywords:    keywords + "staged untracked dirty clean ahead behind",
		About:       agent.About{Group: "Git", Risk: agent.ReadOnly, Summary: "See a repository’s branch and changed files.", Obstacle: missingGit},
		Effects:     func(struct{}) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
		Run: func(ctx context.Context, _ struct{}, _ io.Writer) agent.Result {
			ctx, cancel := context.WithTimeout(ctx, readTimeLimit)
			defer cancel()
			git, err := reader(ctx, runner)
			if err != nil {
				return agent.Fail(err.Error())
			}
			// Unlike the porcelain form, the short one names files from the current folder.
			text, err := git.run(ctx, "-c", "color.status=false", "-c", "status.relativePaths=true", "status", "--short", "--branch", "--untracked-files=normal", skipSubmodules)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return wordStatus(text).Result(budget)
		},
	})
}

var changeWords = map[byte]string{'M': "modified", 'T': "type changed", 'A': "added", 'D': "deleted", 'R': "renamed", 'C': "copied"}

func wordStatus(text string) report.List {
	list := report.List{More: "Use bash for all of them."}
	branch := ""
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) < 4 || line[2] != ' ' {
			if line != "" && len(list.Notes) < 3 { // a warning
				list.Notes = append(list.Notes, report.Clip(line, 200))
			}
			continue
		}
		var states []string
		switch code := line[:2]; {
		case code == "##":
			branch = strings.Replace(line[3:], "...", ", tracking ", 1)
			continue
		case code == "??":
			states = []string{"untracked"}
		case strings.Contains(code, "U") || code == "AA" || code == "DD":
			states = []string{"conflict"}
		default:
			if word := changeWords[code[0]]; word != "" {
				states = append(states, word+" (staged)")
			}
			if word := changeWords[code[1]]; word != "" {
				states = append(states, word)
			}
		}
		list.Lines = append(list.Lines, strings.Join(states, ", ")+": "+line[3:])
	}
	list.Summary = branch + ": " + prose.Count(len(list.Lines), "change")
	return list
}

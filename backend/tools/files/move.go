package files

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/pinned"
	"osagent/backend/internal/report"
	"osagent/internal/prose"
)

type moveInput struct {
	Moves  []moveStep `json:"moves"`
	DryRun bool       `json:"dry_run,omitempty"`
	// plan keeps a file that arrives after the checkpoint from joining a glob.
	plan *pinned.Plan[*movePlan]
}

type moveStep struct {
	From string `json:"from" jsonschema:"path, or glob such as *.{jpg,png}"`
	To   string `json:"to" jsonschema:"new path, or a folder ending in /"`
}

func (in *moveInput) UnmarshalJSON(data []byte) error {
	type fields moveInput
	in.plan = new(pinned.Plan[*movePlan])
	return json.Unmarshal(data, (*fields)(in))
}

func (in moveInput) planned(disk Disk) (*movePlan, error) {
	return in.plan.Get(func() (*movePlan, error) { return planMoves(disk, in.Moves) })
}

func moveTool(disk Disk, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[moveInput]{
		Name:        "move_files",
		Description: "Move or rename many files and folders at once. Creates folders; never overwrites.",
		Keywords:    "mv sort tidy organize organise clean arrange group relocate batch bulk archive downloads desktop directory",
		About:       agent.About{Group: "Files", Risk: agent.Mutating, Summary: "Move and rename files and folders, never overwriting one."},
		Exclusive:   true,
		Effects: func(in moveInput) agent.Effects {
			plan, err := in.planned(disk)
			switch {
			case err != nil: // Run only reports it
				return agent.Effects{Risk: agent.ReadOnly}
			case in.DryRun:
				return agent.Effects{Risk: agent.ReadOnly, Reads: plan.from}
			}
			return agent.Effects{Risk: agent.Mutating, Writes: plan.writes(), OnlyMoves: true, Preview: func() agent.Display {
				return plan.list("move", len(plan.from)).Display()
			}}
		},
		Run: func(ctx context.Context, in moveInput, _ io.Writer) agent.Result {
			plan, err := in.planned(disk)
			switch {
			case err != nil:
				return agent.Fail("Nothing was moved: " + err.Error())
			case in.DryRun:
				return plan.list("preview only: would move", len(plan.from)).Result(min(budget, 4000))
			}
			done, err := disk.Move(ctx, plan.from, plan.to)
			return plan.outcome(done, err, budget)
		},
	})
}

// list shows the first n moves, without the folder that all of them are in.
func (p *movePlan) list(verb string, n int) report.List {
	list := report.List{Summary: verb + " " + prose.Count(n, "item"), Notes: slices.Clone(p.notes)}
	base := commonFolder(slices.Concat(p.from, p.to))
	for i := range n {
		list.Lines = append(list.Lines, report.Name(p.from[i][len(base):])+" → "+report.Name(p.to[i][len(base):]))
	}
	if base != "" {
		list.Notes = append(list.Notes, "Paths are in "+base)
	}
	return list
}

// outcome tells the model how many items each folder got, and the screen every move.
func (p *movePlan) outcome(done int, err error, budget int) agent.Result {
	list := p.list("moved", done)
	switch {
	case err != nil && done == 0:
		return agent.Fail("No move was finished: " + err.Error())
	case err != nil:
		reason := fmt.Sprintf("Moved the first %d of %d, then stopped at %s: %v. The rest were not moved.", done, len(p.from), p.from[done], err)
		list.Summary, list.Notes = fmt.Sprintf("moved %d of %d", done, len(p.from)), append([]string{reason}, list.Notes...)
		result := agent.Fail(reason)
		result.Display = list.Display()
		return result
	}
	const mostNamed = 10
	brief := list
	if done > mostNamed {
		counts := map[string]int{}
		for _, target := range p.to {
			counts[filepath.Dir(target)]++
		}
		brief.Lines, brief.Notes = nil, p.notes
		for _, folder := range slices.Sorted(maps.Keys(counts)) {
			brief.Lines = append(brief.Lines, prose.Count(counts[folder], "item")+" to "+report.Name(folder))
		}
	}
	result := brief.Result(budget)
	result.Display = list.Display()
	return result
}

// commonFolder returns the longest start that all paths share and that ends in a separator.
func commonFolder(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	common, _ := filepath.Split(paths[0])
	for _, path := range paths {
		for !strings.HasPrefix(path, common) {
			common = common[:strings.LastIndexByte(common[:len(common)-1], filepath.Separator)+1]
		}
	}
	return common
}

package files

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"osagent/backend/agent"
	"osagent/backend/internal/cloud"
	"osagent/backend/internal/report"
	"osagent/backend/tools/internal/walk"
	"osagent/internal/prose"
)

const mostChildren = 25

type usageInput struct {
	Path string `json:"path"`
}

func usageTool(disk Disk, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[usageInput]{
		Name:        "disk_usage",
		Description: "The space that a folder takes, and its largest children.",
		Keywords:    "du big biggest large heavy size storage full room hog using directory files",
		About:       agent.About{Group: "Files", Risk: agent.ReadOnly, Summary: "See what takes the space in a folder."},
		Effects: func(in usageInput) agent.Effects {
			return agent.Effects{Risk: agent.ReadOnly, Reads: walk.Reads(disk, in.Path)}
		},
		Run: func(ctx context.Context, in usageInput, _ io.Writer) agent.Result {
			root, err := walk.Open(disk, in.Path)
			if err != nil {
				return agent.Fail(err.Error())
			}
			tally := usage{children: map[string]int64{}, linked: map[fileID]string{}}
			outcome, err := root.Walk(ctx, tally.add)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return tally.list(root, outcome).Result(budget)
		},
	})
}

// fileID is a device and an inode, set for a file that has several names.
type fileID [2]uint64

type usage struct {
	mutex sync.Mutex
	// children has the bytes of each child. A folder's name ends in a slash.
	children map[string]int64
	// linked has the child that is charged for a file with several names: the first by name.
	linked         map[fileID]string
	files, inCloud int
}

func (u *usage) add(_ context.Context, entry walk.Entry) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	child, _, deeper := strings.Cut(entry.Path, "/")
	if deeper || entry.IsDir() {
		child += "/"
	}
	bytes, id := spaceOf(info)
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if !entry.IsDir() {
		u.files++
	}
	if cloud.Holds(info) {
		u.inCloud++
		return false
	}
	if id != (fileID{}) {
		if charged, seen := u.linked[id]; seen {
			u.children[max(charged, child)] -= bytes
			u.linked[id] = min(charged, child)
		} else {
			u.linked[id] = child
		}
	}
	u.children[child] += bytes
	return true
}

func (u *usage) list(root walk.Root, outcome walk.Outcome) report.List {
	names := slices.SortedFunc(maps.Keys(u.children), func(a, b string) int {
		return cmp.Or(cmp.Compare(u.children[b], u.children[a]), strings.Compare(a, b))
	})
	list := report.List{Omitted: max(len(names)-mostChildren, 0), More: "They are no larger.", Notes: outcome.Notes()}
	var total int64
	for i, name := range names {
		if total += u.children[name]; i < mostChildren {
			list.Lines = append(list.Lines, report.Name(root.Name(name))+": "+prose.Size(u.children[name]))
		}
	}
	if u.inCloud > 0 {
		list.Notes = append(list.Notes, "Not counted: "+prose.Count(u.inCloud, "file")+" in the cloud.")
	}
	list.Summary = prose.Size(total) + " in " + prose.Count(u.files, "file")
	return list
}

package desktop

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
	"osagent/internal/prose"
)

// running is a process. It holds no command line or environment, where secrets are.
type running struct {
	handle      *process.Process
	pid, parent int32
	name        string
	// bundle is the name of the macOS app that it is part of.
	bundle string
	mine   bool
}

func (r running) title() string { return cmp.Or(r.bundle, r.name) }

func snapshot(ctx context.Context) ([]running, error) {
	handles, err := process.ProcessesWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("the running programs cannot be listed: %w", err)
	}
	isMine, parentOf := ownerTest(ctx), parentLookup(ctx)
	var all []running
	for _, handle := range handles {
		r := running{handle: handle, pid: handle.Pid, parent: parentOf(handle), mine: isMine(handle)}
		name, _ := handle.NameWithContext(ctx)
		if r.name = plainName(runtime.GOOS, name); runtime.GOOS == "darwin" {
			program, _ := handle.ExeWithContext(ctx)
			r.bundle = bundleOf(program)
		}
		all = append(all, r)
	}
	return all, ctx.Err()
}

// plainName cuts a title back to the kernel's name for it. On Linux a long name is
// completed from the command line, which some programs rewrite to hold their arguments.
func plainName(system, name string) string {
	const kernelLength = 15
	if system == "linux" && len(name) > kernelLength && strings.ContainsAny(name, " =:") {
		name = strings.TrimSpace(name[:kernelLength])
	}
	return report.Name(name)
}

func bundleOf(program string) string {
	bundle, _, found := strings.Cut(program, ".app/Contents/")
	if !found {
		return ""
	}
	return report.Name(bundle[strings.LastIndexByte(bundle, '/')+1:])
}

const mostPrograms = 25

type processesInput struct {
	Name string `json:"name,omitempty" jsonschema:"part of a name"`
	Sort string `json:"sort,omitempty" jsonschema:"memory or cpu"`
}

func processesTool(budget int) agent.Tool {
	return agent.NewTool(agent.Definition[processesInput]{
		Name:        "list_processes",
		Description: "The running apps and programs, with their memory and CPU use.",
		Keywords:    "ps top task manager activity monitor application pid ram slow hog heavy using",
		About:       agent.About{Group: "This computer", Risk: agent.Sensitive, Summary: "See which programs are running."},
		Effects:     func(processesInput) agent.Effects { return agent.Effects{Risk: agent.Sensitive} },
		Run: func(ctx context.Context, in processesInput, _ io.Writer) agent.Result {
			if in.Sort = strings.ToLower(in.Sort); !slices.Contains([]string{"", "memory", "cpu"}, in.Sort) {
				return agent.Fail("sort is memory or cpu")
			}
			all, err := snapshot(ctx)
			if err != nil {
				return agent.Fail(err.Error())
			}
			all = slices.DeleteFunc(all, func(r running) bool {
				return r.name == "" || !strings.Contains(strings.ToLower(r.name+" "+r.bundle), strings.ToLower(in.Name))
			})
			return listPrograms(measure(ctx, all), in.Sort == "cpu").Result(budget)
		},
	})
}

// program is all the processes of one name.
type program struct {
	name   string
	pids   []string
	memory uint64
	// cpu is in per cent of one core.
	cpu  float64
	mine bool
}

func measure(ctx context.Context, all []running) []*program {
	for _, r := range all {
		_, _ = r.handle.PercentWithContext(ctx, 0) // the next call measures from here
	}
	time.Sleep(300 * time.Millisecond)
	programs := map[string]*program{}
	for _, r := range all {
		memory, err := r.handle.MemoryInfoWithContext(ctx)
		if err != nil { // another user's, on macOS and Windows
			memory = &process.MemoryInfoStat{}
		} else if memory.RSS == 0 { // a part of the kernel, or one that has ended
			continue
		}
		if programs[r.title()] == nil {
			programs[r.title()] = &program{name: r.title()}
		}
		p := programs[r.title()]
		cpu, _ := r.handle.PercentWithContext(ctx, 0)
		p.pids, p.memory, p.cpu, p.mine = append(p.pids, strconv.Itoa(int(r.pid))), p.memory+memory.RSS, p.cpu+cpu, p.mine || r.mine
	}
	return slices.Collect(maps.Values(programs))
}

func listPrograms(programs []*program, byCPU bool) report.List {
	slices.SortFunc(programs, func(a, b *program) int {
		if byCPU && a.cpu != b.cpu {
			return cmp.Compare(b.cpu, a.cpu)
		}
		return cmp.Or(cmp.Compare(b.memory, a.memory), strings.Compare(a.name, b.name))
	})
	list := report.List{Summary: prose.Count(len(programs), "program"), Omitted: max(len(programs)-mostPrograms, 0), More: "Give a name to find one."}
	for _, p := range programs[:len(programs)-list.Omitted] {
		line := fmt.Sprintf("%s: %s, %.0f%% CPU, pid %s", p.name, prose.Size(p.memory), p.cpu, report.Few(p.pids))
		if !p.mine {
			line += " (not the user's)"
		}
		list.Lines = append(list.Lines, line)
	}
	return list
}

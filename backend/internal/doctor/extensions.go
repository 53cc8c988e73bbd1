package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/hooks"
	"osagent/backend/internal/mcp"
	"osagent/backend/internal/usertools"
	"osagent/backend/protocol"
)

// extensions has a test for each kind that the user has. None is needed, unless a broken hook blocks calls.
func (p Patient) extensions() (tests []test) {
	if p.SettingsProblem != nil {
		return nil
	}
	pool := mcp.Open(mcp.Options{Dir: p.Dir, Changed: func() {}})
	defer pool.Close()
	if servers, err := pool.List(); err != nil || len(servers) > 0 {
		tests = append(tests, test{"MCP servers", true, func(context.Context) (string, string) { return mcpServers(servers, err) }})
	}
	own := usertools.Book{Dir: p.Dir, Reserved: p.BuiltInTools}
	if folder := own.In(p.Settings.UserTools); len(folder.Names()) > 0 {
		tests = append(tests, test{"Your tools", true, func(ctx context.Context) (string, string) { return userTools(ctx, folder) }})
	}
	if all := hooks.Parse(p.Settings.Hooks); len(all) > 0 {
		stopsCalls := slices.ContainsFunc(all, func(h hooks.Hook) bool { return h.Enabled && h.Blocks && h.Problem != "" })
		tests = append(tests, test{"Hooks", !stopsCalls, p.hooks})
	}
	return tests
}

// verdict words the first few faults of some things.
func verdict(count int, faults []string, advice string) (detail, fix string) {
	const most = 3
	if len(faults) == 0 {
		return fmt.Sprintf("%d, with no known fault", count), ""
	}
	for _, fault := range faults[:min(len(faults), most)] {
		detail += strings.TrimSuffix(fault, ".") + ". "
	}
	if len(faults) > most {
		detail += fmt.Sprintf("And %d more.", len(faults)-most)
	}
	return strings.TrimSpace(detail), advice
}

// mcpServers goes by each one's last start.
func mcpServers(servers []protocol.MCPServer, err error) (detail, fix string) {
	if err != nil {
		return err.Error() + ".", "Mend the file in a text editor."
	}
	var faults []string
	for _, server := range servers {
		switch server.State {
		case protocol.MCPFailed:
			faults = append(faults, server.Name+": "+server.Problem)
		case protocol.MCPLocked:
			faults = append(faults, server.Name+" needs you to sign in")
		}
	}
	return verdict(len(servers), faults, "See the settings, under MCP, or `osagent mcp`. `osagent mcp test NAME` tries one again.")
}

func userTools(ctx context.Context, folder usertools.Folder) (detail, fix string) {
	tools := folder.List(ctx)
	if ctx.Err() != nil {
		return "They did not all load in time.", "Run `osagent tools list --mine`, which waits for them."
	}
	var faults []string
	for _, tool := range tools {
		if tool.Problem != "" {
			faults = append(faults, tool.File+": "+tool.Problem)
		}
	}
	return verdict(len(tools), faults, "Mend the files in "+folder.Path+", or run `osagent tools remove NAME`.")
}

func (p Patient) hooks(context.Context) (detail, fix string) {
	all, _ := hooks.Book{Dir: p.Dir}.List() // the settings have just been read
	var faults []string
	for _, hook := range all {
		if hook.Enabled && hook.Problem != "" {
			faults = append(faults, fmt.Sprintf("Hook %d is broken: %s", hook.Number, hook.Problem))
		} else if hook.Enabled && hook.Failure != "" {
			faults = append(faults, fmt.Sprintf("Hook %d failed when it last ran: %s", hook.Number, hook.Failure))
		}
	}
	return verdict(len(all), faults, "Mend it in "+p.Dir.Config()+", or run `osagent hooks disable N`.")
}

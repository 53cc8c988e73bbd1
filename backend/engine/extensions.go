package engine

import (
	"context"
	"slices"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/mcp"
	"osagent/backend/internal/toolbox"
	"osagent/backend/internal/transcript"
	"osagent/backend/internal/usertools"
	"osagent/backend/protocol"
)

// MCPServers is the user's MCP servers, which all chats share.
type MCPServers = mcp.Pool

// LargestMCPBlock bounds the settings that can be pasted.
const LargestMCPBlock = mcp.LargestBlock

// MCP returns the user's MCP servers.
func (e *Engine) MCP() *MCPServers { return e.mcp }

// UserTools returns those in .tools.
func (e *Engine) UserTools() usertools.Book {
	return usertools.Book{Dir: e.dir, Settings: e.settings, Grants: e.grants, Reserved: e.reserved, Changed: e.teller(protocol.SettingsChanged)}
}

// extensions returns the sources of tools that the user has added. A trial has none.
func (r *run) extensions() []toolbox.Extension {
	if tools := r.settings.Tools; r.engine.options.Trial != "" || tools.Policy == config.PolicyOff || !tools.Finds() {
		return nil
	}
	return []toolbox.Extension{r.engine.UserTools().In(r.settings.UserTools), r.engine.mcp}
}

func (r *run) extensionNames() (names []string) {
	for _, extension := range r.extensions() {
		names = append(names, extension.Names()...)
	}
	return names
}

// discover implements agent.Config.Discover. It is nil if there is nothing to discover.
func (r *run) discover(maxOutput int, settings config.Tools) func(context.Context) []agent.Tool {
	if len(r.extensionNames()) == 0 {
		return nil
	}
	return func(ctx context.Context) (all []agent.Tool) {
		for _, extension := range r.extensions() {
			all = append(all, r.toolsOf(ctx, extension, maxOutput, settings)...)
		}
		return all
	}
}

// toolsOf also tells the chat of those that do not work.
func (r *run) toolsOf(ctx context.Context, extension toolbox.Extension, maxOutput int, settings config.Tools) []agent.Tool {
	tools, problems := extension.Tools(ctx, toolbox.Use{Folder: r.chat.folder, OutputDir: r.chat.outputDir(), MaxOutput: maxOutput, Waiting: r.announce})
	for _, problem := range problems {
		r.noteOnce(protocol.Notice{Text: problem})
	}
	return toolbox.Keep(tools, settings.CanFind)
}

// noteOnce adds a notice that the chat does not have yet.
func (r *run) noteOnce(notice protocol.Notice) {
	if !slices.Contains(transcript.Records[protocol.Notice](r.log()), notice) {
		_ = r.append(notice) // if the log cannot be written, recording the reply fails too
	}
}

package toolbox

import (
	"context"
	"strings"

	"osagent/backend/agent"
)

// Extension is a source of tools that the user has added.
type Extension interface {
	// Names returns a word for each thing that is set up. It starts no program.
	Names() []string
	// Tools returns those that work, and a sentence on each part that does not.
	Tools(ctx context.Context, use Use) (tools []agent.Tool, problems []string)
}

// Use is the chat for which tools are made.
type Use struct {
	// Folder is its workspace, and OutputDir where a result of over MaxOutput bytes is saved for the model to read.
	Folder, OutputDir string
	MaxOutput         int
	// Waiting names a wait for the screen.
	Waiting func(string)
}

// Hint tells the model what else there is to find, in about 30 tokens at most.
func Hint(names []string) string {
	const room = 80
	list := strings.Join(names, ", ")
	if len(list) > room {
		list = strings.ToValidUTF8(list[:max(strings.LastIndex(list[:room], ","), 0)], "") + " and more"
	}
	if list == "" {
		return ""
	}
	return "[find_tools also has tools for: " + list + "]"
}

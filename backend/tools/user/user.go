// Package user loads the tools that a user keeps in a folder, for an agent of your own:
//
//	found, problems := user.Load(ctx, user.Options{Dir: "plugins"})
//	config.Findable = append(config.Findable, found...)
//
// A tool is an .mjs file whose default export is a Tool from "@locailabs/agent-framework", or a
// folder whose manifest.json has such an "entry", or a "command" that reads the arguments as JSON
// and prints the result. Each call is a process of its own.
//
// They run with all the user's rights and declare [agent.Unconfined], so give that agent a Gate.
package user

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"osagent/backend/agent"
	"osagent/backend/internal/toolbox"
	"osagent/backend/internal/usertools"
	"osagent/internal/datadir"
)

// Options tunes the tools. The zero value is usable.
type Options struct {
	// Dir holds the tools. The default is that of EnsureDir.
	Dir string
	// Workspace is where they run. The default is the current folder.
	Workspace string
	// TimeoutSeconds limits a call, unless its tool's manifest does. The default is 60.
	TimeoutSeconds int
	// MaxOutput is how many bytes of a result the model gets: the start and the end. The default is 16,000.
	MaxOutput int
	// OutputDir, if set, is where a longer one is saved for the model to read.
	OutputDir string
}

// LoadError says why a file or folder gave no tool.
type LoadError struct{ Path, Reason string }

func (e LoadError) Error() string { return e.Path + ": " + e.Reason }

// EnsureDir returns .tools in OSagent's data folder, which it creates if need be.
func EnsureDir() (string, error) {
	data, err := datadir.Open()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(string(data), usertools.FolderName)
	return dir, os.MkdirAll(dir, 0o700)
}

// Load returns the tools that work, and an error for each that does not. It imports every
// module under Node, which runs the code at its top level.
func Load(ctx context.Context, options Options) (tools []agent.Tool, errs []LoadError) {
	dir, err := filepath.Abs(options.Dir)
	if options.Dir == "" {
		dir, err = EnsureDir()
	}
	workspace, workspaceErr := filepath.Abs(options.Workspace)
	if err = cmp.Or(err, workspaceErr); err != nil {
		return nil, []LoadError{{cmp.Or(dir, usertools.FolderName), err.Error()}}
	}
	folder := usertools.Folder{Path: dir, TimeoutSeconds: max(options.TimeoutSeconds, 0)}
	tools, broken := folder.Load(ctx, toolbox.Use{Folder: workspace, OutputDir: options.OutputDir, MaxOutput: max(options.MaxOutput, 0)})
	for _, tool := range broken {
		errs = append(errs, LoadError{tool.Path, tool.Problem})
	}
	return tools, errs
}

// Package usertools loads the tools that the user keeps in a folder: modules for Node, and any
// program that has a manifest. They run outside the sandbox.
package usertools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/toolbox"
	"osagent/backend/protocol"
)

const (
	// FolderName is the folder's name inside the data folder.
	FolderName    = ".tools"
	mostTools     = 500
	loadingAtOnce = 4
)

// Folder is a folder of tools. It implements toolbox.Extension.
type Folder struct {
	Path string
	// Scratch is where Node gets its passing files, out of the model's reach. The default is the system's temporary folder.
	Scratch string
	// Cache is where modules' schemas are kept, out of the model's reach. Without it, they last for the process.
	Cache string
	// Trusted names the tools that run without a question. Nothing in a tool's own files can add to it.
	Trusted []string
	// TimeoutSeconds is for the tools whose manifest sets none.
	TimeoutSeconds int
	// Reserved, if set, returns the names of the built-in tools.
	Reserved func() []string
}

// tool is one file or folder, as far as it could be loaded.
type tool struct {
	manifest
	path    string
	problem error
}

// files returns the names of the entries that are meant as tools.
func (f Folder) files() (names []string, err error) {
	entries, err := os.ReadDir(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		name := entry.Name()
		isCode := slices.Contains([]string{".mjs", ".js", ".cjs", ".ts"}, strings.ToLower(filepath.Ext(name)))
		if !strings.ContainsAny(name[:1], "._") && name != "node_modules" && (isCode || entry.IsDir() || entry.Type() == fs.ModeSymlink) {
			names = append(names, name)
		}
	}
	return names, err
}

func stem(file string) string { return strings.TrimSuffix(file, ".mjs") }

// Names implements toolbox.Extension.
func (f Folder) Names() (names []string) {
	files, err := f.files()
	if err != nil {
		return []string{"user tools"} // so that Tools gets to report it
	}
	for _, file := range files {
		names = append(names, stem(file))
	}
	return names
}

// Tools implements toolbox.Extension.
func (f Folder) Tools(ctx context.Context, use toolbox.Use) (tools []agent.Tool, problems []string) {
	if use.Waiting != nil {
		defer time.AfterFunc(time.Second, func() { use.Waiting("Loading your tools") }).Stop()
	}
	tools, broken := f.Load(ctx, use)
	if ctx.Err() != nil {
		return tools, nil
	}
	for _, info := range broken {
		problems = append(problems, "Your tool "+info.File+" cannot be used: "+info.Problem)
	}
	return tools, problems
}

// Load returns the tools that work, and describes the rest.
func (f Folder) Load(ctx context.Context, use toolbox.Use) (tools []agent.Tool, broken []protocol.UserTool) {
	for _, t := range f.loadAll(ctx) {
		if t.problem != nil {
			broken = append(broken, f.describe(t))
		} else if made, err := f.forAgent(t, use); err == nil { // loadAll has tried it
			tools = append(tools, made)
		}
	}
	return tools, broken
}

// List describes them all.
func (f Folder) List(ctx context.Context) []protocol.UserTool {
	list := []protocol.UserTool{}
	for _, t := range f.loadAll(ctx) {
		list = append(list, f.describe(t))
	}
	return list
}

func (f Folder) describe(t tool) protocol.UserTool {
	info := protocol.UserTool{File: filepath.Base(t.path), Path: t.path, Version: t.Version}
	if t.problem != nil {
		info.Problem = t.problem.Error()
		return info
	}
	info.Name, info.Description, info.Trusted, info.TimeoutSeconds = t.Name, t.Description, slices.Contains(f.Trusted, t.Name), f.seconds(t)
	return info
}

func (f Folder) seconds(t tool) int {
	return cmp.Or(t.TimeoutSeconds, f.TimeoutSeconds, config.DefaultToolSeconds)
}

func (f Folder) loadAll(ctx context.Context) []tool {
	files, err := f.files()
	if err != nil {
		return []tool{{path: f.Path, problem: err}}
	}
	tools, turns := make([]tool, len(files)), make(chan struct{}, loadingAtOnce)
	var loading sync.WaitGroup
	for i, file := range files {
		t := &tools[i]
		if t.path = filepath.Join(f.Path, file); i >= mostTools {
			t.problem = fmt.Errorf("only %d tools are loaded; remove some", mostTools)
			continue
		}
		loading.Go(func() {
			turns <- struct{}{}
			defer func() { <-turns }()
			if t.problem = t.load(ctx, f); t.problem == nil {
				_, t.problem = f.forAgent(*t, toolbox.Use{})
			}
		})
	}
	loading.Wait()
	f.refuseClashes(tools)
	return tools
}

// refuseClashes lets neither of two tools have a name, so that a newcomer never inherits the trust in another.
func (f Folder) refuseClashes(tools []tool) {
	owners := map[string][]string{}
	if f.Reserved != nil && len(tools) > 0 {
		for _, name := range f.Reserved() {
			owners[name] = []string{"a built-in tool"}
		}
	}
	for _, t := range tools {
		if t.problem == nil {
			owners[t.Name] = append(owners[t.Name], filepath.Base(t.path))
		}
	}
	for i, t := range tools {
		others := slices.DeleteFunc(slices.Clone(owners[t.Name]), func(owner string) bool { return owner == filepath.Base(t.path) })
		if t.problem == nil && len(others) > 0 {
			tools[i].problem = fmt.Errorf("the name %s is also that of %s; choose another", t.Name, others[0])
		}
	}
}

func (t *tool) load(ctx context.Context, f Folder) error {
	info, err := os.Stat(t.path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		if t.manifest, err = readManifest(t.path); err != nil {
			return err
		}
		t.Name = cmp.Or(t.Name, filepath.Base(t.path))
	case filepath.Ext(t.path) != ".mjs" || !info.Mode().IsRegular():
		return errors.New("a tool in one file must be JavaScript, with a name that ends in .mjs")
	default:
		t.Entry = t.path
	}
	if t.Entry != "" {
		declared, err := f.declarationOf(ctx, *t)
		if err != nil {
			return err
		}
		declared.Description = cmp.Or(declared.Description, t.Description)
		t.declaration = declared
	}
	if strings.TrimSpace(t.Description) == "" {
		t.Description = strings.NewReplacer("_", " ", "-", " ").Replace(t.Name)
	}
	if t.Parameters == nil || string(t.Parameters) == "null" {
		t.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return checkName(t.Name)
}

// checkName holds a name to what model servers take.
func checkName(name string) error {
	foreign := func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-", r)
	}
	if name == "" || len(name) > 64 || strings.ContainsFunc(name, foreign) {
		return fmt.Errorf("a tool's name is 1 to 64 letters, digits, _ and -, which %.80q is not", name)
	}
	return nil
}

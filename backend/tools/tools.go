// Package tools gives an agent the everyday tools, on a real shell and disk inside OSagent's
// sandbox. The packages below it hold each family, for use on their own.
package tools

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"osagent/backend/agent"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shell"
	"osagent/backend/internal/shellrules"
	"osagent/backend/tools/bash"
	"osagent/backend/tools/documents"
	"osagent/backend/tools/files"
	"osagent/backend/tools/git"
	"osagent/backend/tools/remember"
	"osagent/backend/tools/script"
	"osagent/backend/tools/search"
	"osagent/internal/datadir"
)

// Options says what the tools may reach. The model cannot ask for more.
type Options struct {
	// Folder is where they start, and may write. The default is the current one.
	Folder string
	// Writable names more folders or files that they may change.
	Writable []string
	// Network lets commands use it.
	Network bool
	// ConfineReads allows reading only what may be written, Readable, and what programs need in order to run.
	ConfineReads bool
	Readable     []string
	// NoSandbox runs commands unconfined. The file tools still keep to the rules.
	NoSandbox bool
	// MemoryDir, if set, adds the memory tool, with its files there. It must not be writable.
	MemoryDir string
	// MaxOutput is how many bytes one call gives the model. The default is 16,000.
	MaxOutput int
}

// Kit is one shell, and the tools that share its current folder. It serves one agent at a time.
type Kit struct {
	options  Options
	policy   sandbox.Policy
	confined shell.Confined
}

// Open fails if this machine has no sandbox, unless NoSandbox is set. The shell starts on first use.
func Open(options Options) (*Kit, error) {
	if support := sandbox.Probe(options.NoSandbox); support.Kind == sandbox.None && !options.NoSandbox {
		return nil, fmt.Errorf("commands cannot be confined here (%s); set NoSandbox to run them anyway", support.Problem)
	}
	policy, err := options.policy()
	if err != nil {
		return nil, err
	}
	if policy.Session, err = os.MkdirTemp("", "osagent-kit-"); err != nil {
		return nil, err
	}
	policy.Session = sandbox.RealPath(policy.Session)
	rights := func() (sandbox.Policy, bool) { return policy, false }
	return &Kit{options, policy, shell.Confined{Shell: shell.New(filepath.Join(policy.Session, ".folder")), Rights: rights}}, nil
}

func (o Options) policy() (policy sandbox.Policy, err error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return policy, err
	}
	resolve := func(paths ...string) (resolved []string) {
		for _, path := range paths {
			full, problem := filepath.Abs(path)
			resolved, err = append(resolved, sandbox.RealPath(full)), cmp.Or(err, problem)
		}
		return resolved
	}
	policy = sandbox.Policy{
		Off: o.NoSandbox, Network: o.Network, ConfineReads: o.ConfineReads,
		Workspace: resolve(o.Folder)[0], Writable: resolve(o.Writable...), Readable: resolve(o.Readable...), Home: resolve(home)[0],
		Data: datadir.Dir(resolve(cmp.Or(os.Getenv(datadir.Variable), filepath.Join(home, datadir.DefaultName)))[0]),
	}
	if info, problem := os.Stat(policy.Workspace); problem != nil || !info.IsDir() {
		return policy, fmt.Errorf("%s is not a folder", policy.Workspace)
	}
	for _, writable := range append([]string{policy.Workspace}, policy.Writable...) {
		if o.MemoryDir != "" && sandbox.Within(resolve(o.MemoryDir)[0], writable) {
			return policy, fmt.Errorf("the memory's folder is inside %s, where the model could write past its caps; choose one outside", writable)
		}
	}
	return policy, errors.Join(err, policy.Check())
}

// Close ends the shell and all that it started, and deletes its temporary folder.
func (k *Kit) Close() error {
	k.confined.Shell.Close()
	return os.RemoveAll(k.policy.Session)
}

// Disk is the file system under the kit's rules, for tools of your own. Relative names start in the shell's folder.
func (k *Kit) Disk() files.Disk { return sandbox.FS(k.confined.View) }

// General returns bash, read_file, write_file, edit_file, find_files, search_files and, with a MemoryDir, memory.
func (k *Kit) General() []agent.Tool {
	room := k.options.MaxOutput
	all := slices.Concat(
		[]agent.Tool{bash.New(k.confined, bash.Options{
			MaxOutput: room, OutputDir: filepath.Join(k.policy.Session, "output"), Hint: k.hint,
			Slow: func(command string) bool { return shellrules.Analyse(command, k.confined.Place()).Slow },
		})},
		files.New(k.Disk(), files.Options{MaxOutput: room}),
		search.New(k.Disk(), search.Options{MaxOutput: room}),
	)
	if k.options.MemoryDir != "" {
		all = append(all, remember.Memory{Dir: k.options.MemoryDir}.Tool())
	}
	return all
}

// Findable returns the tools that move and describe files, query tables, use git and run scripts, for agent.Config.Findable.
func (k *Kit) Findable() []agent.Tool {
	room := k.options.MaxOutput
	lua, _ := script.Lua() // or else the tool says why not
	return slices.Concat(
		files.Findable(k.Disk(), files.Options{MaxOutput: room}),
		[]agent.Tool{documents.NewQuery(k.Disk(), documents.Options{MaxOutput: room})},
		git.New(k.confined, git.Options{MaxOutput: room}),
		[]agent.Tool{script.New(k.confined.Reading(lua), script.Options{MaxOutput: room, OutputDir: filepath.Join(k.policy.Session, "output"), Hint: k.hint})},
	)
}

func (k *Kit) hint(output string) string {
	if k.confined.Hint(output) == "" {
		return ""
	}
	return "[Sandbox: that is not allowed here, even with needs. Tell the user.]"
}

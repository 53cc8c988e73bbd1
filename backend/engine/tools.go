package engine

import (
	"errors"
	"io/fs"
	"slices"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/jobs"
	"osagent/backend/internal/knowledge"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shell"
	"osagent/backend/internal/shellrules"
	"osagent/backend/internal/store"
	"osagent/backend/internal/task"
	"osagent/backend/internal/toolbox"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
	"osagent/backend/tools/bash"
	"osagent/backend/tools/desktop"
	"osagent/backend/tools/documents"
	"osagent/backend/tools/files"
	"osagent/backend/tools/git"
	"osagent/backend/tools/privacy"
	"osagent/backend/tools/search"
	"osagent/backend/tools/system"
	"osagent/internal/datadir"
)

// Tools describes every tool, and what would become of a call to it now.
func (e *Engine) Tools() ([]protocol.ToolInfo, error) {
	settings, err := e.settings()
	if err != nil {
		return nil, err
	}
	situation := toolbox.Situation{
		Settings: settings.Tools, Sandboxed: sandbox.Probe(!settings.Sandbox.Enabled).Kind != sandbox.None, SearchProblem: e.search().Problem(settings.Search),
	}
	list := situation.Describe(e.listedTools(settings))
	return append(list, situation.DescribeOwn(e.UserTools().In(settings.UserTools).List(e.ctx))...), nil
}

// listedTools returns those of a chat that is yet to be, with web_search even while it is off.
func (e *Engine) listedTools(settings config.Config) (offered, findable []agent.Tool) {
	settings.Search.Provider = e.search().List(settings.Search)[0].ID
	return (&run{engine: e, chat: &chat{}, settings: settings}).tools(settings.Agent.ContextCeiling())
}

// builtInNames returns those that an extension's tool cannot have. It opens no database, so that a diagnosis can use it.
func builtInNames(dir datadir.Dir) []string {
	e := &Engine{dir: dir, store: &store.Store{}, saved: &store.Store{}}
	e.overrides.Store(&Overrides{})
	e.knowledge = e.openKnowledge()
	defer func() { _ = e.knowledge.Close() }()
	names := []string{"find_tools", "use_tool"}
	offered, findable := e.listedTools(config.Default())
	for _, tool := range slices.Concat(offered, findable, knowledge.Tools{}.All()) {
		names = append(names, tool.Name())
	}
	return names
}

// makeSchemas has those of the offered tools ready, on another core, for a run that is about to start.
func (e *Engine) makeSchemas() {
	settings := config.Default()
	offered, _ := (&run{engine: e, chat: &chat{}, settings: settings}).tools(settings.Agent.ContextCeiling())
	for _, tool := range offered {
		tool.Spec()
	}
}

func (r *run) confined() shell.Confined {
	return shell.Confined{Shell: r.chat.shell, Rights: r.rights.Current}
}

// outputRoom is the bytes of one result. As many as the window has tokens is a little over a quarter of it.
func outputRoom(window int) int { return min(window, 16000) }

// tools returns those that are always offered, in an order that never changes, and the rest.
func (r *run) tools(window int) (offered, findable []agent.Tool) {
	maxOutput := outputRoom(window)
	confined := r.confined()
	disk := sandbox.FS(confined.View)
	background := jobs.Tools{List: r.chat.jobs, View: confined.View, MaxOutput: maxOutput}
	shellTool := bash.New(confined, bash.Options{
		MaxOutput: maxOutput, OutputDir: r.chat.outputDir(), Hint: confined.Hint, Background: background.Start,
		Slow: func(command string) bool { return shellrules.Analyse(command, r.place()).Slow },
	})
	remember, recall := r.memoryTools(maxOutput)
	reading := r.reading()
	online, browsing := r.webTools(disk, maxOutput)
	offered = slices.Concat(
		[]agent.Tool{shellTool},
		files.New(disk, files.Options{MaxOutput: maxOutput, MaxDocumentBytes: reading.MaxBytes, CacheDir: reading.CacheDir}),
		search.New(disk, search.Options{MaxOutput: maxOutput}),
		[]agent.Tool{remember},
		r.task().Tools(),
		online,
	)
	findable = slices.Concat(
		files.Findable(disk, files.Options{MaxOutput: maxOutput}),
		[]agent.Tool{documents.NewQuery(disk, documents.Options{MaxOutput: maxOutput, MaxDocumentBytes: reading.MaxBytes})},
		r.artifactTools(disk, maxOutput),
		r.engine.history.Tools(r.chat.id, disk.Locate),
		r.knowledgeTools(maxOutput).Usable(),
		background.All(),
		[]agent.Tool{r.scriptTool(maxOutput)},
		recall,
		browsing,
		r.subagents(maxOutput).Tools(),
		r.automationTools(disk, maxOutput).All(),
		git.New(confined, git.Options{MaxOutput: maxOutput}),
		privacy.New(disk, privacy.Options{MaxOutput: maxOutput}),
		system.New(system.Options{MaxOutput: maxOutput}),
		desktop.New(disk, desktop.Options{MaxOutput: maxOutput}),
	)
	return offered, findable
}

func (r *run) task() task.Task {
	finder := task.Finder{
		Stat: func(name string) bool {
			file, err := sandbox.FS(r.confined().View).Open(name)
			if err == nil {
				_ = file.Close()
			}
			return !errors.Is(err, fs.ErrNotExist)
		},
		Changed: func() []string {
			paths, _ := r.engine.history.Touched(r.id)
			return paths
		},
		Folders: func() []string {
			view, _ := r.confined().View()
			return view.Grants()
		},
	}
	return task.Task{Exists: finder.Exists, Log: func() transcript.Log { return r.log().LastRun() }}
}

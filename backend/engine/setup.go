package engine

import (
	"errors"

	"osagent/backend/internal/llama"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/traffic"
	"osagent/backend/internal/workspace"
	"osagent/backend/protocol"
)

// Setup describes what the next message would get. It starts nothing, and opens no keyring.
func (e *Engine) Setup() (protocol.Setup, error) {
	settings, err := e.settings()
	if err != nil {
		return protocol.Setup{}, err
	}
	chosen, err := provider.Resolve(e.dir, settings)
	support := sandbox.Probe(!settings.Sandbox.Enabled)
	setup := protocol.Setup{
		Model: chosen.Name, RemoteHost: chosen.RemoteHost, Filtered: chosen.Filtered(),
		Thinking: settings.Agent.Thinking && settings.Agent.ReasoningEffort != "none", Reasoning: settings.Agent.ReasoningEffort,
		Search: settings.Search.Provider, Policy: string(settings.Tools.Policy), MaxToolCalls: settings.Agent.MaxToolCalls,
		Sandbox: string(support.Kind), SandboxProblem: support.Problem, SandboxLimits: support.Limits,
		Network: settings.Sandbox.AllowNetwork || !support.BlocksNetwork(),
	}
	if err != nil && !errors.Is(err, ErrNoModel) {
		setup.ModelProblem = err.Error()
	}
	if at := settings.Model; !at.Managed() {
		setup.Endpoint, setup.API, setup.Provider, setup.KeyIn = at.URL, at.API, at.Provider, e.Providers().KeyIn(settings)
	}
	if _, on := e.search().Options(settings.Search); on {
		setup.SearchProblem = e.search().Problem(settings.Search)
	}
	return setup, nil
}

// Traffic counts the requests that runs have made to models, in any process.
func (e *Engine) Traffic() (protocol.Traffic, error) { return traffic.Read(e.saved.DB()) }

// Status describes the model and the sandbox that the next message would get.
func (e *Engine) Status() protocol.Status {
	settings, err := e.settings()
	if err != nil {
		return protocol.Status{ConfigProblem: err.Error()}
	}
	chosen, err := provider.Resolve(e.dir, settings)
	support := sandbox.Probe(!settings.Sandbox.Enabled)
	status := protocol.Status{
		Model: chosen.Name, RemoteHost: chosen.RemoteHost, Filtered: chosen.Filtered(), ModelFiles: llama.ModelFiles(e.dir),
		SandboxProblem: support.Problem, SandboxLimits: support.Limits,
		Home: e.home, Folders: workspace.Paths(e.userFolders()),
	}
	if err != nil && !errors.Is(err, ErrNoModel) {
		status.ModelProblem = err.Error()
	} else if err == nil && settings.Model.Managed() {
		status.ModelState = e.keeper.State()
	}
	return status
}

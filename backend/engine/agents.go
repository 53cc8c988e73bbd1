package engine

import (
	"osagent/backend/internal/agents"
	"osagent/backend/internal/config"
	"osagent/backend/internal/provider"
	"osagent/backend/protocol"
)

// Roster is the agents.
type Roster = agents.Roster

// DefaultAgent is what the agent without a profile is called, and StarterAgent a new one's file.
const (
	DefaultAgent = agents.Default
	StarterAgent = agents.Starter
)

// ErrNoAgent means that there is none of that name.
var ErrNoAgent = agents.ErrNoAgent

// AgentName returns a name as chats hold it, which is "" for the default agent.
func AgentName(name string) string { return agents.Fold(name) }

// Agents returns them.
func (e *Engine) Agents() Roster {
	return Roster{Files: e.revisedFiles(), Resolve: e.resolveAgent, Changed: e.teller(protocol.AgentsChanged)}
}

func (e *Engine) resolveAgent(found *protocol.Agent) {
	settings, err := e.settingsOf(found.Profile)
	if err != nil {
		found.Problem = err.Error()
		return
	}
	chosen, err := provider.Resolve(e.dir, settings)
	if found.Model, found.RemoteHost, found.Filtered = chosen.Name, chosen.RemoteHost, chosen.Filtered(); err != nil && found.Profile.Provider+found.Profile.Model != "" {
		found.Problem = err.Error()
	}
}

// settingsFor is settings for the chats of an agent.
func (e *Engine) settingsFor(agent string) (config.Config, error) {
	profile, err := e.Agents().Profile(agent)
	if err != nil {
		return config.Default(), err
	}
	settings, err := e.settingsOf(profile)
	settings.Memory.Of = agents.MemoryOf(agent, profile)
	return settings, err
}

// settingsOf lets the overrides choose another model than the profile's, but not lift its limits.
func (e *Engine) settingsOf(profile protocol.AgentProfile) (config.Config, error) {
	settings, err := config.Load(e.dir)
	overrides := e.Overrides()
	if e.options.Trial != "" {
		settings.Sandbox, settings.Tools = config.Sandbox{Enabled: true, ConfineReads: true}, config.Default().Tools
		settings.Agent.MaxToolCalls, overrides.Search = trialCalls, config.NoSearch
	}
	if err == nil {
		settings, err = agents.WithModel(settings, profile)
	}
	if err == nil {
		settings, err = overrides.apply(settings)
	}
	return agents.Narrow(settings, profile), err
}

func (r *run) started() (protocol.RunStarted, error) {
	revision, err := r.engine.Agents().Revision(r.chat.agent)
	return protocol.RunStarted{Origin: r.engine.options.Origin, Model: r.model.Name, Agent: r.chat.agent, AgentRevision: revision}, err
}

package engine

import (
	"context"
	"slices"
	"time"

	"osagent/backend/internal/agents"
	"osagent/backend/internal/automation"
	"osagent/backend/internal/config"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/subagent"
	"osagent/backend/internal/workspace"
	"osagent/backend/protocol"
)

// subagentCalls is the most that a sub-agent makes, unless its profile has a limit.
const subagentCalls = 30

func (r *run) subagents(maxOutput int) subagent.Parent {
	return subagent.Parent{
		Log: r.log, Append: r.append, Album: r.chat.album(), Agents: r.engine.Agents().List, Prepare: r.prepareSubagent, MaxOutput: maxOutput,
		NewHosts: func(agent string) []string {
			if _, chosen, err := r.narrowed(subagent.Request{Agent: agent}); err == nil && chosen.RemoteHost != "" && chosen.RemoteHost != r.model.RemoteHost {
				return []string{chosen.RemoteHost}
			}
			return nil
		},
	}
}

// narrowed starts from the run's own settings, so that a sub-agent has at most its rights.
func (r *run) narrowed(request subagent.Request) (settings config.Config, chosen provider.Model, err error) {
	profile, err := r.engine.Agents().Profile(request.Agent)
	if err != nil {
		return settings, chosen, err
	}
	if profile.MaxToolCalls == 0 {
		profile.MaxToolCalls = subagentCalls
	}
	if settings, err = agents.WithModel(agents.Narrow(r.settings, profile), profile); err != nil {
		return settings, chosen, err
	}
	if len(request.Tools) > 0 {
		settings.Tools.Only = append(slices.Clip(settings.Tools.Only), request.Tools)
	}
	settings.Tools.Disabled = slices.Concat(settings.Tools.Disabled, subagent.Withheld, automation.ToolNames())
	chosen, err = provider.Resolve(r.engine.dir, settings)
	chosen.Meter, chosen.Priority = r.model.Meter, r.model.Priority
	return settings, chosen, err
}

func (r *run) prepareSubagent(ctx context.Context, request subagent.Request) (prepared subagent.Prepared, err error) {
	settings, chosen, err := r.narrowed(request)
	if err != nil {
		return prepared, err
	}
	if chosen.Account = r.account(); chosen.Account.Purpose == protocol.ForChat {
		chosen.Account.Purpose, chosen.Account.Subagent = protocol.ForSubagent, subagent.CallID(ctx)
	}
	setup, err := chosen.Connect(ctx, r.engine.keeper, &r.engine.servers, r.engine.privacyOf(r.chat.id), r.announce)
	if err != nil {
		return prepared, err
	}
	guard := r.gate(r.log())
	guard.Policy = settings.Tools.Policy
	setup.Hooks, setup.Gate = r.hooks(), guard.Pass
	setup.Hooks.Lifecycle = nil // to them it is one call of the run
	prepared.Model = chosen.Name
	prepared.Message = protocol.UserMessage{Context: workspace.Context(time.Now(), r.chat.folder, r.engine.userFolders()), Notes: r.describeWorkspace()}
	prepared.Config, err = r.equip(setup, settings, r.index(settings))
	return prepared, err
}

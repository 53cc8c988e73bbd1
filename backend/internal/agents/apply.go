package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/internal/config"
	"osagent/backend/internal/provider"
	"osagent/backend/protocol"
)

// WithModel returns settings that have the profile's model, if it names one.
func WithModel(settings config.Config, profile protocol.AgentProfile) (_ config.Config, err error) {
	if profile.Provider+profile.Model == "" {
		return settings, nil
	}
	if settings.Model, err = provider.Override(settings, profile.Provider, "", profile.Model); err != nil {
		return settings, fmt.Errorf("the agent's model cannot be used: %w", err)
	}
	return settings, nil
}

// Narrow applies the rest of a profile. It never allows what the settings do not.
func Narrow(settings config.Config, profile protocol.AgentProfile) config.Config {
	settings.Agent.Persona = strings.TrimSpace(strings.TrimSpace(profile.Persona) + "\n" + strings.TrimSpace(profile.Task))
	if profile.Tools != nil {
		settings.Tools.Only = append(slices.Clip(settings.Tools.Only), *profile.Tools)
	}
	if profile.Skills != nil {
		settings.Skills.Only = append(slices.Clip(settings.Skills.Only), *profile.Skills)
	}
	if profile.Policy != "" {
		settings.Tools.Policy = config.Stricter(settings.Tools.Policy, config.Policy(profile.Policy))
	}
	settings.Agent.MaxToolCalls = min(settings.Agent.MaxToolCalls, cmp.Or(profile.MaxToolCalls, settings.Agent.MaxToolCalls))
	if profile.ContextWindowSize != 0 {
		settings.Agent.ContextWindowSize = new(min(profile.ContextWindowSize, settings.Agent.ContextCeiling()))
	}
	return settings
}

// MemoryOf returns the protocol.Chat.MemoryOf of an agent's new chats.
func MemoryOf(name string, profile protocol.AgentProfile) string {
	return map[string]string{protocol.OwnMemory: Fold(name), protocol.NoneMemory: protocol.NoMemory}[profile.Memory]
}

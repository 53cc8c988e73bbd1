package engine

import (
	"cmp"
	"errors"
	"fmt"

	"osagent/backend/internal/config"
	"osagent/backend/internal/provider"
	"osagent/backend/internal/websearch"
)

// Overrides take the place of settings for this process alone. What is empty or nil overrides nothing.
type Overrides struct {
	// Agent is the one whose settings, memory and skills are shown. A run has its own chat's.
	Agent    string
	Provider string
	ModelURL string
	Model    string
	// Port is the one that the managed llama-server must listen on.
	Port         uint16
	Policy       string
	Thinking     *bool
	Effort       string
	Sandbox      *bool
	ConfineReads bool
	MaxCostUSD   *float64
	// Search outranks SEARCH_PROVIDER.
	Search string
	// NoRepair is for measuring what repair is worth.
	NoRepair bool
}

// Check reports a value that cannot be used.
func (o Overrides) Check() error {
	if o.ModelURL != "" {
		if err := config.CheckURL(o.ModelURL); err != nil {
			return err
		}
	}
	if o.Provider != "" && o.ModelURL != "" {
		return errors.New("--provider and --model-url each name a server; give one of them")
	}
	if o.MaxCostUSD != nil {
		if err := config.CheckCostLimit(*o.MaxCostUSD); err != nil {
			return fmt.Errorf("--max-cost %w", err)
		}
	}
	return cmp.Or(config.CheckEffort(o.Effort), cmp.Or(config.Policy(o.Policy), config.PolicyAuto).Check())
}

// NamesModel reports whether the saved choice of model is set aside.
func (o Overrides) NamesModel() bool { return o.Model+o.ModelURL+o.Provider != "" }

// NoSandbox reports whether the sandbox is turned off, whatever the settings say.
func (o Overrides) NoSandbox() bool { return o.Sandbox != nil && !*o.Sandbox }

func (o Overrides) apply(settings config.Config) (_ config.Config, err error) {
	if o.Thinking != nil {
		settings.Agent.Thinking = *o.Thinking
	} else if o.Effort != "" {
		settings.Agent.Thinking = true
	}
	settings.Agent.ReasoningEffort = cmp.Or(o.Effort, settings.Agent.ReasoningEffort)
	if o.Thinking != nil && *o.Thinking && settings.Agent.ReasoningEffort == "none" {
		settings.Agent.ReasoningEffort = ""
	}
	if o.Sandbox != nil {
		settings.Sandbox.Enabled = *o.Sandbox
	}
	settings.Sandbox.ConfineReads = settings.Sandbox.ConfineReads || o.ConfineReads
	settings.Tools.Policy = cmp.Or(config.Policy(o.Policy), settings.Tools.Policy)
	settings.Agent.MaxCostUSD = *cmp.Or(o.MaxCostUSD, &settings.Agent.MaxCostUSD)
	settings.Model.Port = cmp.Or(int(o.Port), settings.Model.Port)
	if settings.Search, err = websearch.Override(settings.Search, o.Search); err != nil {
		return settings, err
	}
	settings.Model, err = provider.Override(settings, o.Provider, o.ModelURL, o.Model)
	return settings, err
}

// Overrides returns those in force.
func (e *Engine) Overrides() Overrides { return *e.overrides.Load() }

// Override changes them, from the next message or answer on. Calls must not overlap.
func (e *Engine) Override(change func(*Overrides)) error {
	changed := e.Overrides()
	change(&changed)
	err := changed.Check()
	if err == nil {
		e.overrides.Store(&changed)
	}
	return err
}

// Efforts lists the values of Effort.
var Efforts = config.Efforts

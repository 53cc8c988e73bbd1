// Package config reads and edits config.json.
package config

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/protocol"
	"osagent/internal/tilde"
)

// The default model settings, which together mean "the managed llama-server".
const (
	DefaultModelName = "local-model"
	DefaultModelURL  = "http://127.0.0.1:18781/v1"
	DefaultAPIKey    = "local-llama"
)

// Config holds the keys that this version acts on. A save keeps all others.
type Config struct {
	Model Model `json:"model"`
	// Providers holds the saved profiles, by name. Choosing one copies it to Model.
	Providers map[string]Endpoint       `json:"providers"`
	Search    Search                    `json:"search"`
	Browser   Browser                   `json:"browser"`
	Agent     Agent                     `json:"agent"`
	Sandbox   Sandbox                   `json:"sandbox"`
	Tools     Tools                     `json:"tools"`
	UserTools UserTools                 `json:"userTools"`
	Hooks     Hooks                     `json:"hooks"`
	Undo      Undo                      `json:"undo"`
	Memory    Memory                    `json:"memory"`
	Skills    Skills                    `json:"skills"`
	Knowledge Knowledge                 `json:"knowledge"`
	Documents Documents                 `json:"documents"`
	Privacy   Privacy                   `json:"privacy"`
	Traces    Traces                    `json:"traces"`
	Activity  Activity                  `json:"activity"`
	Prices    map[string]protocol.Price `json:"prices"`
	Desktop   Desktop                   `json:"desktop"`
	Hotkey    string                    `json:"hotkey"`
	Webhooks  Webhooks                  `json:"webhooks"`
	Update    Update                    `json:"update"`
}

// Model says which model to use.
type Model struct {
	Endpoint
	// Provider names the one that was chosen, whose key holds for as long as the address is the same.
	Provider string `json:"provider"`
	// Port is the one that the managed llama-server must listen on, or 0.
	Port int `json:"port"`
	// Store lets a Responses server save the conversation.
	Store bool `json:"store"`
	// RequestTimeoutSeconds and IdleUnloadSeconds are 0 for never.
	RequestTimeoutSeconds int `json:"requestTimeoutSeconds"`
	StreamIdleSeconds     int `json:"streamIdleSeconds"`
	IdleUnloadSeconds     int `json:"idleUnloadSeconds"`
}

// Agent tunes the loop.
type Agent struct {
	// ContextWindowSize is nil unless the user chose one.
	ContextWindowSize *int   `json:"contextWindowSize"`
	Thinking          bool   `json:"thinking"`
	ReasoningEffort   string `json:"reasoningEffort"`
	MaxToolCalls      int    `json:"maxToolCalls"`
	// MaxCostUSD is for one run, and 0 for no limit.
	MaxCostUSD float64 `json:"maxCostUsd"`
	// MaxThinkingTokens is nil unless the user chose a cap, and 0 for none.
	MaxThinkingTokens *int `json:"maxThinkingTokens"`
	// Persona is what an agent's profile adds to the system text.
	Persona string `json:"-"`
}

// Sandbox bounds what tools can reach.
type Sandbox struct {
	Enabled       bool     `json:"enabled"`
	AllowNetwork  bool     `json:"allowNetwork"`
	WritablePaths []string `json:"writablePaths"`
	ConfineReads  bool     `json:"confineReads"`
}

// Undo bounds the room that checkpoints take.
type Undo struct {
	MaxFileMB   int `json:"maxFileMB"`
	MaxFolderMB int `json:"maxFolderMB"`
	QuotaMB     int `json:"quotaMB"`
	MinFreeMB   int `json:"minFreeMB"`
	KeepDays    int `json:"keepDays"`
}

// Tools says what runs without asking.
type Tools struct {
	Policy Policy `json:"policy"`
	// Disabled names the tools that the model is not given.
	Disabled []string `json:"disabled"`
	Only     Only     `json:"-"`
}

// Allows reports whether a tool is switched on.
func (t Tools) Allows(name string) bool {
	return !slices.Contains(t.Disabled, name) && t.Only.Admits(name)
}

// CanFind is Allows for a findable tool.
func (t Tools) CanFind(name string) bool { return t.Finds() && t.Allows(name) }

// Finds is false if find_tools or use_tool is switched off, which takes all findable tools.
func (t Tools) Finds() bool {
	return !slices.Contains(t.Disabled, "find_tools") && !slices.Contains(t.Disabled, "use_tool")
}

// Only has the lists of patterns by which agents narrow a choice of names.
type Only [][]string

// Admits reports whether a name fits a pattern of each list.
func (o Only) Admits(name string) bool {
	return !slices.ContainsFunc(o, func(patterns []string) bool { return !Matches(patterns, name) })
}

// Matches reports whether a name fits one of some patterns, in which * stands for any text.
func Matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		fits, _ := path.Match(pattern, name)
		return fits
	})
}

// Desktop tunes the windows and the service.
type Desktop struct {
	Theme            string `json:"theme"`
	StartAtLogin     bool   `json:"startAtLogin"`
	KeepOverlayReady bool   `json:"keepOverlayReady"`
	Notifications    bool   `json:"notifications"`
}

// Policy is a value of tools.policy.
type Policy string

// The policies, from strictest to loosest.
const (
	PolicyOff      Policy = "off"
	PolicyReadOnly Policy = "readonly"
	PolicyConfirm  Policy = "confirm"
	PolicyAuto     Policy = "auto"
	PolicyAll      Policy = "all"
)

var policies = []Policy{PolicyOff, PolicyReadOnly, PolicyConfirm, PolicyAuto, PolicyAll}

// Stricter returns the one that allows less.
func Stricter(a, b Policy) Policy {
	if slices.Index(policies, b) < slices.Index(policies, a) {
		return b
	}
	return a
}

// Default returns the settings of a new installation.
func Default() Config {
	return Config{
		Model:   Model{Endpoint: Endpoint{Name: DefaultModelName, URL: DefaultModelURL, APIKey: DefaultAPIKey, API: ChatAPI}, Store: true, StreamIdleSeconds: 600, IdleUnloadSeconds: 900},
		Search:  Search{Provider: NoSearch},
		Agent:   Agent{Thinking: true, MaxToolCalls: 100},
		Sandbox: Sandbox{Enabled: true},
		Tools:   Tools{Policy: PolicyAuto},
		Undo:    Undo{MaxFileMB: 64, MaxFolderMB: 512, QuotaMB: 5120, MinFreeMB: 1024, KeepDays: 30},
		Memory:  Memory{UserCap: 1375, NotesCap: 2200, Learn: LearnLocally, IdleSeconds: 300},
		Skills:  Skills{Draft: true},
		Privacy: Privacy{Filter: FilterOff},
		Desktop: Desktop{Theme: "system", KeepOverlayReady: true, Notifications: true},
		Hotkey:  "Ctrl+Shift+Space",

		Traces:    Traces{Enabled: true, RedactPaths: true, KeepDays: 90},
		Activity:  Activity{KeepDays: 30},
		Documents: defaultDocuments,
		Webhooks:  defaultWebhooks,
		UserTools: UserTools{TimeoutSeconds: DefaultToolSeconds},
	}
}

// Managed reports whether the model runs in the llama-server that we start.
func (m Model) Managed() bool { return m.URL == DefaultModelURL && m.APIKey == DefaultAPIKey }

// ContextCeiling is the largest context window to use, in tokens.
func (a Agent) ContextCeiling() int {
	if a.ContextWindowSize == nil {
		return 65536
	}
	return *a.ContextWindowSize
}

// Check reports whether p is one of the policies.
func (p Policy) Check() error {
	if !slices.Contains(policies, p) {
		return fmt.Errorf("%q is not a policy; use auto, confirm, readonly, off or all", p)
	}
	return nil
}

// check returns the first key whose value cannot be used, and why.
func (c Config) check() (key string, err error) {
	const smallestWindow, largestWindow, mostMB, week = 1024, 100_000_000, 1_000_000_000, 7 * 24 * 3600
	if key, err := c.Model.Check(); err != nil {
		return "model." + key, err
	}
	names := slices.Sorted(maps.Keys(c.Providers))
	for i, name := range names {
		if twin := slices.IndexFunc(names[:i], func(other string) bool { return strings.EqualFold(other, name) }); twin >= 0 {
			return "providers." + name, fmt.Errorf("differs from %q only in case; rename one of them", names[twin])
		}
		if key, err := c.Providers[name].Check(); err != nil {
			return "providers." + name + "." + key, err
		}
	}
	if key, err := c.Privacy.check(); err != nil {
		return key, err
	}
	if key, err := c.Memory.check(); err != nil {
		return key, err
	}
	if key, err := c.Knowledge.Check(); err != nil {
		return "knowledge." + key, err
	}
	if key, err := c.Documents.check(); err != nil {
		return key, err
	}
	if key, err := c.checkCosts(); err != nil {
		return key, err
	}
	if key, err := c.Search.check(); err != nil {
		return key, err
	}
	if err := c.Webhooks.check(); err != nil {
		return "webhooks.address", err
	}
	if err := c.Update.check(); err != nil {
		return "update.location", err
	}
	if err := CheckEffort(c.Agent.ReasoningEffort); err != nil {
		return "agent.reasoningEffort", err
	}
	if size := c.Agent.ContextCeiling(); size < smallestWindow || size > largestWindow {
		return "agent.contextWindowSize", fmt.Errorf("must be from %d to %d", smallestWindow, largestWindow)
	}
	if !slices.Contains([]string{"system", "light", "dark"}, c.Desktop.Theme) {
		return "desktop.theme", fmt.Errorf("%q is not a theme; use system, light or dark", c.Desktop.Theme)
	}
	if c.Agent.MaxToolCalls < 1 {
		return "agent.maxToolCalls", errors.New("must be at least 1")
	}
	if tokens := c.Agent.MaxThinkingTokens; tokens != nil && (*tokens < 0 || *tokens > largestWindow) {
		return "agent.maxThinkingTokens", fmt.Errorf("must be from 0 to %d", largestWindow)
	}
	for _, path := range c.Sandbox.WritablePaths {
		if !filepath.IsAbs(path) && !tilde.Leads(path) {
			return "sandbox.writablePaths", fmt.Errorf("%q must be a full path, or start with ~/", path)
		}
	}
	for _, number := range []struct {
		key                string
		value, least, most int
	}{
		{"undo.maxFileMB", c.Undo.MaxFileMB, 1, mostMB}, {"undo.maxFolderMB", c.Undo.MaxFolderMB, 1, mostMB}, {"undo.quotaMB", c.Undo.QuotaMB, 1, mostMB},
		{"undo.minFreeMB", c.Undo.MinFreeMB, 0, mostMB}, {"undo.keepDays", c.Undo.KeepDays, 1, 36500}, {"userTools.timeoutSeconds", c.UserTools.TimeoutSeconds, 1, MostToolSeconds},
		{"model.requestTimeoutSeconds", c.Model.RequestTimeoutSeconds, 0, week}, {"model.streamIdleSeconds", c.Model.StreamIdleSeconds, 1, week},
		{"model.idleUnloadSeconds", c.Model.IdleUnloadSeconds, 0, week}, {"model.port", c.Model.Port, 0, 65535},
		{"traces.keepDays", c.Traces.KeepDays, 0, 36500}, {"activity.keepDays", c.Activity.KeepDays, 1, 36500},
	} {
		if number.value < number.least || number.value > number.most {
			return number.key, fmt.Errorf("must be from %d to %d", number.least, number.most)
		}
	}
	return "tools.policy", c.Tools.Policy.Check()
}

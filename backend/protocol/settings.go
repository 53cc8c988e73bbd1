package protocol

// Settings are the keys of config.json that a front end may read and change, under their
// names there. None holds a secret.
type Settings struct {
	Hotkey string `json:"hotkey"`
	// Theme is "system", "light" or "dark".
	Theme            string `json:"desktop.theme"`
	StartAtLogin     bool   `json:"desktop.startAtLogin"`
	KeepOverlayReady bool   `json:"desktop.keepOverlayReady"`
	Notifications    bool   `json:"desktop.notifications"`
	UpdateLocation   string `json:"update.location"`

	IdleUnloadSeconds int    `json:"model.idleUnloadSeconds"`
	Thinking          bool   `json:"agent.thinking"`
	ReasoningEffort   string `json:"agent.reasoningEffort"`
	// ContextWindowSize is absent unless the user chose one. Null unsets it.
	ContextWindowSize *int    `json:"agent.contextWindowSize,omitempty"`
	MaxToolCalls      int     `json:"agent.maxToolCalls"`
	MaxCostUSD        float64 `json:"agent.maxCostUsd"`

	Traces           bool `json:"traces.enabled"`
	TracesKeepDays   int  `json:"traces.keepDays"`
	ActivityKeepDays int  `json:"activity.keepDays"`

	Policy        string   `json:"tools.policy"`
	DisabledTools []string `json:"tools.disabled,omitempty"`

	BrowserVisible bool `json:"browser.visible"`

	Learn       string `json:"memory.learn"`
	UserCap     int    `json:"memory.userCap"`
	NotesCap    int    `json:"memory.notesCap"`
	DraftSkills bool   `json:"skills.draft"`

	Sandbox       bool     `json:"sandbox.enabled"`
	AllowNetwork  bool     `json:"sandbox.allowNetwork"`
	WritablePaths []string `json:"sandbox.writablePaths,omitempty"`
	ConfineReads  bool     `json:"sandbox.confineReads"`
	UndoQuotaMB   int      `json:"undo.quotaMB"`
	UndoKeepDays  int      `json:"undo.keepDays"`

	PrivacyFilter     string   `json:"privacy.filter"`
	PrivacySkip       []string `json:"privacy.skip,omitempty"`
	PrivacyWords      []string `json:"privacy.words,omitempty"`
	PrivacyPatterns   []string `json:"privacy.patterns,omitempty"`
	PrivacyAllow      []string `json:"privacy.allow,omitempty"`
	PrivacySendImages bool     `json:"privacy.sendImages"`

	DocumentsMaxFileMB    int `json:"documents.maxFileMB"`
	DocumentsPromptTokens int `json:"documents.promptTokens"`
	DocumentsSummaryParts int `json:"documents.summaryParts"`
	DocumentsScannedPages int `json:"documents.scannedPages"`
}

// ToolInfo describes a tool to the user.
type ToolInfo struct {
	Name string `json:"name"`
	// Group is its family, and Description what it does, both in plain words.
	Group       string `json:"group"`
	Description string `json:"description"`
	// Risk is the worst that it can do: "reads", "changes" (which can be undone), "runs"
	// (code, in the sandbox), or "acts" (outside the sandbox and undo).
	Risk    string `json:"risk"`
	Enabled bool   `json:"enabled"`
	// Offered means that the model always has it. The others it has to look for.
	Offered bool `json:"offered"`
	// Policy is what usually becomes of a call: it "runs", "asks" or is "refused".
	Policy string `json:"policy"`
	// Unavailable says why it cannot be used now.
	Unavailable string `json:"unavailable,omitempty"`
}

// Diagnostics is the state of all that OSagent depends on.
type Diagnostics struct {
	Checks []Check `json:"checks"`
}

// Check is one line of Diagnostics.
type Check struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Optional marks a program that only some tasks need.
	Optional bool `json:"optional,omitempty"`
	// Detail says what was found, and Fix what to do if it is not OK.
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// NewGrant is the request to let every chat change a folder.
type NewGrant struct {
	Folder string `json:"folder"`
}

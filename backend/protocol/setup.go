package protocol

import "time"

// Setup is what the next message would get, with flags and the environment applied. It never holds a key.
type Setup struct {
	// Model is "" until there is one to use.
	Model        string `json:"model"`
	ModelProblem string `json:"modelProblem,omitempty"`
	// Endpoint, API, Provider and KeyIn are "" for the managed model. KeyIn is as in a Provider.
	Endpoint   string `json:"endpoint,omitempty"`
	API        string `json:"api,omitempty"`
	Provider   string `json:"provider,omitempty"`
	KeyIn      string `json:"keyIn,omitempty"`
	RemoteHost string `json:"remoteHost,omitempty"`
	// Filtered means that requests pass the privacy filter.
	Filtered bool `json:"filtered,omitempty"`

	Thinking  bool   `json:"thinking"`
	Reasoning string `json:"reasoning,omitempty"`
	// Search is a provider's id, or "none".
	Search        string `json:"search"`
	SearchProblem string `json:"searchProblem,omitempty"`

	Policy       string `json:"policy"`
	MaxToolCalls int    `json:"maxToolCalls"`
	// Sandbox is the kind of confinement, or "none" for the reason in SandboxProblem.
	Sandbox        string `json:"sandbox"`
	SandboxProblem string `json:"sandboxProblem,omitempty"`
	SandboxLimits  string `json:"sandboxLimits,omitempty"`
	// Network says whether commands reach it without asking.
	Network bool `json:"network"`
}

// Traffic counts the requests made to models from one data folder.
type Traffic struct {
	Requests      int       `json:"requests"`
	Failed        int       `json:"failed"`
	SentBytes     int64     `json:"sentBytes"`
	ReceivedBytes int64     `json:"receivedBytes"`
	Last          *Exchange `json:"last,omitempty"`
}

// Exchange is one request to a model. Its sizes are those of the bodies.
type Exchange struct {
	Time time.Time `json:"time"`
	// Status is HTTP's, or 0 if no answer came. Problem says what cut it short.
	Status        int    `json:"status"`
	Problem       string `json:"problem,omitempty"`
	DurationMs    int64  `json:"durationMs"`
	SentBytes     int64  `json:"sentBytes"`
	ReceivedBytes int64  `json:"receivedBytes"`
}

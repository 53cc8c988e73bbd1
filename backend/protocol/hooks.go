package protocol

// Hook is a command in config.json that runs at an event.
type Hook struct {
	// Number is its place among them all, from 1.
	Number  int    `json:"number"`
	Event   string `json:"event"`
	Command string `json:"command"`
	// Tools has patterns for the calls that it sees. Without any, it sees all.
	Tools          []string `json:"tools,omitempty"`
	TimeoutSeconds int      `json:"timeoutSeconds"`
	Enabled        bool     `json:"enabled"`
	// Blocks means that calls wait for it, and are stopped if it fails. The others only observe.
	Blocks bool `json:"blocks"`
	// Problem says what is wrong with its entry, and Failure why its latest run failed.
	Problem string `json:"problem,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// NewHook is one to add. Its Command is for the shell.
type NewHook struct {
	Event          string   `json:"event,omitempty"`
	Command        string   `json:"command"`
	Tools          []string `json:"tools,omitempty"`
	TimeoutSeconds int      `json:"timeoutSeconds,omitempty"`
	// Observe keeps a hook for calls from blocking them.
	Observe bool `json:"observe,omitempty"`
}

// HookChange switches one on or off.
type HookChange struct {
	Enabled bool `json:"enabled"`
}

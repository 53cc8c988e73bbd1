package config

// UserTools is for the tools in .tools.
type UserTools struct {
	// Trusted names those that run without a question.
	Trusted []string `json:"trusted"`
	// TimeoutSeconds limits a call, unless its tool's manifest does.
	TimeoutSeconds int `json:"timeoutSeconds"`
}

// The usual time limit of a user's tool, and the longest.
const (
	DefaultToolSeconds = 60
	MostToolSeconds    = 24 * 60 * 60
)

package protocol

// Settings are the keys of config.json that a front end may read and change, under their
// names there. None holds a secret.
type Settings struct {
	Thinking        bool   `json:"agent.thinking"`
	ReasoningEffort string `json:"agent.reasoningEffort"`
}

package protocol

// AgentsChanged is the topic of the agents.
const AgentsChanged Topic = "agents"

// NoMemory is the Chat.MemoryOf of a chat that remembers nothing.
const NoMemory = "-"

// The values of AgentProfile.Memory.
const (
	SharedMemory = "shared"
	OwnMemory    = "own"
	NoneMemory   = "none"
)

// AgentProfile is what an agent's YAML file says. What it leaves out is as in the settings.
type AgentProfile struct {
	Description string `json:"description,omitempty" yaml:"description,omitempty"`
	// Persona is who it is, and Task what it is for. Both are added to the system text.
	Persona  string `json:"persona,omitempty" yaml:"persona,omitempty"`
	Task     string `json:"task,omitempty" yaml:"task,omitempty"`
	Provider string `json:"provider,omitempty" yaml:"provider,omitempty"`
	Model    string `json:"model,omitempty" yaml:"model,omitempty"`
	// Tools and Skills are patterns of the only names that it may use. An empty list allows none.
	Tools  *[]string `json:"tools,omitempty" yaml:"tools,omitempty"`
	Skills *[]string `json:"skills,omitempty" yaml:"skills,omitempty"`
	// Policy holds only where it is stricter than the settings.
	Policy            string `json:"policy,omitempty" yaml:"policy,omitempty"`
	MaxToolCalls      int    `json:"maxToolCalls,omitempty" yaml:"maxToolCalls,omitempty"`
	ContextWindowSize int    `json:"contextWindowSize,omitempty" yaml:"contextWindowSize,omitempty"`
	Memory            string `json:"memory,omitempty" yaml:"memory,omitempty"`
}

// Agent is a named profile.
type Agent struct {
	Name    string       `json:"name"`
	Profile AgentProfile `json:"profile"`
	Path    string       `json:"path"`
	// Text is its file.
	Text string `json:"text"`
	// Model is the one that would answer, and RemoteHost where, unless that is this computer.
	Model      string `json:"model,omitempty"`
	RemoteHost string `json:"remoteHost,omitempty"`
	// Filtered means that its requests pass the privacy filter.
	Filtered bool `json:"filtered,omitempty"`
	// Problem says why it cannot be used.
	Problem string `json:"problem,omitempty"`
}

// AgentEdit replaces an agent's file, unless that is no longer Base: with Text or, keeping its comments, with a Profile.
type AgentEdit struct {
	Base    string        `json:"base"`
	Text    string        `json:"text,omitempty"`
	Profile *AgentProfile `json:"profile,omitempty"`
}

// AgentImport is an agent as YAML, or as the Path of such a file. Name takes the place of its own.
type AgentImport struct {
	Text string `json:"text,omitempty"`
	Path string `json:"path,omitempty"`
	Name string `json:"name,omitempty"`
}

// SubagentStep is one record of the sub-agent that a call started. Exactly one of the last four is
// set. The ids of its own calls start with that call's and a slash, in the audit record too.
type SubagentStep struct {
	CallID     string         `json:"callId"`
	Start      *SubagentStart `json:"start,omitempty"`
	Reply      *Reply         `json:"reply,omitempty"`
	Result     *ToolResult    `json:"result,omitempty"`
	Compaction *Compaction    `json:"compaction,omitempty"`
}

// SubagentStart is a sub-agent's first step. Number counts them from 1 in the chat.
type SubagentStart struct {
	Number  int         `json:"number"`
	Agent   string      `json:"agent,omitempty"`
	Model   string      `json:"model"`
	Message UserMessage `json:"message"`
}

// Tag implements Variant.
func (SubagentStep) Tag() string { return "subagent" }

func (SubagentStep) record() {}

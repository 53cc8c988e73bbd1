package protocol

// MCPChanged is for the MCP servers, their state and their tools.
const MCPChanged Topic = "mcp"

// MCPState says how a server is.
type MCPState string

// The states. An idle server starts when it is needed.
const (
	MCPIdle     MCPState = "idle"
	MCPStarting MCPState = "starting"
	MCPRunning  MCPState = "running"
	MCPFailed   MCPState = "failed"
	MCPLocked   MCPState = "needs_sign_in"
	MCPDisabled MCPState = "disabled"
)

// MCPPolicy says what becomes of a call to an MCP tool.
type MCPPolicy string

// The policies. The model cannot find a tool that is off.
const (
	MCPAsk   MCPPolicy = "ask"
	MCPAllow MCPPolicy = "allow"
	MCPOff   MCPPolicy = "off"
)

// MCPServer is one entry of mcpServers. None of its fields holds a secret.
type MCPServer struct {
	Name string `json:"name"`
	// Target is its command line or its address, and Block its entry, as MCPAddition takes it.
	Target  string   `json:"target"`
	Block   string   `json:"block"`
	State   MCPState `json:"state"`
	Problem string   `json:"problem,omitempty"`
	// SignInURL is the page at which a sign-in waits for the user.
	SignInURL string `json:"signInUrl,omitempty"`
	SignedIn  bool   `json:"signedIn,omitempty"`
	// Listed is set once it has named its Tools.
	Listed bool      `json:"listed"`
	Tools  []MCPTool `json:"tools,omitempty"`
	// Policy is that of the tools which have none of their own.
	Policy MCPPolicy `json:"policy"`
}

// MCPTool has the Name that its server gave it. The model calls it by CalledAs.
type MCPTool struct {
	Name        string    `json:"name"`
	CalledAs    string    `json:"calledAs"`
	Description string    `json:"description"`
	Policy      MCPPolicy `json:"policy"`
	// ClaimsReadOnly is the server's own word, which decides nothing.
	ClaimsReadOnly bool   `json:"claimsReadOnly,omitempty"`
	Problem        string `json:"problem,omitempty"`
}

// MCPAddition adds servers, all or none.
type MCPAddition struct {
	// Block is JSON as another app's settings or a server's instructions have it.
	Block string `json:"block"`
	// Replace lets it take the place of servers of the same names.
	Replace bool `json:"replace,omitempty"`
}

// MCPAdded says what an MCPAddition did.
type MCPAdded struct {
	Names []string `json:"names"`
	// Secrets counts those that were taken out of the block. SecretsIn is "keyring" or "file".
	Secrets   int    `json:"secrets"`
	SecretsIn string `json:"secretsIn,omitempty"`
}

// MCPChange sets what it has.
type MCPChange struct {
	Enabled *bool `json:"enabled,omitempty"`
	// Policies is by a tool's name, or a pattern with *.
	Policies map[string]MCPPolicy `json:"policies,omitempty"`
}

// MCPLog is the end of what a server has printed, with its starts and stops.
type MCPLog struct {
	Text string `json:"text"`
}

package protocol

import "time"

// Purpose says why a model was called.
type Purpose string

// The purposes.
const (
	ForChat       Purpose = "chat"
	ForSubagent   Purpose = "subagent"
	ForSummary    Purpose = "summary"
	ForAttachment Purpose = "attachment"
	ForLearning   Purpose = "learning"
	ForWarmUp     Purpose = "warm-up"
	ForEmbedding  Purpose = "embedding"
	ForTest       Purpose = "test"
	ForEval       Purpose = "eval"
	ForReplay     Purpose = "replay"
)

// ModelCall is one line of the ledger.
type ModelCall struct {
	ID      int       `json:"id"`
	Time    time.Time `json:"time"`
	Purpose Purpose   `json:"purpose"`
	Model   string    `json:"model"`
	// Server is a host and a path, or "" for the managed one.
	Server string `json:"server,omitempty"`
	Run    string `json:"run,omitempty"`
	// Status is "ok", "failed" or "stopped". Attempts counts its HTTP requests.
	Status   string `json:"status"`
	Attempts int    `json:"attempts"`
	// WaitMs is how long it took to begin, and DurationMs how long it took in all.
	WaitMs     int64 `json:"waitMs"`
	DurationMs int64 `json:"durationMs"`
	// Usage has no prompt tokens if the server gave no count, and no cost if that is unknown.
	Usage Usage `json:"usage"`
	// CostSource is "provider", "user", "models.dev" or "local".
	CostSource string `json:"costSource,omitempty"`
	// CacheMiss says why the server read again what it had read before, or read all. It is given only with a run.
	CacheMiss string `json:"cacheMiss,omitempty"`
}

// Spending adds up some calls.
type Spending struct {
	Calls            int   `json:"calls"`
	Failed           int   `json:"failed"`
	PromptTokens     int   `json:"promptTokens"`
	CachedTokens     int   `json:"cachedTokens"`
	CompletionTokens int   `json:"completionTokens"`
	DurationMs       int64 `json:"durationMs"`
	// CostUSD is that of the Priced calls. Unpriced ones cost an unknown amount more, and Uncounted ones have no tokens here.
	CostUSD   float64 `json:"costUsd"`
	Priced    int     `json:"priced"`
	Unpriced  int     `json:"unpriced"`
	Uncounted int     `json:"uncounted"`
}

// NamedSpending is that of one day, model or purpose.
type NamedSpending struct {
	Name     string   `json:"name"`
	Spending Spending `json:"spending"`
}

// UsageReport covers the last few days. ByDay has every one of them, as in "2030-01-31", the oldest first.
type UsageReport struct {
	Total     Spending        `json:"total"`
	ByDay     []NamedSpending `json:"byDay"`
	ByModel   []NamedSpending `json:"byModel,omitempty"`
	ByPurpose []NamedSpending `json:"byPurpose,omitempty"`
}

// Price is in US dollars for a million tokens. Without CacheRead, a cached token costs as any other.
type Price struct {
	Input     float64  `json:"input"`
	Output    float64  `json:"output"`
	CacheRead *float64 `json:"cacheRead,omitempty"`
}

// ModelPrice is a price that the user has set.
type ModelPrice struct {
	Model string `json:"model"`
	Price Price  `json:"price"`
}

// Prices is what is known of them.
type Prices struct {
	Own []ModelPrice `json:"own,omitempty"`
	// Listed counts those from models.dev, and Updated says when they were fetched, if ever.
	Listed  int       `json:"listed"`
	Updated time.Time `json:"updated,omitzero"`
	// Unpriced names the models that have been used at an unknown cost.
	Unpriced []string `json:"unpriced,omitempty"`
}

// RunSummary is a run, as the activity lists it.
type RunSummary struct {
	ID   string `json:"id"`
	Chat string `json:"chat"`
	// Title is the start of its message.
	Title  string    `json:"title"`
	Origin string    `json:"origin"`
	Model  string    `json:"model,omitempty"`
	Time   time.Time `json:"time"`
	// State is "running", "waiting" or a RunStatus.
	State      string   `json:"state"`
	Error      string   `json:"error,omitempty"`
	DurationMs int64    `json:"durationMs"`
	ToolCalls  int      `json:"toolCalls"`
	Spending   Spending `json:"spending"`
}

// RunActivity is all that a run spent time on, in the order begun.
type RunActivity struct {
	Run   RunSummary `json:"run"`
	Spans []Span     `json:"spans"`
}

// Span is a model call, a tool call, or a wait for the user.
type Span struct {
	// Kind is "model", "tool" or "question".
	Kind  string `json:"kind"`
	Label string `json:"label"`
	// StartMs counts from the start of the run.
	StartMs    int64 `json:"startMs"`
	DurationMs int64 `json:"durationMs"`
	// Status is "ok", "failed", "stopped", "blocked" or "open"; for a question also "approved", "denied" or "answered".
	Status string `json:"status"`
	// Nested marks a sub-agent's.
	Nested bool `json:"nested,omitempty"`
	// Arguments are a tool's. Detail is its result, a question's answer, or why a model call failed.
	Arguments string     `json:"arguments,omitempty"`
	Detail    string     `json:"detail,omitempty"`
	DecidedBy string     `json:"decidedBy,omitempty"`
	Call      *ModelCall `json:"call,omitempty"`
}

// PromptPart is a message of a request or, with the role "tools", its list of tools.
type PromptPart struct {
	Role string `json:"role"`
	Text string `json:"text,omitempty"`
	// Calls have no ids.
	Calls  []ToolCall `json:"calls,omitempty"`
	Images int        `json:"images,omitempty"`
}

// RecordedCall is what went to a model, and what came back.
type RecordedCall struct {
	// Parts are from before the privacy filter. The first Repeated of them were in the previous call too.
	Parts    []PromptPart `json:"parts"`
	Repeated int          `json:"repeated"`
	// Body is the last HTTP request's, as it left.
	Body string `json:"body"`
	// Reply is from before any repair.
	Reply     PromptPart `json:"reply"`
	Reasoning string     `json:"reasoning,omitempty"`
}

// AuditRecord is the gate's decision on one call, and its outcome if it ran to an end.
type AuditRecord struct {
	// ID orders them, across chats.
	ID        int       `json:"id"`
	Time      time.Time `json:"time"`
	Chat      string    `json:"chat"`
	ChatTitle string    `json:"chatTitle"`
	Run       string    `json:"run"`
	Label     string    `json:"label"`
	Intent    Intent    `json:"intent"`
	Outcome   *Outcome  `json:"outcome,omitempty"`
}

// Replay is how a run went when it was repeated from its record.
type Replay struct {
	// ModelCalls and ToolCalls count those that came out the same.
	ModelCalls int         `json:"modelCalls"`
	ToolCalls  int         `json:"toolCalls"`
	Divergence *Divergence `json:"divergence,omitempty"`
}

// Divergence is the first point at which a replay left the record.
type Divergence struct {
	What string `json:"what"`
	// Diff is a unified diff, from the record to the replay.
	Diff string `json:"diff,omitempty"`
}

// ComparisonRequest names a saved provider, or none for the model in use.
type ComparisonRequest struct {
	Provider string `json:"provider,omitempty"`
}

// Comparison is what another model does at each step of a run.
type Comparison struct {
	Model string         `json:"model"`
	Steps []ComparedStep `json:"steps"`
}

// ComparedStep has both models' replies to one history.
type ComparedStep struct {
	// Verdict is "same", "other arguments", "other words", "different" or "failed".
	Verdict    string     `json:"verdict"`
	Recorded   PromptPart `json:"recorded"`
	Other      PromptPart `json:"other"`
	Error      string     `json:"error,omitempty"`
	RecordedMs int64      `json:"recordedMs"`
	OtherMs    int64      `json:"otherMs"`
}

// TraceStats counts what the traces hold.
type TraceStats struct {
	Chats     int            `json:"chats"`
	Turns     int            `json:"turns"`
	Finished  int            `json:"finished"`
	Bytes     int64          `json:"bytes"`
	First     time.Time      `json:"first,omitzero"`
	Last      time.Time      `json:"last,omitzero"`
	MedianMs  int64          `json:"medianMs"`
	Models    map[string]int `json:"models"`
	Tools     map[string]int `json:"tools"`
	ToolFails int            `json:"toolFails"`
	// Unreadable counts the lines that were passed over.
	Unreadable int `json:"unreadable"`
}

// TraceExport has a line of JSON for each chat.
type TraceExport struct {
	Text  string `json:"text"`
	Chats int    `json:"chats"`
}

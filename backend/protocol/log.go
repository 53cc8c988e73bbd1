package protocol

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"
)

// Entry is one record of a chat's append-only log.
type Entry struct {
	// Seq counts from 1 within the chat.
	Seq int `json:"seq"`
	// Parent is the Seq of the entry that this one follows, or 0.
	Parent int            `json:"parent"`
	Run    string         `json:"run"`
	Time   time.Time      `json:"time"`
	Body   Tagged[Record] `json:"body"`
}

// Record is the body of an Entry.
type Record interface {
	Variant
	record()
}

// RunStarted opens a run: the work that one message sets off. One without a message compacts the chat.
type RunStarted struct {
	// Origin is the front door that started it: "terminal", "gateway", "channel", or a kind of automation.
	Origin    string `json:"origin"`
	ParentRun string `json:"parentRun,omitempty"`
	Model     string `json:"model"`
	// AgentRevision is the one that the chat's Agent had.
	Agent         string `json:"agent,omitempty"`
	AgentRevision int    `json:"agentRevision,omitempty"`
}

// UserMessage is what the user asked.
type UserMessage struct {
	Text        string   `json:"text"`
	Attachments []string `json:"attachments,omitempty"`
	// Images are the attachments that the model was shown.
	Images []Image `json:"images,omitempty"`
	// Pinned is the memory and the list of skills, as they were when the chat began. Recalled is the facts and skills that fit Text.
	Pinned   string `json:"pinned,omitempty"`
	Recalled string `json:"recalled,omitempty"`
	// Context is the date and folders, given to the model when they change.
	Context string `json:"context,omitempty"`
	// Notes is what else the model is told first: about its workspace, or of an undo.
	Notes string `json:"notes,omitempty"`
	// Preface is a Chat Completions client's instructions, and the messages that it says came before.
	Preface string `json:"preface,omitempty"`
	// Event is what the model is told, after Text, of what set an automation off. It is not the user's words.
	Event string `json:"event,omitempty"`
	// Skill is the one that Text starts with.
	Skill *InvokedSkill `json:"skill,omitempty"`
}

// Image is a picture as the model got it. Name is a file in the chat's "images" folder.
type Image struct {
	Name   string `json:"name"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// Notice tells the user of something that they would not otherwise know. The model never sees it.
type Notice struct {
	Text string `json:"text"`
}

// Reply is one message from the model.
type Reply struct {
	Text      string     `json:"text"`
	Reasoning string     `json:"reasoning,omitempty"`
	Calls     []ToolCall `json:"calls,omitempty"`
	// Opaque is what the provider needs back in later requests.
	Opaque json.RawMessage `json:"opaque,omitempty"`
	Usage  Usage           `json:"usage,omitzero"`
	// Window is the model's context window then, and TokensPerSecond how fast it wrote, if known.
	Window          int     `json:"window,omitempty"`
	TokensPerSecond float64 `json:"tokensPerSecond,omitempty"`
	// WaitMs is how long the model took to begin, and DurationMs how long it took in all.
	WaitMs     int64 `json:"waitMs,omitempty"`
	DurationMs int64 `json:"durationMs,omitempty"`
	// Partial means it was stopped or cut short.
	Partial bool `json:"partial,omitempty"`
	// Automatic means that OSagent made the calls in the model's place.
	Automatic bool `json:"automatic,omitempty"`
}

// ToolCall is a call as the model made it. Arguments is a JSON object, as text.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Unwrapped returns the call inside one to use_tool, and any other as it is.
func (c ToolCall) Unwrapped() ToolCall {
	var inner struct {
		Name      string
		Arguments json.RawMessage
	}
	if c.Name != "use_tool" || json.Unmarshal([]byte(c.Arguments), &inner) != nil || inner.Name == "" {
		return c
	}
	return ToolCall{ID: c.ID, Name: inner.Name, Arguments: cmp.Or(string(inner.Arguments), "{}")}
}

// Label words a call on one line: its command, or its name and what it acts on.
func (c ToolCall) Label() string {
	var subject struct{ Command, Path, Pattern, Query, URL, Target, Name, Text, Old, Task, Code, Action string }
	_ = json.Unmarshal([]byte(c.Arguments), &subject) // without any, the name stands alone
	text := cmp.Or(subject.Command, c.Name+" "+cmp.Or(subject.Pattern, subject.Path, subject.Query, subject.URL, subject.Target, subject.Name, subject.Text, subject.Old, subject.Task, subject.Code, subject.Action))
	const longest = 120
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > longest {
		line = append(line[:longest], '…')
	}
	return string(line)
}

// Usage is the provider's token count for one reply.
type Usage struct {
	PromptTokens     int `json:"promptTokens"`
	CachedTokens     int `json:"cachedTokens"`
	CompletionTokens int `json:"completionTokens"`
	ReasoningTokens  int `json:"reasoningTokens"`
	// CostUSD is absent unless the provider gives a price.
	CostUSD *float64 `json:"costUsd,omitempty"`
}

// Plus adds up the tokens.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		PromptTokens: u.PromptTokens + other.PromptTokens, CachedTokens: u.CachedTokens + other.CachedTokens,
		CompletionTokens: u.CompletionTokens + other.CompletionTokens, ReasoningTokens: u.ReasoningTokens + other.ReasoningTokens,
	}
}

// Intent is the gate's audit record of a decision, written before the tool runs.
type Intent struct {
	// Call has the arguments as the hooks left them.
	Call   ToolCall `json:"call"`
	Risk   string   `json:"risk"`
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`
	Hosts  []string `json:"hosts,omitempty"`
	// Permissions is what the call needed beyond the policy's own leave.
	Permissions []Permission `json:"permissions,omitempty"`
	// Irreversible words what the call would do that undo cannot take back.
	Irreversible []string `json:"irreversible,omitempty"`
	Allowed      bool     `json:"allowed"`
	// DecidedBy is "user", "grant", "settings", "sandbox", or the policy, as in "policy:auto".
	DecidedBy string `json:"decidedBy"`
	// Sandbox is the kind of confinement, or "none", for a call that runs code.
	Sandbox string `json:"sandbox,omitempty"`
	// Network says whether that code could reach the network.
	Network bool `json:"network,omitempty"`
}

// Outcome is the gate's audit record of how an allowed call ended. No hook can change it.
type Outcome struct {
	CallID     string `json:"callId"`
	Succeeded  bool   `json:"succeeded"`
	DurationMs int64  `json:"durationMs"`
	// Summary is the tool's own few words on a failure.
	Summary string `json:"summary,omitempty"`
	// Problem says why the call's changes could not be recorded for undo.
	Problem string `json:"problem,omitempty"`
}

// ToolResult answers a call: Content for the model, the rest for the screen.
type ToolResult struct {
	CallID   string     `json:"callId"`
	Status   CallStatus `json:"status"`
	Content  string     `json:"content"`
	Images   []Image    `json:"images,omitempty"`
	Summary  string     `json:"summary,omitempty"`
	Text     string     `json:"text,omitempty"`
	Diff     string     `json:"diff,omitempty"`
	Artifact *Artifact  `json:"artifact,omitempty"`
	Sources  []Source   `json:"sources,omitempty"`
	// Links are the web addresses that a search found.
	Links []string `json:"links,omitempty"`
}

// CallStatus says how a call ended.
type CallStatus string

// The ways a call can end. A blocked one never ran.
const (
	CallSucceeded CallStatus = "ok"
	CallFailed    CallStatus = "error"
	CallBlocked   CallStatus = "blocked"
)

// Compaction replaces the history that the model is sent. The log stays whole.
type Compaction struct {
	// History is a list of model.Message.
	History json.RawMessage `json:"history"`
	// Images has those of each message, by its place in History.
	Images [][]Image `json:"images,omitempty"`
}

// RunEnded closes a run.
type RunEnded struct {
	Status RunStatus `json:"status"`
	// Error says why it failed, or why it was stopped if that was not the user's doing.
	Error string `json:"error,omitempty"`
}

// RunStatus says how a run ended.
type RunStatus string

// The ways a run can end. Partial means that the receipt has shortfalls, and
// Interrupted that the run's process died or quit.
const (
	Finished    RunStatus = "finished"
	Partial     RunStatus = "partial"
	Stopped     RunStatus = "stopped"
	Failed      RunStatus = "failed"
	Interrupted RunStatus = "interrupted"
)

// Records returns one value of each kind of Record.
func Records() []Record {
	return []Record{RunStarted{}, UserMessage{}, Reading{}, Reply{}, Intent{}, Outcome{}, ToolResult{}, Question{}, Answer{}, Compaction{}, Notice{}, Remembered{}, SubagentStep{}, Receipt{}, RunEnded{}}
}

func (RunStarted) Tag() string  { return "run_started" }
func (UserMessage) Tag() string { return "user" }
func (Reply) Tag() string       { return "reply" }
func (Intent) Tag() string      { return "intent" }
func (Outcome) Tag() string     { return "outcome" }
func (ToolResult) Tag() string  { return "result" }
func (Question) Tag() string    { return "question" }
func (Answer) Tag() string      { return "answer" }
func (Compaction) Tag() string  { return "compaction" }
func (Notice) Tag() string      { return "notice" }
func (Remembered) Tag() string  { return "remembered" }
func (Receipt) Tag() string     { return "receipt" }
func (RunEnded) Tag() string    { return "run_ended" }

func (RunStarted) record()  {}
func (UserMessage) record() {}
func (Reply) record()       {}
func (Intent) record()      {}
func (Outcome) record()     {}
func (ToolResult) record()  {}
func (Question) record()    {}
func (Answer) record()      {}
func (Compaction) record()  {}
func (Notice) record()      {}
func (Remembered) record()  {}
func (Receipt) record()     {}
func (RunEnded) record()    {}

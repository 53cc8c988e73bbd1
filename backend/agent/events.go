package agent

import (
	"encoding/json"
	"time"

	"osagent/backend/model"
)

// Event is one of the types in this file. More may be added, so ignore unknown ones.
type Event interface {
	// Type is the event's name in logs and on the wire.
	Type() string
}

// ContextUse is an estimate of how full the context window is.
type ContextUse struct{ UsedTokens, MaxTokens, Percent int }

// Streaming events, sent to Config.OnEvent.
type (
	// TextDelta is a piece of the model's text.
	TextDelta struct{ Delta string }
	// ReasoningDelta is a piece of the model's reasoning.
	ReasoningDelta struct{ Delta string }
	// Retry voids the deltas of the current reply, which is asked for again.
	Retry struct{ model.Retry }
	// Withdrawn voids the deltas of the current reply, whose text turned out to be
	// reasoning. It follows again as that.
	Withdrawn struct{}
	// Repair reports one thing that was mended. Kind is "leaked_call", "reasoning", "json",
	// "tool_name", "arguments", "loop", "empty_reply", "no_call" or "control_token". Detail is for people.
	Repair struct{ Kind, Detail string }
	// ToolStart means a call is about to be checked and run.
	ToolStart struct{ Name, CallID string }
	// ToolArgs has a call's arguments, after validation and hooks.
	ToolArgs struct {
		Name, CallID string
		Arguments    json.RawMessage
	}
	// ToolOutputDelta is output of a call that is still running.
	ToolOutputDelta struct{ CallID, Delta string }
	// ToolEnd ends a call that was not blocked.
	ToolEnd struct {
		Name, CallID string
		Result       Result
		Duration     time.Duration
	}
	// ToolBlocked ends a call that did not run.
	ToolBlocked struct{ Name, CallID, Reason string }
	// ToolLimitReached means the model wants more calls than allowed.
	ToolLimitReached struct{ Used, Limit int }
	// Usage is the provider's token count for one model call.
	Usage struct{ model.Usage }
	// ContextUpdate follows every reply and compaction.
	ContextUpdate ContextUse
	// ContextSummarising means the model is being asked to summarise earlier steps.
	ContextSummarising struct{}
	// ImagesUnseen means that new images were kept from the model: for lack of room
	// in its window, or else because it has no vision.
	ImagesUnseen struct{ NoRoom bool }
	// Done is the last event of Run or Resume, however it ends.
	Done struct{}
)

// Events sent both to Config.OnEvent and to the lifecycle hooks.
type (
	// ContextWarning means the window has filled to Config.WarningPercent.
	ContextWarning ContextUse
	// ContextCritical means it leaves too little room for a reply; compaction comes next.
	ContextCritical ContextUse
)

// Lifecycle events, sent to the lifecycle hooks.
type (
	// SessionStart comes before an agent's first turn.
	SessionStart struct{}
	// SessionEnd comes from Close.
	SessionEnd struct{}
	// TurnStart begins Run or Resume. Turn counts the user's messages.
	TurnStart struct{ Turn int }
	// TurnEnd ends Run or Resume.
	TurnEnd struct {
		Turn    int
		Latency time.Duration
		Err     error
	}
	// PreModel comes before each model call. Hooks must not change Request.
	PreModel struct{ Request model.Request }
	// PostModel comes after each model call, with the reply as it was before repair.
	PostModel struct {
		Response model.Response
		Latency  time.Duration
		Err      error
	}
	// Compaction means the history was shortened to fit the window.
	Compaction struct{ TokensBefore, TokensAfter int }
)

func (TextDelta) Type() string          { return "text_delta" }
func (ReasoningDelta) Type() string     { return "reasoning_delta" }
func (Retry) Type() string              { return "retry" }
func (Withdrawn) Type() string          { return "withdrawn" }
func (Repair) Type() string             { return "repair" }
func (ToolStart) Type() string          { return "tool_start" }
func (ToolArgs) Type() string           { return "tool_args" }
func (ToolOutputDelta) Type() string    { return "tool_output_delta" }
func (ToolEnd) Type() string            { return "tool_end" }
func (ToolBlocked) Type() string        { return "tool_blocked" }
func (ToolLimitReached) Type() string   { return "tool_limit_reached" }
func (Usage) Type() string              { return "usage" }
func (ContextUpdate) Type() string      { return "context:update" }
func (ContextSummarising) Type() string { return "context:summarising" }
func (ImagesUnseen) Type() string       { return "images_unseen" }
func (Done) Type() string               { return "done" }
func (ContextWarning) Type() string     { return "context:warning" }
func (ContextCritical) Type() string    { return "context:critical" }
func (SessionStart) Type() string       { return "session:start" }
func (SessionEnd) Type() string         { return "session:end" }
func (TurnStart) Type() string          { return "turn:start" }
func (TurnEnd) Type() string            { return "turn:end" }
func (PreModel) Type() string           { return "pre:model" }
func (PostModel) Type() string          { return "post:model" }
func (Compaction) Type() string         { return "compaction" }

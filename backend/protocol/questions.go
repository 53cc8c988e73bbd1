package protocol

import (
	"strings"
	"time"
)

// Question pauses a run until it is answered.
type Question struct {
	ID   string       `json:"id"`
	Kind QuestionKind `json:"kind"`
	// Reason says, in plain words, why the user is asked. For Clarify, it is the model's question.
	Reason string `json:"reason"`
	// Call is exactly what an approval would let run.
	Call ToolCall `json:"call,omitzero"`
	// Diff or Preview shows what the call would change, if the tool can tell.
	Diff    string `json:"diff,omitempty"`
	Preview string `json:"preview,omitempty"`
	// Choices lists the ways to say yes to an approval. The first is the usual one.
	Choices []Choice `json:"choices,omitempty"`
}

// QuestionKind says what a Question is about.
type QuestionKind string

// The kinds of question.
const (
	Approval QuestionKind = "approval"
	// Limit asks whether to go on, after a run's limit of tool calls or of cost.
	Limit   QuestionKind = "limit"
	Clarify QuestionKind = "clarify"
)

// CostQuestion starts the id of a question about a run's cost. A no to it stops the run at once.
const CostQuestion = "cost-"

// IsAboutCost tells the two limits apart.
func (q Question) IsAboutCost() bool { return strings.HasPrefix(q.ID, CostQuestion) }

// Choice is one way to approve a call.
type Choice struct {
	Scope Scope `json:"scope"`
	// Grants is what it would go on allowing, and Covers words that.
	Grants []Permission `json:"grants,omitempty"`
	Covers string       `json:"covers,omitempty"`
}

// Scope says how long an approval lasts.
type Scope string

// The scopes.
const (
	Once     Scope = "once"
	ThisChat Scope = "chat"
	Always   Scope = "always"
)

// Answer settles a Question. The first one wins.
type Answer struct {
	QuestionID string `json:"questionId"`
	Approved   bool   `json:"approved"`
	// Scope picks one of an approval's choices. The default is the first.
	Scope Scope `json:"scope,omitempty"`
	// Reason, for a no, is passed to the model.
	Reason string `json:"reason,omitempty"`
	// Text answers a Clarify question.
	Text string `json:"text,omitempty"`
}

// Permission is one thing that needs the user's leave.
type Permission struct {
	Kind PermissionKind `json:"kind"`
	// Subject is a path, a host, a command or an action. If empty, it is any.
	Subject string `json:"subject,omitempty"`
	// Folder is where a command runs, or "" for a scratch folder.
	Folder string `json:"folder,omitempty"`
}

// PermissionKind says what a Permission is for.
type PermissionKind string

// The kinds of permission. Their names are stored.
const (
	// WriteFolder and ReadFolder also cover what is inside. The subject may be one file.
	WriteFolder PermissionKind = "folder"
	ReadFolder  PermissionKind = "read"
	// WriteOnce is for a protected file, or one in too broad a folder. It is never granted for longer.
	WriteOnce PermissionKind = "file"
	ReachHost PermissionKind = "host"
	// ReachLocal has a host and port, on this computer or its network, as its subject.
	ReachLocal PermissionKind = "local"
	Commit     PermissionKind = "commit"
	// Network, Unsandboxed, RunCommand and RiskLargeFiles have a command as their subject.
	Network        PermissionKind = "network"
	Unsandboxed    PermissionKind = "unsandboxed"
	RunCommand     PermissionKind = "command"
	RiskLargeFiles PermissionKind = "large_files"
	// LoseFiles is for named files that undo does not hold. It is never granted for longer.
	LoseFiles PermissionKind = "loss"
	// ChangeFiles is the confirm policy's leave to use the file tools in a folder.
	ChangeFiles PermissionKind = "change"
	Action      PermissionKind = "action"
	// Automate is for one change to the automations. It is never granted for longer.
	Automate PermissionKind = "automate"
)

// Grant is a permission that lasts.
type Grant struct {
	ID int `json:"id"`
	// Chat is "" for a grant that holds in all chats.
	Chat       string     `json:"chat,omitempty"`
	ChatTitle  string     `json:"chatTitle,omitempty"`
	Permission Permission `json:"permission"`
	// Description words the permission.
	Description string    `json:"description"`
	Time        time.Time `json:"time"`
}

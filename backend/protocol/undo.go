package protocol

import "time"

// Receipt is what the audit record and the checkpoints show of a run that used tools.
type Receipt struct {
	// Changes is as the run left things. Ask the gateway for what has been undone since.
	Changes Changes      `json:"changes"`
	Failed  []FailedCall `json:"failed,omitempty"`
	Hosts   []string     `json:"hosts,omitempty"`
	// Network means that a command could reach any host. Which ones it did is not known.
	Network bool `json:"network,omitempty"`
	// TookBack lists paths at which the model undid its own earlier changes.
	TookBack []string `json:"tookBack,omitempty"`
	// Remembered lists its changes to memory, which has revisions in place of undo.
	Remembered []Remembered `json:"remembered,omitempty"`
	// Irreversible words each thing that was done and cannot be undone.
	Irreversible []string `json:"irreversible,omitempty"`
	// Shortfalls words each way in which the record contradicts the model's last word.
	Shortfalls []string `json:"shortfalls,omitempty"`
	// Citations lists the places in documents from which the model was given text.
	Citations []Citation `json:"citations,omitempty"`
}

// FailedCall is a call that ran and failed.
type FailedCall struct {
	CallID string `json:"callId"`
	// Label is the command, or the tool and its path.
	Label   string `json:"label"`
	Summary string `json:"summary"`
}

// Changes is what one run did to files.
type Changes struct {
	// Files has the first MaxListedFiles of Total rows. Undone of them are undone.
	Files  []FileChange `json:"files,omitempty"`
	Total  int          `json:"total"`
	Undone int          `json:"undone"`
	// Operations is empty if the run changed nothing, or if its undo history has been freed.
	Operations []Operation `json:"operations,omitempty"`
	NotCovered []Excepted  `json:"notCovered,omitempty"`
	// HeldBytes is the room taken by what was deleted or replaced.
	HeldBytes int64 `json:"heldBytes"`
}

// MaxListedFiles bounds each list of paths in a reply.
const MaxListedFiles = 500

// FileChange is one row of a receipt.
type FileChange struct {
	Path string     `json:"path"`
	Kind ChangeKind `json:"kind"`
	// From is where a moved file was.
	From   string `json:"from,omitempty"`
	Folder bool   `json:"folder,omitempty"`
	// Items counts the changes inside a folder that have no rows of their own.
	Items  int  `json:"items,omitempty"`
	Undone bool `json:"undone,omitempty"`
	// Unattributed means that it may be the user's own work, so only force undoes it.
	Unattributed bool `json:"unattributed,omitempty"`
	// Refused means that it was put back at once, as a protected file.
	Refused bool `json:"refused,omitempty"`
	// Replaced marks a deletion that came of moving another file onto it.
	Replaced bool `json:"replaced,omitempty"`
}

// ChangeKind says what became of a file.
type ChangeKind string

// The kinds of change.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
	Moved    ChangeKind = "moved"
)

// Operation is one call that changed files. Later ones have greater IDs.
type Operation struct {
	ID     int       `json:"id"`
	Chat   string    `json:"chat"`
	Run    string    `json:"run"`
	CallID string    `json:"callId,omitempty"`
	Label  string    `json:"label"`
	Time   time.Time `json:"time"`
	// Paths counts the files and folders that it changed. Undone of them are undone.
	Paths  int `json:"paths"`
	Undone int `json:"undone"`
}

// PastRun is a run in the undo history.
type PastRun struct {
	Run string `json:"run"`
	// Chat is "" if it has been deleted, or was never saved.
	Chat string `json:"chat,omitempty"`
	// Title is the start of what the user asked, or else its first step's label.
	Title string    `json:"title"`
	Time  time.Time `json:"time"`
}

// Excepted is a path that undo does not cover, or has left alone.
type Excepted struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Forcible means that the same request with Force would restore it.
	Forcible bool `json:"forcible,omitempty"`
}

// Selection picks what to undo or redo. With no Run, Operation or Since, it is the latest run that fits.
type Selection struct {
	Run       string `json:"run,omitempty"`
	Operation int    `json:"operation,omitempty"`
	// Since picks this operation and all later ones.
	Since int `json:"since,omitempty"`
	// Path narrows the selection to one file or folder, with the other end of its moves.
	Path string `json:"path,omitempty"`
	// Force also replaces what has changed since, after saving it, and takes in unattributed changes.
	Force bool `json:"force,omitempty"`
}

// Restored is the outcome of an undo or a redo.
type Restored struct {
	// Files has the first MaxListedFiles of Total rows, worded as the run made them.
	Files []FileChange `json:"files,omitempty"`
	Total int          `json:"total"`
	// Run is the one that was picked, for a selection of one run.
	Run string `json:"run,omitempty"`
	// Resumed means that this finished an undo or redo that a crash had cut short, in place of what was asked.
	Resumed bool `json:"resumed,omitempty"`
	// Left has every path that was not restored.
	Left []Excepted `json:"left,omitempty"`
}

// FileDiff is one file's change in a run: a unified diff, or a Note on why there is none.
type FileDiff struct {
	Diff string `json:"diff,omitempty"`
	Note string `json:"note,omitempty"`
}

// UndoUsage is the room that undo takes.
type UndoUsage struct {
	// CopiedBytes is what the quota bounds. HeldBytes is large files that were deleted.
	CopiedBytes int64 `json:"copiedBytes"`
	QuotaBytes  int64 `json:"quotaBytes"`
	HeldBytes   int64 `json:"heldBytes"`
	Runs        int   `json:"runs"`
}

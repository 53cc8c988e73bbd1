package protocol

import "time"

// BackupRequest says where to write a backup. A Path that is a folder gets a file named for the day.
type BackupRequest struct {
	Path string `json:"path"`
	// NoUndo leaves out the undo history, and Replace allows a file at Path to be overwritten.
	NoUndo  bool `json:"noUndo,omitempty"`
	Replace bool `json:"replace,omitempty"`
}

// Backup is one that has been written.
type Backup struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
	// Skipped names the first of the files that could not go in, each with its reason.
	Skipped []string `json:"skipped,omitempty"`
}

// StagedBackup is one that has been unpacked and checked, and has replaced nothing yet.
type StagedBackup struct {
	// Time and Version say when it was made, and by which OSagent.
	Time    time.Time `json:"time"`
	Version string    `json:"version"`
	// Contents words what it holds, and Steps what is left to the user once it is restored.
	Contents string   `json:"contents"`
	Steps    []string `json:"steps,omitempty"`
	// Aside is the folder that the present data would go to, or "" if there is none.
	Aside string `json:"aside,omitempty"`
}

// BackupWork is the service's latest work on a backup. It has one of Working, Made, Staged and Problem, or none.
type BackupWork struct {
	// SuggestedPath is a free name for the next backup.
	SuggestedPath string `json:"suggestedPath"`
	// Restoring tells reading a backup from writing one.
	Restoring  bool          `json:"restoring,omitempty"`
	Working    bool          `json:"working,omitempty"`
	DoneBytes  int64         `json:"doneBytes,omitempty"`
	TotalBytes int64         `json:"totalBytes,omitempty"`
	Made       *Backup       `json:"made,omitempty"`
	Staged     *StagedBackup `json:"staged,omitempty"`
	Problem    string        `json:"problem,omitempty"`
}

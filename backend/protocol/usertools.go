package protocol

// UserTool is a file or folder in .tools. One with a Problem has no Name.
type UserTool struct {
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Version     string `json:"version,omitempty"`
	// File is the last part of Path.
	File string `json:"file"`
	Path string `json:"path"`
	// Trusted means that the user lets it run without a question.
	Trusted        bool   `json:"trusted"`
	TimeoutSeconds int    `json:"timeoutSeconds,omitempty"`
	Problem        string `json:"problem,omitempty"`
}

// NewUserTool has the Name of a tool to start, in JavaScript or else in Python. Or it has the
// Source of one to install: the full path of an .mjs file, or of a folder with a manifest.
type NewUserTool struct {
	Name   string `json:"name,omitempty"`
	Python bool   `json:"python,omitempty"`
	Source string `json:"source,omitempty"`
}

// UserToolChange says whether a tool runs without a question.
type UserToolChange struct {
	Trusted bool `json:"trusted"`
}

// ScriptLanguage is one that the script tool takes.
type ScriptLanguage struct {
	Name string `json:"name"`
	// Program is the path of its interpreter, unless that is built in or there is a Problem.
	Program string `json:"program,omitempty"`
	Problem string `json:"problem,omitempty"`
}

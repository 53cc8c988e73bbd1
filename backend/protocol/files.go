package protocol

import "time"

// Artifact is a file that the model has handed to the user. The chat keeps a copy of it as it was then.
type Artifact struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Title string `json:"title,omitempty"`
	Bytes int64  `json:"bytes"`
	// Source is the path that it was copied from.
	Source string `json:"source"`
	// Revision counts from 1 for a file whose revisions are kept, and Change words what made this one.
	Revision int    `json:"revision,omitempty"`
	Change   string `json:"change,omitempty"`
}

// ArtifactRevision is one state of a file, with when it was kept.
type ArtifactRevision struct {
	Artifact Artifact  `json:"artifact"`
	Time     time.Time `json:"time"`
}

// ArtifactHistory is a file's revisions in one chat, the oldest first.
type ArtifactHistory struct {
	Revisions []ArtifactRevision `json:"revisions"`
	// Current is the one that the file is the same as. It is absent if the file is Missing, or was edited elsewhere.
	Current int  `json:"current,omitempty"`
	Missing bool `json:"missing,omitempty"`
}

// Preview is the start of an artifact, in a form that is safe to show.
type Preview struct {
	// Kind is "image", "page", "table", "html", "markdown", "text" or "none".
	Kind string `json:"kind"`
	// Image is a data URL, and so is each of a document's first Charts.
	Image  string     `json:"image,omitempty"`
	Charts []string   `json:"charts,omitempty"`
	Rows   [][]string `json:"rows,omitempty"`
	Text   string     `json:"text,omitempty"`
	// Note says what is left out, or why there is no preview.
	Note string `json:"note,omitempty"`
}

// Location is a full path: where to save something, or where it now is.
type Location struct {
	Path   string `json:"path"`
	Folder bool   `json:"folder,omitempty"`
}

// Export is a chat as a document.
type Export struct {
	// Name is a file name that suits it on any system.
	Name     string `json:"name"`
	Markdown string `json:"markdown"`
}

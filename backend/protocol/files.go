package protocol

// Artifact is a file that the model has handed to the user. The chat keeps a copy of it as it was then.
type Artifact struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Title string `json:"title,omitempty"`
	Bytes int64  `json:"bytes"`
	// Source is the path that it was copied from.
	Source string `json:"source"`
}

// Preview is the start of an artifact, in a form that is safe to show.
type Preview struct {
	// Kind is "image", "table", "html", "markdown", "text" or "none".
	Kind string `json:"kind"`
	// Image is a data URL.
	Image string     `json:"image,omitempty"`
	Rows  [][]string `json:"rows,omitempty"`
	Text  string     `json:"text,omitempty"`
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

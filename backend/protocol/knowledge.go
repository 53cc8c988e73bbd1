package protocol

// KnowledgeChanged is the topic of the indexed folders, and of the progress in them.
const KnowledgeChanged Topic = "knowledge"

// Knowledge is the folders that are indexed for search, and how far that has come.
type Knowledge struct {
	Folders    []KnowledgeFolder `json:"folders,omitempty"`
	Embeddings Embeddings        `json:"embeddings"`
	// Problem says why indexing has stopped.
	Problem string `json:"problem,omitempty"`
}

// KnowledgeFolder is one that the user has added.
type KnowledgeFolder struct {
	Path string `json:"path"`
	// Scanned is false until its files have been counted.
	Scanned bool `json:"scanned"`
	// Files counts them all. Of those, Waiting are yet to be read, or read again, and Unreadable could not be.
	Files      int `json:"files"`
	Waiting    int `json:"waiting"`
	Unreadable int `json:"unreadable"`
	// Problem says why it is not kept current.
	Problem string `json:"problem,omitempty"`
}

// Embeddings is the state of search by meaning.
type Embeddings struct {
	// Model is "" while it is off. It is a file's path unless there is a Provider, which is at Host.
	Model    string `json:"model,omitempty"`
	Provider string `json:"provider,omitempty"`
	Host     string `json:"host,omitempty"`
	// Done of all the Passages can be found by meaning.
	Done     int    `json:"done"`
	Passages int    `json:"passages"`
	Problem  string `json:"problem,omitempty"`
	// Download is set while this process fetches a model.
	Download *Download `json:"download,omitempty"`
	// Suggested is a model to download, and Hub where it would come from.
	Suggested string `json:"suggested"`
	Hub       string `json:"hub"`
}

// EmbeddingChoice names a File, a model to Download, or a Provider with its Model. With none, it turns embeddings off.
type EmbeddingChoice struct {
	File     string `json:"file,omitempty"`
	Download string `json:"download,omitempty"`
	Provider string `json:"provider,omitempty"`
	Model    string `json:"model,omitempty"`
	// SendTo is the user's consent. It must be the provider's RemoteHost or, for a server on this machine, its host and port.
	SendTo string `json:"sendTo,omitempty"`
}

// KnowledgeFile is a file in an indexed folder.
type KnowledgeFile struct {
	Path string `json:"path"`
	Kind string `json:"kind,omitempty"`
	// Pages is the number of the last page or slide, or 0.
	Pages    int  `json:"pages,omitempty"`
	Passages int  `json:"passages"`
	Waiting  bool `json:"waiting,omitempty"`
	// Problem says why it could not be read, and Note what of it was left out or guessed.
	Problem string `json:"problem,omitempty"`
	Note    string `json:"note,omitempty"`
}

// KnowledgeFiles is some of Total files.
type KnowledgeFiles struct {
	Files []KnowledgeFile `json:"files,omitempty"`
	Total int             `json:"total"`
}

// Source is a place in a file, or a web page, from which text was taken.
type Source struct {
	Path string `json:"path"`
	// Place is such as "page 3" or "line 40", and Page the number of a page or a slide.
	Place string `json:"place,omitempty"`
	Page  int    `json:"page,omitempty"`
	// Heading joins those that the text stands under.
	Heading string `json:"heading,omitempty"`
	// URL is set in place of Path for a web page, whose title is Heading.
	URL string `json:"url,omitempty"`
}

// Passage is a piece of a document.
type Passage struct {
	Source Source `json:"source"`
	Text   string `json:"text"`
	// Excerpt is the line of Text that best fits a search.
	Excerpt string `json:"excerpt,omitempty"`
}

// Found is what a search of the indexed folders gives, the best first.
type Found struct {
	Passages []Passage `json:"passages,omitempty"`
	// Notes say in what ways the search fell short.
	Notes []string `json:"notes,omitempty"`
	// AskedOf is the provider's host, if the search was sent to one.
	AskedOf string `json:"askedOf,omitempty"`
}

// Citation is a Source that a run's tools gave to the model.
type Citation struct {
	Source Source `json:"source"`
	// Named says whether the answer names the file. It is set for every web page.
	Named bool `json:"named,omitempty"`
}

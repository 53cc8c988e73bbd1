package protocol

// SearchProvider is a web search service.
type SearchProvider struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Note says in a few words what it takes.
	Note string `json:"note"`
	// KeyVariable is the environment variable that may hold its key, and KeyPage where to get one. Both are absent if it takes none.
	KeyVariable string `json:"keyVariable,omitempty"`
	KeyPage     string `json:"keyPage,omitempty"`
	// KeyIn is as in a Provider.
	KeyIn string `json:"keyIn,omitempty"`
	// SelfHosted means that it needs a URL.
	SelfHosted bool   `json:"selfHosted,omitempty"`
	URL        string `json:"url,omitempty"`
}

// SearchSetup says who answers web_search, and who could.
type SearchSetup struct {
	// Provider is an ID, or "none".
	Provider  string           `json:"provider"`
	Providers []SearchProvider `json:"providers"`
}

// SearchChoice picks a provider, or "none". A key or a URL that is left out stays as it was.
type SearchChoice struct {
	Provider string `json:"provider"`
	Key      string `json:"key,omitempty"`
	URL      string `json:"url,omitempty"`
}

// BrowserChanged is the topic of Browser.
const BrowserChanged Topic = "browser"

// Browser describes the one that the model would drive.
type Browser struct {
	// Path is its program. If there is none, Problem says so.
	Path    string `json:"path,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Downloaded means that it is the one that OSagent fetched, which does not update itself.
	Downloaded bool `json:"downloaded,omitempty"`
	// DoneBytes of TotalBytes have arrived, while one is being downloaded.
	DoneBytes  int64 `json:"doneBytes,omitempty"`
	TotalBytes int64 `json:"totalBytes,omitempty"`
	// Sites are those whose profile is kept.
	Sites []string `json:"sites,omitempty"`
}

// Site names one by any of its addresses.
type Site struct {
	URL string `json:"url"`
}

package protocol

// Providers is the servers that are saved, and the kinds that can be added.
type Providers struct {
	Presets   []Preset   `json:"presets"`
	Providers []Provider `json:"providers,omitempty"`
}

// Preset fills in a provider for a known service.
type Preset struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// URL is "" for the custom one.
	URL string `json:"url"`
	API string `json:"api"`
	// KeyVariable is the environment variable that may hold its key. It is "" if it needs none.
	KeyVariable string `json:"keyVariable,omitempty"`
}

// Provider is a saved server and model. It never holds the key.
type Provider struct {
	Name   string `json:"name"`
	Preset string `json:"preset"`
	URL    string `json:"url"`
	Model  string `json:"model"`
	API    string `json:"api"`
	// KeyIn is "keyring", "file", "config.json", an environment variable, or "" for no key.
	KeyIn string `json:"keyIn,omitempty"`
	// RemoteHost is where prompts go, if they leave this machine.
	RemoteHost string `json:"remoteHost,omitempty"`
	InUse      bool   `json:"inUse,omitempty"`
}

// ProviderDraft is a provider as it is being edited. What it leaves out comes from the
// provider that it Replaces, or else from its preset.
type ProviderDraft struct {
	Name     string `json:"name,omitempty"`
	Replaces string `json:"replaces,omitempty"`
	Preset   string `json:"preset,omitempty"`
	URL      string `json:"url,omitempty"`
	Model    string `json:"model,omitempty"`
	API      string `json:"api,omitempty"`
	// APIKey replaces the saved key. That is kept otherwise, unless the address changes or ForgetKey is set.
	APIKey    string `json:"apiKey,omitempty"`
	ForgetKey bool   `json:"forgetKey,omitempty"`
	// Use makes it the chosen model once it is saved.
	Use bool `json:"use,omitempty"`
}

// Connection is what trying a ProviderDraft showed.
type Connection struct {
	// Problem says what is wrong and what to change, and Field in which: "url", "apiKey",
	// "model", "api", or "" if it is the server that must change.
	Problem string `json:"problem,omitempty"`
	Field   string `json:"field,omitempty"`
	// URL, Model and API are the ones that were tried, with what was missing filled in.
	URL    string   `json:"url"`
	Model  string   `json:"model"`
	API    string   `json:"api"`
	Models []string `json:"models,omitempty"`
	// Findings are facts about a server that works, and Warnings what may disappoint.
	Findings []string `json:"findings,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Nearby is a model server that is running on this computer.
type Nearby struct {
	Preset string   `json:"preset"`
	Title  string   `json:"title"`
	URL    string   `json:"url"`
	Models []string `json:"models,omitempty"`
}

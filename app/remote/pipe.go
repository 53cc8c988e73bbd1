package remote

// Mode says which of the two windows a process of osagent-desktop is.
type Mode string

// The modes. The service starts `osagent-desktop --window MODE PIPE`, writes Commands to
// its input, and reads Reports from the inherited PIPE, each as JSON.
const (
	OverlayMode Mode = "overlay"
	MainMode    Mode = "main"
)

// Command asks a window to show itself.
type Command struct {
	// Toggle hides the overlay instead, if it is up.
	Toggle bool `json:"toggle,omitempty"`
	// Page is a protocol.Destination's, for the main window. With "" it stays where it is.
	Page string `json:"page,omitempty"`
}

// Report is a window's whole state, sent when any of it changes.
type Report struct {
	Visible bool `json:"visible,omitempty"`
	Focused bool `json:"focused,omitempty"`
	// Chat is the id of the chat that the page shows.
	Chat string `json:"chat,omitempty"`
	// Quit asks the service to end.
	Quit bool `json:"quit,omitempty"`
}

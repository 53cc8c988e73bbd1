package agent

// Risk is a class of effect. The zero value means that none was declared.
type Risk string

// The risk classes.
const (
	ReadOnly Risk = "read"
	// Sensitive changes nothing, but shows what a sandbox would not, such as the running programs.
	Sensitive Risk = "sensitive"
	// Mutating changes the paths in Writes, and nothing else.
	Mutating Risk = "write"
	// Disruptive acts on the computer in a way that cannot be undone.
	Disruptive Risk = "disruptive"
	// Standing sets up or changes work that later runs by itself. Each such call needs its own approval.
	Standing Risk = "standing"
	// Script runs code, whose effects only a sandbox can bound.
	Script Risk = "script"
	// Unconfined runs someone else's program outside any sandbox, as an MCP tool does.
	Unconfined Risk = "unconfined"
)

// What a Script can list in Needs, besides paths to write to.
const (
	NeedsNetwork = "network"
	NeedsHost    = "host"
)

// Effects is what one call would do.
type Effects struct {
	Risk   Risk
	Reads  []string
	Writes []string
	Hosts  []string
	// URLs are the web addresses that the call opens, whose hosts need not be in Hosts.
	URLs []string
	// OnlyMoves promises that the paths in Writes are renamed, and none is replaced.
	OnlyMoves bool
	// Command is a Script's shell text, if it has one.
	Command string
	// Needs is what a Script asks for beyond its sandbox.
	Needs []string
	// Action words what a Disruptive or Standing call does, to follow "This would", as in "quit Firefox".
	// A lasting approval covers the calls of one tool that have the same Action.
	// For an Unconfined call it words what would be run, as in "run the MCP server git".
	// A Mutating call has one if its Writes are by the way, as a browser's downloads are.
	Action string
	// Trusted means that the user's settings let this Unconfined tool run without a question.
	Trusted bool
	// Preview, if set, returns a unified diff or other account of the change, to
	// show with a question. It must change nothing.
	Preview func() Display
}

// Package fault lets an error carry its kind, so that a front door can answer it without knowing every feature's errors.
package fault

import "errors"

// Kind is what sort of refusal an error is.
type Kind int

const (
	// Other is any error that carries no kind.
	Other Kind = iota
	// Missing means that what was named does not exist.
	Missing
	// Conflict means that the request cannot be met as things now stand.
	Conflict
	// TooLarge means that what was sent is over a limit.
	TooLarge
)

type kinded struct {
	kind Kind
	text string
}

func (e *kinded) Error() string { return e.text }

// New is errors.New for an error of a kind.
func New(kind Kind, text string) error { return &kinded{kind, text} }

// KindOf returns the kind of the first error in err's tree that has one.
func KindOf(err error) Kind {
	if found, has := errors.AsType[*kinded](err); has {
		return found.kind
	}
	return Other
}

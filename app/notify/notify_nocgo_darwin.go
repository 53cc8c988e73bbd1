//go:build !cgo

package notify

// system is osascript, whose notes have no actions and cannot be taken back.
type system struct{}

func (system) post(_ *Notifier, p posted) (uint32, error) { return 0, run(macCommand(p.Note), nil) }

func (system) remove([]posted) {}

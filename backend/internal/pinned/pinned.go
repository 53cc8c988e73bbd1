// Package pinned makes a call do what it declared. A tool that looks at the world
// to work out its effects must act on that same answer, and not look again.
package pinned

import "sync"

// Plan is worked out once for a call. An input struct holds a pointer to one,
// made in its UnmarshalJSON, so that Effects and Run share it.
type Plan[Value any] struct {
	once  sync.Once
	value Value
	err   error
}

// Get returns what the first call's work returned.
func (p *Plan[Value]) Get(work func() (Value, error)) (Value, error) {
	p.once.Do(func() { p.value, p.err = work() })
	return p.value, p.err
}

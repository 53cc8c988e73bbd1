package reader

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
)

// The reasons why a file is not read. Tell them apart with errors.Is.
var (
	ErrEncrypted   = errors.New("encrypted")
	ErrDamaged     = errors.New("damaged")
	ErrOversized   = errors.New("oversized")
	ErrUnsupported = errors.New("unsupported")
)

// Error says why a file was not read, and what to do about it.
type Error struct {
	// Reason is one of this package's Err values.
	Reason error
	Name   string
	// Problem is a sentence that lacks its subject, the name.
	Problem string
}

func (e *Error) Error() string { return e.Name + " " + e.Problem }

func (e *Error) Unwrap() error { return e.Reason }

func (s source) fail(reason error, format string, values ...any) error {
	return &Error{Reason: reason, Name: s.name, Problem: fmt.Sprintf(format, values...)}
}

func size(bytes int64) string {
	return humanize.IBytes(uint64(bytes))
}

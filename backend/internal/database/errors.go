package database

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"osagent/internal/datadir"
)

// SQLite's primary result codes.
const (
	busy       = 5
	readOnly   = 8
	inOut      = 10
	corrupt    = 11
	full       = 13
	cannotOpen = 14
	notOurs    = 26
)

func codeOf(err error) int {
	var failure interface{ Code() int }
	if !errors.As(err, &failure) {
		return 0
	}
	return failure.Code() & 0xff
}

// IsDamage reports whether an error means that a database is damaged, and not just busy or out of reach.
func IsDamage(err error) bool { return codeOf(err) == corrupt || codeOf(err) == notOurs }

// explained is an error of SQLite's in other words.
type explained struct {
	text  string
	cause error
}

func (e explained) Error() string { return e.text }
func (e explained) Unwrap() error { return e.cause }

// explain gives an error its way out. It also notes damage, for the next Open.
func (f *File) explain(err error) error {
	if err == nil || err == io.EOF || f.Path == "" { //nolint:errorlint // database/sql compares it so too
		return err
	}
	switch code := codeOf(err); code {
	case corrupt, notOurs:
		f.suspect()
		return explained{f.Path + " is damaged. Quit OSagent, in its tray and in every terminal, and start it again: it will set the file aside and go on", err}
	case busy:
		return explained{f.Path + " is locked by another program. Close that, or wait, and try again", err}
	case full, readOnly, inOut, cannotOpen:
		// SQLite does not say what the system said, so the system is asked again.
		if cause := datadir.Probe(filepath.Dir(f.Path)); cause != nil {
			return explained{cause.Error(), errors.Join(cause, err)}
		} else if code == full { // what failed has given its room back
			return explained{datadir.ErrFull.Error(), errors.Join(datadir.ErrFull, err)}
		} else if code == readOnly {
			return explained{datadir.ErrReadOnly.Error(), errors.Join(datadir.ErrReadOnly, err)}
		}
		return fmt.Errorf("%w. Check that you may write to %s, and that its disk is sound and has room", err, f.Path)
	}
	return err
}

// suspect has the next Open check the whole file. If the note cannot be made, the damage shows again.
func (f *File) suspect() { _ = os.WriteFile(f.suspicion(), nil, 0o600) }

func (f *File) suspicion() string { return f.Path + ".suspect" }

package reader

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"osagent/backend/internal/reader/markup"
	"osagent/backend/internal/reader/office"
	"osagent/backend/internal/reader/pdf"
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

// explain turns a format's own error into an *Error, unless the fault is not the file's.
func (s source) explain(err error) error {
	_, worded := errors.AsType[*Error](err)
	_, unreadable := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil || worded || unreadable || errors.Is(err, pdf.ErrEngine):
		return err
	case errors.Is(err, pdf.ErrPassword):
		return s.encrypted()
	case errors.Is(err, office.ErrBomb):
		return s.fail(ErrOversized, "is too large to read: %v. If you trust it, open it and save it again in smaller parts", err)
	case errors.Is(err, office.ErrTooManyCells) || errors.Is(err, markup.ErrTooLong) || errors.Is(err, pdf.ErrExhausted):
		return s.fail(ErrOversized, "is too large to read: %v. Save the part that you need as a file of its own", err)
	case s.Size() == 0:
		return s.fail(ErrDamaged, "is damaged: it is empty. Download or save it again")
	case s.kind == CSV:
		return s.fail(ErrDamaged, "is damaged: %v. Correct that line", err)
	}
	return s.fail(ErrDamaged, "is damaged, or is not the %s file that its name says: %v. Download or save it again", strings.ToUpper(s.kind), err)
}

func (s source) encrypted() error {
	return s.fail(ErrEncrypted, "is encrypted. Open it with its password and save a copy without one")
}

// foreignAdvice returns what to save a file as, if its name is that of a document that is not read.
func foreignAdvice(name string) string {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".doc", ".odt", ".rtf", ".pages", ".epub":
		return "DOCX or PDF"
	case ".xls", ".xlsb", ".ods", ".numbers":
		return "XLSX or CSV"
	case ".ppt", ".odp", ".key":
		return "PPTX or PDF"
	}
	return ""
}

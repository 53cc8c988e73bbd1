package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// Why the sandbox refused a path. Each also matches fs.ErrPermission. With the
// first three, which the user can lift, Resolve and CheckWrite still return the path.
var (
	ErrOutside    error = refusal{text: "outside the writable folders"}
	ErrProtected  error = refusal{text: "a protected file"}
	ErrUnreadable error = refusal{text: "outside the readable folders"}
	ErrHidden     error = refusal{text: "hidden by the sandbox"}
)

// refusal is the sandbox's no, worded for the model.
type refusal struct {
	text   string
	reason error
}

func (r refusal) Error() string { return r.text }

func (r refusal) Is(other error) bool { return other == fs.ErrPermission || errors.Is(r.reason, other) }

func hiddenError(name string) error {
	return refusal{name + " is hidden by the sandbox, which keeps credentials and private data from you", ErrHidden}
}

func unreadableError(name string) error {
	return refusal{name + " is outside the folders that this chat may read", ErrUnreadable}
}

func protectedError(name string) error {
	return refusal{name + " is protected, since it can run code outside the sandbox; changing it needs the user's approval", ErrProtected}
}

func (v View) readOnlyError(name string) error {
	return refusal{fmt.Sprintf("%s is outside the folders you may write to: %s", name, strings.Join(append(v.Grants(), v.TempFolder()), ", ")), ErrOutside}
}

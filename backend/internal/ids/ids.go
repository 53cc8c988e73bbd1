// Package ids makes random ids.
package ids

import (
	"crypto/rand"
	"strings"
)

// New returns one for a chat, a run or anything else that a user may type: 60 bits, in lower case.
func New() string { return strings.ToLower(rand.Text()[:12]) }

// Call returns one for a tool call that OSagent makes itself, of the length that Mistral's templates insist on.
func Call() string { return rand.Text()[:9] }

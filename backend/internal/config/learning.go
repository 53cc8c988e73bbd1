package config

import (
	"fmt"
	"slices"
)

// Memory bounds what is remembered, and says when chats are learnt from.
type Memory struct {
	// UserCap and NotesCap are the characters that the model may fill in USER.md and MEMORY.md.
	UserCap     int    `json:"userCap"`
	NotesCap    int    `json:"notesCap"`
	Learn       string `json:"learn"`
	IdleSeconds int    `json:"idleSeconds"`
	// Of is as protocol.Chat.MemoryOf.
	Of string `json:"-"`
}

// The values of memory.learn. LearnLocally never sends a chat off this computer.
const (
	LearnNever   = "off"
	LearnLocally = "local"
	LearnAlways  = "always"
)

// Skills says which are used, and whether new ones are drafted.
type Skills struct {
	Disabled []string `json:"disabled"`
	Draft    bool     `json:"draft"`
	Only     Only     `json:"-"`
}

func (m Memory) check() (key string, err error) {
	const largestCap, day = 50_000, 24 * 3600
	switch {
	case !slices.Contains([]string{LearnNever, LearnLocally, LearnAlways}, m.Learn):
		return "memory.learn", fmt.Errorf("must be local, always or off, not %q", m.Learn)
	case m.UserCap < 0 || m.UserCap > largestCap:
		return "memory.userCap", fmt.Errorf("must be from 0 to %d", largestCap)
	case m.NotesCap < 0 || m.NotesCap > largestCap:
		return "memory.notesCap", fmt.Errorf("must be from 0 to %d", largestCap)
	case m.IdleSeconds < 1 || m.IdleSeconds > day:
		return "memory.idleSeconds", fmt.Errorf("must be from 1 to %d", day)
	}
	return "", nil
}

// Package snapshot records what is in a folder, finds what has changed, and puts
// it back. It knows nothing of chats: package undo keeps the history.
package snapshot

import (
	"encoding/hex"
	"fmt"
	"io/fs"
)

// Kind is what is at a path. The numbers are stored.
type Kind uint8

// The kinds. Special is a pipe, a socket or a device.
const (
	Absent Kind = iota
	File
	Folder
	Link
	Special
)

// Gap says why the contents of a file or folder are not looked at. It can still be
// followed through a move. The numbers are stored.
type Gap uint8

// The gaps.
const (
	NoGap Gap = iota
	Regenerable
	Placeholder
	Unreadable
	Crowded
	// carried is a plan's mark on a folder that it moves in one piece.
	carried
)

// String words the gap to follow a name.
func (g Gap) String() string {
	return [...]string{"", "a folder that its tools can make again", "a placeholder for a file in the cloud", "could not be read", "has more than 500,000 files", "a folder that has moved again"}[g]
}

// ID tells one file from another through renames. Birth guards against a reused inode.
type ID struct {
	Device, Inode uint64
	Birth         int64
}

// Hash is the SHA-256 of a file that has been copied, or zero.
type Hash [32]byte

// State is what was at a path. Times are in nanoseconds.
type State struct {
	Kind         Kind
	Gap          Gap
	Mode         fs.FileMode
	Owner, Group uint32
	Size         int64
	Modified     int64
	ID           ID
	Target       string
	Hash         Hash
	// Attributes has a copied file's extended attributes.
	Attributes string
	// Changed is the status-change time, which no program can set back. It is zero
	// if the file was read too soon after it for a further write to show.
	Changed int64
}

// Copied reports whether the vault was given a copy of the file.
func (s State) Copied() bool { return s.Hash != Hash{} }

// whole reports whether s is a folder that is handled as one piece.
func (s State) whole() bool { return s.Kind == Folder && s.Gap != NoGap }

// Key names the content in the vault, or is "" if s has none.
func (s State) Key() string {
	if s.Copied() {
		return hex.EncodeToString(s.Hash[:])
	}
	return s.identity()
}

// identity stays the same when something is moved, and changes when it is written.
func (s State) identity() string {
	switch {
	case s.whole():
		return fmt.Sprintf("%x-%x-%x", s.ID.Device, s.ID.Inode, uint64(s.ID.Birth))
	case s.Kind == Absent || s.Kind == Folder:
		return ""
	}
	return fmt.Sprintf("%x-%x-%x-%x-%x", s.ID.Device, s.ID.Inode, uint64(s.ID.Birth), s.Size, uint64(s.Modified))
}

// untouched reports whether two looks found the very same file, not written in between.
func (s State) untouched(other State) bool {
	return s.Kind == other.Kind && s.ID == other.ID && (s.Kind == Folder || s.Size == other.Size && s.Modified == other.Modified)
}

// SameContent compares what two states hold. Without a copy of both, a file is
// judged by its size and time, since a restored one is a new inode.
func (s State) SameContent(other State) bool {
	switch {
	case s.Kind != other.Kind:
		return false
	case s.Kind == File && s.Copied() && other.Copied():
		return s.Hash == other.Hash
	case s.Kind == File:
		return s.Size == other.Size && s.Modified == other.Modified
	case s.whole() || other.whole():
		return s.ID.Inode == other.ID.Inode && s.ID.Birth == other.ID.Birth
	}
	return s.Target == other.Target
}

// Completed returns s with the copy that was later made of the same file, if copies has one.
func (s State) Completed(copies Copies) State {
	if later, found := copies[s.identity()]; found && !s.Copied() {
		s.Hash, s.Attributes = later.Hash, later.Attributes
	}
	return s
}

// Copies finds copied states by the file that they were made of.
type Copies map[string]State

// Add takes in the states that are copied.
func (c Copies) Add(states ...State) {
	for _, state := range states {
		if state.Copied() {
			c[state.identity()] = state
		}
	}
}

// Matches reports whether nobody who cares for the file would tell the two apart.
func (s State) Matches(other State) bool {
	return s.SameContent(other) && (s.Kind != File || s.Mode == other.Mode)
}

// Change is one path before and after.
type Change struct {
	Path          string
	Before, After State
}

// Visible reports whether there is more to the change than a folder's time.
func (c Change) Visible() bool {
	return c.Before.Kind != Folder || !c.Before.SameContent(c.After) || c.Before.Mode != c.After.Mode
}

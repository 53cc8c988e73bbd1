package undo

import (
	"syscall"
	"time"

	"osagent/backend/internal/snapshot"
)

// predates reports whether a file was born before a command that took so long, and has no other name.
// It compares only the disk's own times, since a server's clock may be off.
func predates(path string, state snapshot.State, took time.Duration) bool {
	var stat syscall.Stat_t
	return state.ID.Birth > 0 && syscall.Lstat(path, &stat) == nil && stat.Nlink == 1 && stat.Ctim.Nano()-state.ID.Birth > int64(took+time.Second)
}

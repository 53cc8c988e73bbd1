package undo

import (
	"syscall"
	"time"

	"osagent/backend/internal/ears"
	"osagent/backend/internal/snapshot"
)

// predates reports whether a file was born before a command began, and has no other name. A server's clock may be off.
func predates(path string, state snapshot.State, began time.Time) bool {
	var stat syscall.Stat_t
	return state.ID.Birth > 0 && state.ID.Birth < began.Add(-time.Second).UnixNano() && syscall.Lstat(path, &stat) == nil && stat.Nlink == 1 && ears.IsLocal(path)
}

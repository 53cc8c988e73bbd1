//go:build !linux

package undo

import (
	"time"

	"osagent/backend/internal/snapshot"
)

// predates cannot tell here, where a program that copies or unpacks a file can give it an earlier birth.
func predates(string, snapshot.State, time.Time) bool { return false }

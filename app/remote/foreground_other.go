//go:build !windows

package remote

// AllowForeground is needed on Windows alone.
func AllowForeground() {}

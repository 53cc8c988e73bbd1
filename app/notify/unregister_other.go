//go:build !windows

package notify

// Unregister is needed on Windows alone.
func Unregister() {}

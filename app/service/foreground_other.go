//go:build !windows

package service

// allowForeground is needed on Windows alone.
func allowForeground(int) {}

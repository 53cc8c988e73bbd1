//go:build windows || (darwin && cgo)

package tray

// probe has nothing to check: these systems always have a tray.
func probe() error { return nil }

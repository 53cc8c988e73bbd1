//go:build !desktop || windows

package window

// prepareNative has nothing to add to Wails's options here.
func prepareNative() {}

//go:build !windows

package workspace

func knownFolder(string) string { return "" }

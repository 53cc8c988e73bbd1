package snapshot

import (
	"slices"
	"strings"
)

// regenerableNames holds only names that nobody gives to their own work, which
// "build", "dist" and "target" are not. Those count if they hold a marker.
var regenerableNames = []string{"node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".next", ".nuxt", ".parcel-cache"}

// regenerableMarkers are files that tools put in a cache or a Python environment.
var regenerableMarkers = []string{"CACHEDIR.TAG", "pyvenv.cfg"}

func hasMarker(entries []Node) bool {
	return slices.ContainsFunc(entries, func(entry Node) bool { return slices.Contains(regenerableMarkers, entry.Name) })
}

// The flags with which each system marks what it would download on first use.
const (
	macDataless = 0x40000000

	windowsOffline            = 0x1000
	windowsRecallOnOpen       = 0x40000
	windowsRecallOnDataAccess = 0x400000
)

// cloudGap judges a file by its name and by its flags on macOS or its attributes on Windows.
func cloudGap(name string, macFlags, windowsAttributes uint32) Gap {
	stub := strings.HasPrefix(name, ".") && strings.HasSuffix(name, ".icloud") // iCloud before macOS 14
	if stub || macFlags&macDataless != 0 || windowsAttributes&(windowsOffline|windowsRecallOnOpen|windowsRecallOnDataAccess) != 0 {
		return Placeholder
	}
	return NoGap
}

// Package version names this build.
package version

import "runtime/debug"

// Release has no commit. `go run ./build` can set it.
var Release = "0.1.0"

// String returns the release and, if it was built from a clone, the commit.
func String() string {
	text := Release
	if info, known := debug.ReadBuildInfo(); known {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				text += "+" + setting.Value[:min(len(setting.Value), 7)]
			}
		}
	}
	return text
}

// Package tilde reads the ~ that stands for the home folder at the start of a path.
package tilde

import "os"

// Leads reports whether path is ~ or starts in it. Another user's, as in ~ann, does not count.
func Leads(path string) bool {
	return path == "~" || len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1])
}

// Expand puts home in the place of a leading ~, and leaves the rest as it is written.
func Expand(path, home string) string {
	if Leads(path) {
		return home + path[1:]
	}
	return path
}

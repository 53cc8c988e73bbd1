package folderwatch

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// scratchEndings are those of any program's unfinished files.
var scratchEndings = []string{".tmp", ".temp", ".crswap", ".swp", "~"}

func endsIn(name string, endings []string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// isPassing reports whether a file or folder is a program's own for the moment, or the system's.
func isPassing(name string) bool {
	return snapshot.IsDownload(name) || endsIn(name, scratchEndings) || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".osagent-") ||
		slices.Contains([]string{"thumbs.db", "desktop.ini", "icon\r"}, strings.ToLower(name))
}

// stem is a file's name up to its first dot, which a download keeps under all its names.
func stem(name string) string {
	start, _, _ := strings.Cut(strings.TrimPrefix(path.Base(name), "."), ".")
	return start
}

// fold makes names equal that differ in case, or in how their accents are stored.
func fold(text string) string { return strings.ToLower(norm.NFC.String(text)) }

// matches tries a pattern that has a slash on the whole path in the folder, and any other on its last name.
func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		subject := name
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			subject = path.Base(name)
		}
		return doublestar.MatchUnvalidated(fold(strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")), fold(subject))
	})
}

// enters reports whether a watch looks into a subfolder. Names here are paths in the watched folder, with slashes.
func enters(watch protocol.FolderWatch, name string) bool {
	last := path.Base(name)
	return watch.Subfolders && !strings.HasPrefix(last, ".") && last != "node_modules" && last != "__pycache__" && !isPassing(last) && !matches(watch.Ignore, name)
}

// wants reports whether a file can set a watch off. One whose name starts with a dot needs a pattern that does too.
func wants(watch protocol.FolderWatch, name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if !enters(watch, folder) {
			return false
		}
	}
	last := path.Base(name)
	if isPassing(last) || matches(watch.Ignore, name) {
		return false
	} else if strings.HasPrefix(last, ".") {
		return matches(slices.DeleteFunc(slices.Clone(watch.Patterns), func(pattern string) bool { return !strings.HasPrefix(path.Base(pattern), ".") }), name)
	}
	return len(watch.Patterns) == 0 || matches(watch.Patterns, name)
}

package walk

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

const maxGlobBytes = 1000

// IsGlob reports whether name holds a wildcard, and is not simply some file's name.
func IsGlob(files FS, name string) bool {
	if !strings.ContainsAny(name, "*?[{") {
		return false
	}
	_, err := files.Lstat(name)
	return err != nil
}

// Split cuts a glob into the folder that it starts in, which is empty for the
// current one, and the pattern below that.
func Split(files FS, glob string) (folder, pattern string) {
	glob = strings.TrimRight(filepath.ToSlash(glob), "/")
	for end := len(glob); ; {
		if end = strings.LastIndexByte(glob[:end], '/'); end < 0 {
			return "", glob
		}
		if !IsGlob(files, glob[:end]) {
			return glob[:end+1], glob[end+1:]
		}
	}
}

// Glob matches paths whatever their case, and however their accents are composed.
type Glob struct {
	pattern string
	// suffix is set if the pattern is only a star and then this.
	suffix string
	// anywhere means that the pattern is for the last name alone, at any depth.
	anywhere bool
	depth    int
}

// NewGlob checks a pattern. Without a slash, and with anywhere set, it matches a name at any depth.
func NewGlob(pattern string, anywhere bool) (Glob, error) {
	if len(pattern) > maxGlobBytes || strings.Count(pattern, "{") > 8 || !doublestar.ValidatePattern(pattern) {
		return Glob{}, fmt.Errorf("%.100q is not a valid glob; write one like *.md, src/**/*.ts or *.{jpg,png}", pattern)
	}
	glob := Glob{pattern: Fold(pattern), depth: strings.Count(pattern, "/")}
	glob.anywhere = anywhere && glob.depth == 0
	if rest, found := strings.CutPrefix(glob.pattern, "**/"); found && glob.depth == 1 {
		glob.pattern, glob.anywhere = rest, true
	}
	if rest, found := strings.CutPrefix(glob.pattern, "*"); found && glob.anywhere && !strings.ContainsAny(rest, `*?[{\`) {
		glob.suffix = rest
	}
	return glob, nil
}

// Fold returns the form in which names are compared.
func Fold(name string) string { return norm.NFC.String(strings.ToLower(name)) }

// Deep reports whether the pattern has no fixed depth.
func (g Glob) Deep() bool { return g.anywhere || strings.Contains(g.pattern, "**") }

// Enters reports whether anything in a folder could match.
func (g Glob) Enters(folder Entry) bool { return g.Deep() || strings.Count(folder.Path, "/") < g.depth }

// Matches reports whether the entry matches.
func (g Glob) Matches(entry Entry) bool {
	switch {
	case g.suffix != "":
		return strings.HasSuffix(Fold(entry.Name()), g.suffix)
	case g.anywhere:
		return doublestar.MatchUnvalidated(g.pattern, Fold(entry.Name()))
	}
	return doublestar.MatchUnvalidated(g.pattern, Fold(entry.Path))
}

// Scope opens the place that a search names: a file, a folder, or a glob for some
// of a folder's files. The walk obeys ignore files.
func Scope(files FS, name string) (Root, Glob, error) {
	pattern, anywhere := "*", true
	if IsGlob(files, name) {
		name, pattern = Split(files, name)
		anywhere = name == ""
	}
	glob, err := NewGlob(pattern, anywhere)
	if err != nil {
		return Root{}, glob, err
	}
	root, err := Open(files, name)
	if err != nil {
		return root, glob, err
	}
	return root.Ignoring(files), glob, nil
}

// Reads returns the full path under which all that these names or globs reach lies.
func Reads(files FS, names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		if IsGlob(files, name) {
			name, _ = Split(files, name)
		}
		if name == "" {
			name = "."
		}
		if path, _ := files.Resolve(name); path != "" {
			name = path
		}
		paths[i] = name
	}
	return paths
}

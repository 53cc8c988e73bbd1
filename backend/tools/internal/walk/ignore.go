package walk

import (
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"osagent/backend/internal/cloud"
	"osagent/backend/internal/textfile"
)

const maxIgnoreBytes = 1 << 20

// ignoreRules are one folder's patterns, in front of those of the folders above. Nil has none.
type ignoreRules struct {
	parent *ignoreRules
	// prefix is the folder's own path, which its patterns do not see.
	prefix   string
	patterns []ignorePattern
}

type ignorePattern struct {
	glob string
	// start and end are the plain text at the glob's two ends, which rules out most names quickly.
	start, end                     string
	negated, foldersOnly, anchored bool
}

// enter returns the rules inside a folder, which files knows as local and the rules as prefix.
func (r *ignoreRules) enter(files fs.FS, local, prefix string, entries []fs.DirEntry) *ignoreRules {
	var patterns []ignorePattern
	for _, entry := range entries { // sorted, which is also from the weakest to the strongest
		switch name := entry.Name(); name {
		case ".git":
			r, patterns = nil, readIgnore(files, local+".git/info/exclude")
		case ".gitignore", ".ignore":
			if !cloud.HoldsEntry(entry) {
				patterns = append(patterns, readIgnore(files, local+name)...)
			}
		}
	}
	if len(patterns) == 0 {
		return r
	}
	return &ignoreRules{parent: r, prefix: prefix, patterns: patterns}
}

func readIgnore(files fs.FS, name string) []ignorePattern {
	file, err := files.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.LimitReader(file, maxIgnoreBytes))
	text, format, _ := textfile.Decode(data)
	return parseIgnore(format.Unix(text))
}

func parseIgnore(text string) []ignorePattern {
	var patterns []ignorePattern
	for line := range strings.SplitSeq(text, "\n") {
		glob := strings.TrimRight(line, " ")
		if strings.HasSuffix(glob, `\`) && glob != line {
			glob += " "
		}
		var pattern ignorePattern
		glob, pattern.negated = strings.CutPrefix(glob, "!")
		glob, pattern.foldersOnly = strings.CutSuffix(glob, "/")
		pattern.anchored = strings.Contains(glob, "/")
		glob = escapeBraces(strings.TrimPrefix(glob, "/"))
		if strings.HasSuffix(glob, "/**") { // all inside, but not the folder itself
			glob += "/*"
		}
		if glob == "" || line[0] == '#' || len(glob) > maxGlobBytes || !doublestar.ValidatePattern(glob) {
			continue
		}
		pattern.glob, pattern.start = glob, glob
		if first := strings.IndexAny(glob, `*?[\`); first >= 0 {
			pattern.start, pattern.end = glob[:first], glob[strings.LastIndexAny(glob, `*?]\/`)+1:]
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// escapeBraces makes them the plain characters that they are to git.
func escapeBraces(glob string) string {
	var escaped []byte
	quoted := false
	for _, b := range []byte(glob) {
		if !quoted && (b == '{' || b == '}') {
			escaped = append(escaped, '\\')
		}
		escaped, quoted = append(escaped, b), b == '\\' && !quoted
	}
	return string(escaped)
}

func (r *ignoreRules) ignores(path, name string, folder bool) bool {
	for ; r != nil; r = r.parent {
		for i := range slices.Backward(r.patterns) {
			pattern, subject := &r.patterns[i], name
			if pattern.anchored {
				subject = path[len(r.prefix):]
			}
			if (folder || !pattern.foldersOnly) && strings.HasSuffix(subject, pattern.end) && strings.HasPrefix(subject, pattern.start) &&
				doublestar.MatchUnvalidated(pattern.glob, subject) {
				return !pattern.negated
			}
		}
	}
	return false
}

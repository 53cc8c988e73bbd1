package folderwatch

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// shown puts a name in quotes, with escapes, if it could not otherwise be read back from a line.
func shown(name string) string {
	if !utf8.ValidString(name) || name != strings.TrimSpace(name) || strings.HasPrefix(name, `"`) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(name)
	}
	return name
}

func count(names []string) string {
	return humanize.Comma(int64(len(names))) + " " + english.PluralWord(len(names), "file", "")
}

func listed(heading string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	var list strings.Builder
	fmt.Fprintf(&list, "%s (%s):\n", heading, count(names))
	for _, name := range names {
		list.WriteString("- " + shown(name) + "\n")
	}
	return list.String()
}

// describe words a run for the history and for the model.
func describe(folder string, added, changed, doubtful []string) (cause, event string) {
	all := slices.Concat(added, changed)
	if cause = count(all); len(all) == 1 {
		cause = fmt.Sprintf("%.80s", shown(path.Base(all[0])))
	}
	verb := " landed"
	if len(added) == 0 {
		verb = " changed"
	}
	return cause + verb, listed("New in "+folder, added) + listed("Changed in "+folder, changed) +
		listed("Appeared during an earlier run, and may be its own work", doubtful)
}

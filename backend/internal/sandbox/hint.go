package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Hint is View.Hint for a command that ran in the workspace.
func (p Policy) Hint(output string) string {
	view, err := p.View()
	if err != nil {
		return ""
	}
	return view.Hint(output)
}

// Hint tells the model when a failed command's output looks like the sandbox's
// doing, and what to ask for, so that it stops trying other spellings.
func (v View) Hint(output string) string {
	if v.Kind == None {
		return ""
	}
	for line := range strings.Lines(output) {
		if hint := v.pathHint(line); hint != "" {
			return hint
		}
	}
	switch {
	case mentions(output, "read-only file system"):
		return "[Sandbox: that place is read-only. Run it again with its folder's full path in needs.]"
	case !v.policy.Network && v.BlocksNetwork() && mentions(output, "could not resolve", "name resolution", "network is unreachable",
		"enetunreach", "eai_again", "enotfound", "no such host", "nodename nor servname"):
		return askFor("no network", "network")
	case mentions(output, "operation not permitted", "eperm") && mentions(output, "socket", "listen", "connect", ".sock", " bus"),
		mentions(output, "open display", "$display", "no display", "connect to display", "docker daemon", "authentication agent"):
		return askFor("no Unix sockets or desktop programs", "host")
	}
	return ""
}

func askFor(problem, need string) string {
	return fmt.Sprintf("[Sandbox: %s. Run it again with needs: [%q].]", problem, need)
}

func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// pathHint explains a line that complains of a path which the rules refuse.
func (v View) pathHint(line string) string {
	denied := mentions(line, "read-only file system", "resource busy", "could not write config", "could not set '") ||
		v.Kind != Bubblewrap && mentions(line, "operation not permitted", "is denied") ||
		(v.Kind != Bubblewrap || len(v.grants) > 1) && mentions(line, "permission denied") // Landlock's word
	if !denied && (!v.policy.ConfineReads || !mentions(line, "no such file")) {
		return ""
	}
	for _, name := range namedPaths(line) {
		path, err := v.CheckWrite(name)
		_, readErr := v.Resolve(name)
		_, missing := os.Lstat(path)
		switch {
		case errors.Is(readErr, ErrUnreadable) && missing == nil:
			return v.askForPlace("this chat cannot read "+path, path)
		case !denied || err == nil:
		case Within(name, "/dev") || Within(name, "/proc"):
			return askFor("no devices or other processes", "host")
		case v.Kind != Bubblewrap && missing != nil && slices.Contains([]string{"/tmp", "/private/tmp"}, filepath.Dir(path)):
			return "[Sandbox: /tmp is read-only. Use $TMPDIR.]"
		case errors.Is(err, ErrHidden):
			return "[Sandbox: " + err.Error() + ".]"
		case errors.Is(err, ErrProtected) && withinAny(path, v.grants):
			return askFor(path+" is protected", path)
		case errors.Is(err, ErrProtected): // programs replace a file through its folder, which stays closed
			return "[Sandbox: " + path + ` is protected. Change it with write_file or edit_file, or run it again with needs: ["host"].]`
		case errors.Is(err, ErrOutside) && !mentions(line, "socket", ".sock"):
			hint := v.askForPlace(path+" is outside the writable folders", path)
			if v.Kind == Landlock && missing == nil && filepath.Dir(path) == v.policy.Home { // see cover
				hint = strings.TrimSuffix(hint, "]") + " If you were only reading it, use read_file.]"
			}
			return hint
		}
	}
	return ""
}

// askForPlace names the nearest folder that exists, or the file if that would be too broad.
func (v View) askForPlace(problem, path string) string {
	for folder := path; !TooBroad(folder, v.policy.Home); folder = filepath.Dir(folder) {
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			return askFor(problem, folder)
		}
	}
	if _, err := os.Stat(path); err == nil && !TooBroad(path, v.policy.Home) {
		return askFor(problem, path)
	}
	return askFor(problem, "host")
}

// pathPattern finds a quoted name, a path between colons, or a word with a slash in it.
var pathPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|\s)['"‘]([^'"’\n]+)['"’]|: (/[^:\n]+): |([^\s'":]*/[^\s'":]+)`)
})

// namedPaths returns what may be paths in an error message, the last first, since
// a message starts with the program's own.
func namedPaths(line string) []string {
	var names []string
	for _, match := range slices.Backward(pathPattern().FindAllStringSubmatchIndex(line, 8)) {
		for group := 2; group < len(match); group += 2 {
			if match[group] > 0 {
				names = append(names, line[match[group]:match[group+1]])
			}
		}
	}
	return names
}

package sandbox

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

type access int

const (
	readOnly access = iota
	writable
	hidden
)

// rule gives one access to a path and all below it.
type rule struct {
	// path is as the model sees it.
	path string
	// source is where it really is. The two differ only for the private /tmp.
	source string
	access access
	// info is nil if nothing is there now.
	info fs.FileInfo
}

// rules run from the broadest path to the narrowest, and the last match wins.
type rules []rule

func newRule(path string, access access) rule {
	info, _ := os.Stat(path)
	return rule{path: path, source: path, access: access, info: info}
}

func (p Policy) rules(privateTmp bool) rules {
	masks := p.hiddenRules()
	var list rules
	if privateTmp {
		tmp := newRule(p.tmp(), writable)
		tmp.path = "/tmp"
		list = append(list, tmp)
	}
	grants := p.grants()
	for _, path := range append([]string{p.Home}, p.Readable...) {
		granted := slices.ContainsFunc(grants, func(grant string) bool { return within(path, grant) })
		if privateTmp && path != "/tmp" && within(path, "/tmp") && !granted && !masks.hides(path) && resolveExisting(path) == path {
			list = append(list, newRule(path, readOnly))
		}
	}
	for _, grant := range grants {
		if !masks.hides(grant) {
			list = append(append(list, newRule(grant, writable)), pinsFor(grant, masks)...)
		}
	}
	list = append(list, masks...)
	for _, path := range append(p.Data.Shared(), p.Session) {
		if resolveExisting(path) == path {
			list = append(list, newRule(path, readOnly))
		}
	}
	list = append(list, newRule(p.tmp(), writable))
	if within(p.Workspace, p.Session) {
		list = append(list, newRule(p.Workspace, writable))
	}
	slices.SortStableFunc(list, func(a, b rule) int { return cmp.Compare(len(a.path), len(b.path)) })
	return list
}

// grants returns the real paths that exist and may be written. One named inside
// another adds nothing, and is dropped because a command could turn it into a link.
func (p Policy) grants() []string {
	named := []string{p.Workspace}
	for _, path := range p.Writable {
		named = append(named, expandHome(path, p.Home))
	}
	var grants []string
	for _, path := range named {
		path = filepath.Clean(path)
		nested := slices.ContainsFunc(named, func(other string) bool { return leadsThrough(path, resolveExisting(other)) })
		if _, err := os.Stat(path); err == nil && !nested {
			grants = append(grants, RealPath(path))
		}
	}
	return grants
}

// leadsThrough reports whether some folder above path is really inside folder.
func leadsThrough(path, folder string) bool {
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if within(resolveExisting(parent), folder) {
			return true
		}
	}
	return false
}

// pinsFor returns a rule for each folder between a grant and a mask inside it. As
// mount points they cannot be renamed, which would carry a secret out from under
// the next sandbox's mask.
func pinsFor(grant string, masks rules) rules {
	var pins rules
	for _, mask := range masks {
		for folder := filepath.Dir(mask.path); mask.info != nil && folder != grant && within(folder, grant); folder = filepath.Dir(folder) {
			if !masks.hides(folder) && !slices.ContainsFunc(pins, func(pin rule) bool { return pin.path == folder }) {
				pins = append(pins, newRule(folder, writable))
			}
		}
	}
	return pins
}

// match returns the rule for a clean, absolute path. The default is to read.
func (list rules) match(path string) rule {
	for _, candidate := range slices.Backward(list) {
		if within(path, candidate.path) || candidate.access == hidden && foldsCase && within(strings.ToLower(path), strings.ToLower(candidate.path)) {
			return candidate
		}
	}
	return rule{}
}

func (list rules) hides(path string) bool { return list.match(path).access == hidden }

// realPath returns where a path that the model sees really is.
func (list rules) realPath(path string) string {
	if match := list.match(path); match.source != match.path {
		return match.source + path[len(match.path):]
	}
	return path
}

const foldsCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// within reports whether path is folder or below it. Both must be clean.
func within(path, folder string) bool {
	if runtime.GOOS == "windows" {
		path, folder = strings.ToLower(path), strings.ToLower(folder)
	}
	rest, found := strings.CutPrefix(path, folder)
	return found && folder != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// resolveExisting follows the links in as much of path as exists.
func resolveExisting(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolveExisting(parent), filepath.Base(path))
	}
	return path
}

// RealPath returns a path as the system itself would name it: without links and,
// on macOS and Windows, in its true case and on its true drive or share.
func RealPath(path string) string {
	path = resolveExisting(path)
	if !foldsCase {
		return path
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return path
	}
	defer file.Close()
	if named, err := pathOf(file); err == nil {
		return named
	}
	return path
}

func expandHome(path, home string) string {
	if rest, found := strings.CutPrefix(path, "~"); found && (rest == "" || os.IsPathSeparator(rest[0])) {
		return home + rest
	}
	return path
}

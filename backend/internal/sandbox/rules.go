package sandbox

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/internal/tilde"
)

type access int

const (
	readOnly access = iota
	writable
	hidden
	// unreadable is outside what ConfineReads allows. Unlike hidden, it can be asked for.
	unreadable
)

func (a access) canRead() bool { return a == readOnly || a == writable }

// rule gives one access to a path and all below it.
type rule struct {
	// path is as the model sees it.
	path string
	// source is where it really is. The two differ only for the private /tmp.
	source string
	access access
	// guard marks a protected place that would otherwise be writable.
	guard bool
	// info is nil if nothing is there now.
	info fs.FileInfo
	// born tells a new file from the one whose inode number it was given.
	born int64
}

// rules run from the broadest path to the narrowest, and the last match wins.
type rules []rule

func newRule(path string, access access) rule {
	made := rule{path: path, source: path, access: access}
	if info, err := os.Stat(path); err == nil {
		made.info, made.born = info, birthTime(path)
	}
	return made
}

func (r rule) same(other rule) bool {
	return r.path == other.path && r.access == other.access && r.born == other.born &&
		(r.info == nil && other.info == nil || os.SameFile(r.info, other.info))
}

// apply works out the rules for one kind of sandbox.
func (p Policy) apply(support Support) View {
	v := View{Support: support, policy: p, folder: p.Workspace}
	masks := p.hiddenRules()
	folders := v.findGrants(masks)
	if v.Kind == Bubblewrap {
		tmp := newRule(p.tmp(), writable)
		tmp.path = "/tmp"
		v.rules = append(v.rules, tmp)
	}
	v.addReadable(masks)
	for _, grant := range v.grants {
		v.rules = append(v.rules, newRule(grant, writable))
	}
	for _, path := range v.approved {
		if source := v.rules.realPath(path); source != path { // it is in the private /tmp, and stays there
			v.approved = append(v.approved, source)
		} else if !withinAny(path, v.grants) { // it does not exist yet, so only the file tools can write it
			v.rules = append(v.rules, rule{path: path, source: path, access: writable})
		}
	}
	v.rules = append(v.rules, masks...)
	shared := p.Data.Shared()
	if p.NoMemory {
		shared = []string{p.Data.Skills()}
	}
	for _, path := range append(shared, p.Session) {
		if resolveExisting(path) == path {
			v.rules = append(v.rules, newRule(path, readOnly))
		}
	}
	v.rules = append(v.rules, newRule(p.tmp(), writable))
	if Within(p.Workspace, p.Session) && !slices.Contains(v.grants, p.Workspace) {
		v.rules = append(v.rules, newRule(p.Workspace, writable))
	}
	v.rules.sort()
	v.addGuards(folders)
	v.rules.sort()
	return v
}

func (list rules) sort() {
	slices.SortStableFunc(list, func(a, b rule) int { return cmp.Compare(len(a.path), len(b.path)) })
}

// findGrants sets grants and approved, and returns every writable place that was
// named, nested or not. A link that a command could have made is never followed.
func (v *View) findGrants(masks rules) []string {
	p := v.policy
	var named, resolved, places []string
	for _, path := range slices.Concat([]string{p.Workspace}, p.Writable, p.Approved) {
		path = filepath.Clean(tilde.Expand(path, p.Home))
		named, resolved = append(named, path), append(resolved, resolveExisting(path))
	}
	for i, path := range named {
		if !filepath.IsAbs(path) || resolved[i] != path && leadsThrough(path, resolved) {
			continue
		}
		path = RealPath(path)
		if scratch := i == 0 && Within(path, p.Session); !scratch && masks.hides(path) {
			continue
		}
		if i > len(p.Writable) {
			v.approved = append(v.approved, path)
		}
		if _, err := os.Stat(path); err == nil {
			places = append(places, path)
		}
	}
	v.grants = outermost(places)
	return places
}

// match returns the rule for a clean, absolute path. The default is to read.
func (list rules) match(path string) rule {
	for _, candidate := range slices.Backward(list) {
		if Within(path, candidate.path) || candidate.access == hidden && foldsCase && Within(strings.ToLower(path), strings.ToLower(candidate.path)) {
			return candidate
		}
	}
	return rule{}
}

func (list rules) hides(path string) bool { return list.match(path).access == hidden }

// existing returns the rules that a sandbox can be given.
func (list rules) existing() rules {
	return slices.DeleteFunc(slices.Clone(list), func(r rule) bool { return r.info == nil })
}

// realPath returns where a path that the model sees really is.
func (list rules) realPath(path string) string {
	if match := list.match(path); match.source != match.path {
		return match.source + path[len(match.path):]
	}
	return path
}

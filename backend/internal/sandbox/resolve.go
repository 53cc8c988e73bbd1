package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/internal/tilde"
)

const maxLinks = 40

// Resolve returns the path that the model's name leads to, following links as a
// sandboxed command would. The path need not exist.
func (v View) Resolve(name string) (string, error) {
	if name == "" || strings.ContainsRune(name, 0) {
		return "", errors.New("the path is empty or not valid")
	}
	current, pending := v.start(tilde.Expand(name, v.policy.Home), v.folder)
	if current == v.folder { // the shell's folder may itself lead through links
		var above []string
		current, above = v.start(v.folder, v.policy.Workspace)
		pending = append(above, pending...)
	}
	for links := 0; len(pending) > 0; {
		next := filepath.Join(current, pending[0])
		pending = pending[1:]
		if v.access(next) == hidden && !v.leadsToGrant(next) {
			return "", hiddenError(name)
		}
		// Readlink also sees through a Windows junction, which is not marked as a link.
		target, err := os.Readlink(v.rules.realPath(next))
		if err != nil {
			current = next
			continue
		}
		if links++; links > maxLinks {
			return "", fmt.Errorf("%s: too many links in a row", name)
		}
		var rest []string
		current, rest = v.start(target, current)
		pending = append(rest, pending...)
	}
	switch v.access(current) {
	case hidden:
		return "", hiddenError(name)
	case unreadable:
		return current, unreadableError(name)
	}
	return current, nil
}

// start splits a path into where its walk begins and the names that follow. It
// does not clean the path, since ".." after a link leaves the link's target.
func (View) start(path, base string) (string, []string) {
	volume := filepath.VolumeName(path)
	if path = path[len(volume):]; volume != "" {
		base = volume + string(filepath.Separator)
	} else if path != "" && os.IsPathSeparator(path[0]) {
		base = filepath.VolumeName(base) + string(filepath.Separator)
	}
	return base, strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator })
}

// access adds to the rules what a sandbox gets from its own /proc, /dev and
// network: no other process, no device, no share that was not granted.
// Every protected path is read-only here, whether or not a sandbox enforces that.
func (v View) access(path string) access {
	match := v.rules.match(path)
	process, inProc := strings.CutPrefix(path, "/proc/")
	switch {
	case inProc && process[0] >= '0' && process[0] <= '9', path == "/proc/kcore", path == "/proc/keys", Within(path, "/dev"):
		return hidden
	case inProc:
		return readOnly
	case strings.HasPrefix(path, `\\`) && match.path == "" && !slices.Contains(v.policy.Readable, path):
		return hidden
	case match.path == "" && v.policy.ConfineReads:
		return unreadable
	case match.access == writable && v.guarded(path):
		return readOnly
	}
	return match.access
}

func (v View) leadsToGrant(folder string) bool {
	return slices.ContainsFunc(v.rules, func(r rule) bool { return r.access.canRead() && Within(r.path, folder) }) ||
		slices.ContainsFunc(v.policy.Readable, func(path string) bool { return Within(path, folder) })
}

// accessOfOpen judges an open file by where the system says it is. That catches
// a link swapped in after Resolve, and other spellings of a hidden name.
func (v View) accessOfOpen(file *os.File, below string) access {
	path, err := pathOf(file)
	if err != nil {
		return hidden
	}
	path = filepath.Join(path, below)
	if v.rules.realPath(path) != path { // the real /tmp, which the private one covers
		return hidden
	}
	return v.access(path)
}

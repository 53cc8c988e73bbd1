package sandbox

import (
	"os"
	"path/filepath"
	"slices"
)

// maxBystanders bounds the mounts that one junction adds to a sandbox's start.
const maxBystanders = 250

// junction is one writable mount that holds several grants, since a file cannot be
// renamed from one mount to another and would be copied. Landlock keeps writes to
// the grants. It does not cover modes and times, so all else there is mounted read-only.
type junction struct {
	grants []string
	// way is the grants' common ancestor, then the folders between it and them.
	way []string
	// bystanders are the other entries of those folders.
	bystanders []string
}

// junctions joins what grants it can. It reads folders, so it is for starting a
// sandbox and is no part of the View.
func (v View) junctions() []junction {
	var groups [][]string
	for _, grant := range v.grants {
		// A scratch workspace is behind the data folder's mask, and /tmp is writable as a whole.
		if own := v.rules.match(grant); own.access != writable || own.info == nil || !own.info.IsDir() ||
			grant == "/" || v.rules.hides(filepath.Dir(grant)) || Within(grant, "/tmp") {
			continue
		}
		at := slices.IndexFunc(groups, func(group []string) bool {
			return childToward("/", group[0]) == childToward("/", grant) && sameDevice(group[0], grant)
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], grant)
	}
	var joined []junction
	for _, group := range groups {
		if len(group) < 2 {
			continue
		}
		if made, ok := v.join(group); ok {
			joined = append(joined, made)
		}
	}
	return joined
}

func (v View) join(grants []string) (junction, bool) {
	ancestor := grants[0]
	for slices.ContainsFunc(grants, func(grant string) bool { return !Within(grant, ancestor) }) {
		ancestor = filepath.Dir(ancestor)
	}
	j := junction{grants: grants, way: []string{ancestor}}
	for _, grant := range grants {
		for folder := filepath.Dir(grant); !slices.Contains(j.way, folder); folder = filepath.Dir(folder) {
			j.way = append(j.way, folder)
		}
	}
	for _, folder := range j.way {
		entries, err := os.ReadDir(folder)
		if err != nil || !sameDevice(folder, grants[0]) || !v.rules.match(folder).access.canRead() {
			return j, false
		}
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			own := v.rules.match(path)
			if slices.Contains(j.way, path) || own.path == path && own.info != nil || !entry.IsDir() && !entry.Type().IsRegular() {
				continue
			}
			if _, err := entry.Info(); err != nil && !os.IsNotExist(err) || len(j.bystanders) == maxBystanders {
				return j, false // bubblewrap would fail on a broken mount
			}
			j.bystanders = append(j.bystanders, path)
		}
	}
	return j, true
}

// mounts returns the rules to mount, with each junction in place of its grants.
func (v View) mounts(junctions []junction) rules {
	list := v.rules.existing()
	for _, j := range junctions {
		list = slices.DeleteFunc(list, func(r rule) bool { return slices.Contains(j.grants, r.path) || slices.Contains(j.way, r.path) })
		list = append(list, newRule(j.way[0], writable))
		for _, path := range j.bystanders {
			list = append(list, rule{path: path, source: path, access: readOnly})
		}
	}
	list.sort()
	return list
}

// insideBubblewrap is the restriction that keeps junctions to the rules.
func (v View) insideBubblewrap() restriction {
	r := restriction{write: []string{"/dev", "/proc"}}
	if !v.policy.ConfineReads {
		r.read = []string{"/"}
	}
	for _, rule := range v.rules.existing() {
		if rule.access == writable {
			r.write = append(r.write, rule.path)
		} else if rule.access == readOnly && v.policy.ConfineReads {
			r.read = append(r.read, rule.path)
		}
	}
	r.list = r.read
	return r
}

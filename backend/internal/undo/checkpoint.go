package undo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/snapshot"
)

// Area is where a step can write.
type Area struct {
	// Folders are looked at whole, for a command. Their checkpoints are kept for the next one.
	Folders []string
	// Paths are for a tool that says what it writes.
	Paths []string
	// Hidden paths are never looked at.
	Hidden []string

	// leased folders are looked at only if a background job works in them.
	leased []string
}

// place is one scope of a checkpoint. A Chosen one has an index, and any other its tree in Saved.
type place struct {
	snapshot.Scope
	Saved []byte

	root *snapshot.Node
	// known is false for a folder that has no checkpoint yet.
	known bool
	// stale means that the index has yet to be saved.
	stale bool
}

func (a Area) places() []place {
	var places []place
	add := func(scope snapshot.Scope) {
		scope.Skip = slices.DeleteFunc(slices.Clone(a.Hidden), func(hidden string) bool { return !sandbox.Within(hidden, scope.Path) })
		places = append(places, place{Scope: scope})
	}
	for _, folder := range a.Folders {
		add(snapshot.Scope{Path: folder, Chosen: true})
	}
	tops, parents := map[string]bool{}, map[string]bool{}
	for _, path := range a.Paths {
		for _, err := os.Lstat(filepath.Dir(path)); errors.Is(err, os.ErrNotExist) && filepath.Dir(path) != path; _, err = os.Lstat(filepath.Dir(path)) {
			path = filepath.Dir(path) // the tool will make this folder
		}
		tops[path] = true
	}
	for path := range tops {
		if covered(filepath.Dir(path), tops) {
			continue
		}
		add(snapshot.Scope{Path: path})
		if parent := filepath.Dir(path); !parents[parent] {
			parents[parent] = true
			add(snapshot.Scope{Path: parent, Shallow: true})
		}
	}
	return places
}

// covered reports whether path, or a folder above it, is in the set.
func covered(path string, set map[string]bool) bool {
	for ; !set[path]; path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// leased returns what a lease must cover. Many paths in one folder count as that folder.
func leased(paths []string) []string {
	const most = 16
	set := map[string]bool{}
	for _, path := range paths {
		set[path] = true
	}
	for climb := true; ; {
		var tops []string
		for path := range set {
			if path == filepath.Dir(path) || !covered(filepath.Dir(path), set) {
				tops = append(tops, path)
			}
		}
		if slices.Sort(tops); len(tops) <= most || !climb {
			return tops
		}
		deepest := slices.MaxFunc(tops, func(a, b string) int { return depth(a) - depth(b) })
		clear(set)
		for _, path := range tops {
			if depth(path) == depth(deepest) {
				path = filepath.Dir(path)
			}
			set[path] = true
		}
		climb = depth(deepest) > 1
	}
}

func depth(path string) (levels int) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		levels++
	}
	return levels
}

// checkpoint is one look at some places.
type checkpoint struct {
	// since has what changed in each place, if it was known before.
	since []snapshot.Difference
	gaps  []snapshot.Entry
	// exposed is set by a look that pins.
	exposed []snapshot.Exposed
	// skipped lists the places that could not be looked at.
	skipped []snapshot.Entry
}

// look brings each place up to date, copies what the budget allows, and may pin the rest.
// If ctx ends while it copies, the places keep what was copied.
func (h *History) look(ctx context.Context, places []place, wholes []snapshot.Entry, pin bool) (checkpoint, error) {
	point := checkpoint{since: make([]snapshot.Difference, len(places))}
	var trees, named []*snapshot.Tree
	roots := make([]*snapshot.Node, len(places))
	for i := range places {
		p := &places[i]
		tree, err := snapshot.Scan(ctx, p.Scope, p.root, wholes)
		if err != nil && ctx.Err() != nil {
			return point, ctx.Err()
		} else if err != nil {
			point.skipped = append(point.skipped, snapshot.Entry{Path: p.Path, Node: &snapshot.Node{State: snapshot.State{Kind: snapshot.Folder, Gap: gapOf(err)}}})
			p.known, p.root = false, nil
			roots[i] = unscanned
			continue
		}
		defer tree.Close()
		if roots[i] = tree.Root; p.Chosen {
			p.stale = h.copy(ctx, tree, h.limits()) || p.stale
			trees = append(trees, tree)
		} else {
			named = append(named, tree)
		}
	}
	joined := snapshot.Join(named)
	h.copy(ctx, joined, h.limits())
	whole := snapshot.Join(append(trees, joined))
	if point.gaps = whole.Gaps; pin && ctx.Err() == nil {
		point.exposed = h.vault.Pin(whole)
	}
	for i := range places {
		if p := &places[i]; roots[i] != unscanned {
			if p.known {
				point.since[i].Compare(p.Path, p.root, roots[i])
			}
			p.root, p.known, p.stale = roots[i], true, p.stale || !p.known || p.root != roots[i]
		}
	}
	return point, nil
}

// unscanned stands for the tree of a place that could not be looked at.
var unscanned = &snapshot.Node{}

func gapOf(err error) snapshot.Gap {
	if errors.Is(err, snapshot.ErrTooMany) {
		return snapshot.Crowded
	}
	return snapshot.Unreadable
}

// copy reports whether it copied anything.
func (h *History) copy(ctx context.Context, tree *snapshot.Tree, limits Limits) bool {
	if len(tree.Loose) == 0 {
		return false
	}
	free, _ := snapshot.FreeBytes(h.dir)
	// Below the floor there is still a little for notes and code, so that work can go on.
	room := max(free-limits.Floor, min(free/4, 16<<20))
	files, grown := h.vault.Copy(ctx, tree, snapshot.Budget{File: limits.File, Tree: limits.Folder, Room: room})
	h.count(grown)
	return files > 0
}

// count may fail, since each sweep counts anew.
func (h *History) count(grown int64) {
	if grown == 0 {
		return
	}
	if db, err := h.database(); err == nil {
		db.Exec("UPDATE usage SET copied_bytes = copied_bytes + ?", grown)
	}
}

// load fills in the places' last trees.
func (h *History) load(places []place) {
	for i := range places {
		if p := &places[i]; p.Chosen {
			p.root, p.known = h.indexes.load(p.Path)
		} else if p.Saved != nil {
			root, err := snapshot.Decode(p.Saved)
			p.root, p.known = root, err == nil
		}
	}
}

func (h *History) saveIndexes(places []place) error {
	for i := range places {
		switch p := &places[i]; {
		case p.Chosen && !p.known: // an old one would pass for the state before this step
			_ = os.Remove(h.indexes.path(p.Path))
		case p.Chosen && p.stale:
			if err := h.indexes.save(p.Path, p.root); err != nil {
				return err
			}
			p.stale = false
		}
	}
	return nil
}

// merge returns the differences of several places, which may overlap, with each path once.
func merge(differences []snapshot.Difference) snapshot.Difference {
	var all snapshot.Difference
	seen := map[string]bool{}
	for _, difference := range differences {
		all.Unseen = append(all.Unseen, difference.Unseen...)
		for _, change := range difference.Changes {
			if !seen[change.Path] {
				seen[change.Path], all.Changes = true, append(all.Changes, change)
			}
		}
	}
	return all
}

package undo

import (
	"io"
	"slices"

	"osagent/backend/internal/snapshot"
)

// refuse puts back the changes of an operation that the guard does not allow. They
// stay on record, so that the user can redo one by its path.
func (h *History) refuse(operation int, changes []snapshot.Change, places []place, guard Guard) ([]string, error) {
	if guard == nil || operation == 0 {
		return nil, nil
	}
	var paths []string
	var known map[snapshot.Hash]bool
	for _, change := range changes {
		if change.After.Kind == snapshot.Absent || change.After.Kind == snapshot.Folder || change.Before.Matches(change.After) ||
			guard(change.Path, func() (before, after []byte) { return h.contents(change.Before), h.contents(change.After) }) {
			continue
		}
		if known == nil {
			known = inRepositories(changes, places)
		}
		// A repository that is moved or copied whole takes its hooks along, which is no new code.
		repository := snapshot.GitFolderOf(change.Path)
		isNew := func(c snapshot.Change) bool { return c.Path == repository && c.Before.Kind == snapshot.Absent }
		if !known[change.After.Hash] || !slices.ContainsFunc(changes, isNew) {
			paths = append(paths, change.Path)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	rows, err := h.rows("operation_id = ?", operation)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(r row) bool { return !slices.Contains(paths, r.Path) })
	_, err = h.carryOut(h.plan(rows, refused, false))
	return paths, err
}

// inRepositories returns the contents that were in some .git before the changes.
func inRepositories(changes []snapshot.Change, places []place) map[snapshot.Hash]bool {
	known, changed := map[snapshot.Hash]bool{}, map[string]bool{}
	add := func(path string, state snapshot.State) {
		if state.Copied() && snapshot.GitFolderOf(path) != "" {
			known[state.Hash] = true
		}
	}
	for _, change := range changes {
		add(change.Path, change.Before)
		changed[change.Path] = true
	}
	for _, p := range places {
		var all snapshot.Difference
		all.Compare(p.Path, nil, p.root)
		for _, file := range all.Changes {
			if !changed[file.Path] {
				add(file.Path, file.After)
			}
		}
	}
	return known
}

// unknownContent is never harmless to a guard.
var unknownContent = []byte("\x00")

// contents returns a small file as it was, or nil if there was none.
func (h *History) contents(state snapshot.State) []byte {
	if state.Kind == snapshot.Absent {
		return nil
	}
	file, err := h.vault.Open(state)
	if err != nil {
		return unknownContent
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxDiffedBytes+1))
	if err != nil || len(data) > maxDiffedBytes {
		return unknownContent
	}
	return data
}

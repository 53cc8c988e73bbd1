package undo

import (
	"io"
	"slices"

	"osagent/backend/internal/snapshot"
)

// refuse puts back the changes of an operation that the guard does not allow. They
// stay on record, so that the user can redo one by its path.
func (h *History) refuse(operation int, changes []snapshot.Change, guard Guard) ([]string, error) {
	if guard == nil || operation == 0 {
		return nil, nil
	}
	var paths []string
	var sources map[int]int
	for i, change := range changes {
		if change.After.Kind == snapshot.Absent || change.After.Kind == snapshot.Folder || change.Before.Matches(change.After) {
			continue
		}
		if guard(change.Path, func() (before, after []byte) { return h.contents(change.Before), h.contents(change.After) }) {
			continue
		}
		if sources == nil {
			sources = snapshot.Moves(changes)
		}
		// A repository that is moved takes its hooks along, which is no new code.
		if from, moved := sources[i]; !moved || change.After.Mode != changes[from].Before.Mode || guard(changes[from].Path, unreadable) {
			paths = append(paths, change.Path)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	rows, err := h.rows("operation = ?", operation)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(r row) bool { return !slices.Contains(paths, r.Path) })
	_, err = h.carryOut(h.plan(rows, refused, false))
	return paths, err
}

// unknownContent is never harmless to a guard.
var unknownContent = []byte("\x00")

func unreadable() (before, after []byte) { return nil, unknownContent }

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

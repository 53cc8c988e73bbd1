package walk

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Compare puts shallow paths first, since they are the ones to keep when a list is cut.
func Compare(a, b string) int {
	if order := cmp.Compare(depth(a), depth(b)); order != 0 {
		return order
	}
	return strings.Compare(a, b)
}

func depth(path string) int { return strings.Count(strings.TrimSuffix(path, "/"), "/") }

// First keeps the lines of the paths that come first, whatever order they arrive
// in, and counts the rest. It is safe for concurrent use.
type First struct {
	// Limit is how many lines to keep.
	Limit int
	mutex sync.Mutex
	kept  []pathLines
	held  int
	// last is the path after which nothing can be among the first.
	last string
	// Paths and Total count all that was added. Read them after the walk.
	Paths, Total int
}

type pathLines struct {
	path  string
	lines []string
}

// Add records a path that has total lines, of which these are the first.
func (f *First) Add(path string, total int, lines ...string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.Paths, f.Total = f.Paths+1, f.Total+total
	if f.last != "" && Compare(path, f.last) > 0 {
		return
	}
	f.kept, f.held = append(f.kept, pathLines{path, lines}), f.held+len(lines)
	if f.held > 4*f.Limit {
		f.trim()
	}
}

func (f *First) trim() {
	slices.SortFunc(f.kept, func(a, b pathLines) int { return Compare(a.path, b.path) })
	f.held = 0
	for i, item := range f.kept {
		if f.held += len(item.lines); f.held >= f.Limit {
			f.kept, f.last = f.kept[:i+1], item.path
			return
		}
	}
}

// Lines returns the kept lines in order. Call it after the walk.
func (f *First) Lines() []string {
	f.trim()
	var lines []string
	for _, item := range f.kept {
		lines = append(lines, item.lines...)
	}
	return lines[:min(len(lines), f.Limit)]
}

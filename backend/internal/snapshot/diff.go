package snapshot

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Node is a State with its name and, for a folder, its entries in order of name.
// A tree shares the nodes that have not changed with the one before it.
type Node struct {
	Name string
	State
	Children []*Node
}

func (n *Node) child(name string) *Node {
	if n != nil {
		if i, found := slices.BinarySearchFunc(n.Children, name, func(c *Node, name string) int { return strings.Compare(c.Name, name) }); found {
			return n.Children[i]
		}
	}
	return nil
}

// Difference is what happened between two trees.
type Difference struct {
	// Changes lists a folder before what is in it.
	Changes []Change
	// Unseen lists the folders that were written to but are not looked into.
	Unseen []Change
}

// Compare adds what happened at path. A nil tree is an absent one.
func (d *Difference) Compare(path string, before, after *Node) {
	if before == after {
		return
	}
	if before == nil {
		before = &Node{}
	} else if after == nil {
		after = &Node{}
	}
	change := Change{Path: path, Before: before.State, After: after.State}
	if (before.whole() || after.whole()) && before.untouched(after.State) {
		if before.Modified != after.Modified {
			d.Unseen = append(d.Unseen, change)
		}
		if before.Mode != after.Mode {
			d.Changes = append(d.Changes, change)
		}
		return
	}
	if change.differs() {
		d.Changes = append(d.Changes, change)
	}
	old, now := before.Children, after.Children
	for len(old) > 0 || len(now) > 0 {
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].Name < now[0].Name:
			d.Compare(filepath.Join(path, old[0].Name), old[0], nil)
			old = old[1:]
		case len(old) == 0 || now[0].Name < old[0].Name:
			d.Compare(filepath.Join(path, now[0].Name), nil, now[0])
			now = now[1:]
		default:
			if old[0] != now[0] {
				d.Compare(filepath.Join(path, old[0].Name), old[0], now[0])
			}
			old, now = old[1:], now[1:]
		}
	}
}

func (c Change) differs() bool {
	a, b := c.Before, c.After
	swapped := a.Kind == File && a.ID != b.ID && (!a.Copied() || !b.Copied())
	return swapped || !a.SameContent(b) || a.Mode != b.Mode || a.Modified != b.Modified || a.Owner != b.Owner || a.Group != b.Group
}

// Moves pairs the changes that are the two ends of a move. For each change whose
// After came from another's Before, it gives that other's index.
func Moves(changes []Change) map[int]int {
	sources, taken := map[int]int{}, map[int]bool{}
	pair := func(key func(path string, state State) string) {
		left := map[string][]int{}
		for i, change := range changes {
			if was := key(change.Path, change.Before); was != "" && was != key(change.Path, change.After) && !taken[i] {
				left[was] = append(left[was], i)
			}
		}
		for i, change := range changes {
			now := key(change.Path, change.After)
			if _, paired := sources[i]; paired || len(left[now]) == 0 || now == key(change.Path, change.Before) {
				continue
			}
			if from := left[now][0]; !change.After.Copied() || !changes[from].Before.Copied() || change.After.Hash == changes[from].Before.Hash {
				sources[i], taken[from], left[now] = from, true, left[now][1:]
			}
		}
	}
	pair(func(_ string, s State) string { return s.identity() })
	// A move to another disk is a copy with the same time, and a delete.
	pair(func(_ string, s State) string {
		if !s.Copied() || s.Size == 0 {
			return ""
		}
		return fmt.Sprint(s.Key(), s.Modified)
	})
	pair(func(path string, s State) string {
		if s.Kind != File || s.Size == 0 {
			return ""
		}
		return fmt.Sprint(filepath.Base(path), "/", s.Size, "/", s.Modified/int64(2*time.Second)) // FAT's times are this coarse
	})
	return sources
}

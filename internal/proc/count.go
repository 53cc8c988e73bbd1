package proc

// member is a live process, as far as counting needs.
type member struct {
	pid, parent int
	// inSession means that it is in the session which the tree's child leads.
	inSession bool
}

// Count returns how many of the tree's processes are alive: the child, its
// descendants and, on Unix, what else is in its session. A sandbox has processes
// of its own, so compare with the count while the child is idle.
func (t *Tree) Count() int {
	if t.Exited() {
		return 0
	}
	return t.tether.count()
}

// countFamily counts root, the members of its session, and all their descendants.
func countFamily(root int, all []member) int {
	children := map[int][]int{}
	var family []int
	for _, m := range all {
		if m.pid == root || m.inSession {
			family = append(family, m.pid)
		} else {
			children[m.parent] = append(children[m.parent], m.pid)
		}
	}
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i]]...)
	}
	return len(family)
}

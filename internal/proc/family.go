//go:build unix

package proc

// member is a live process, as far as counting needs.
type member struct {
	pid, parent int
	// inSession means that it is in the session which the tree's child leads.
	inSession bool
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

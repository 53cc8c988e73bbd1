package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Some paths only make sense together: what is in a folder that was moved, and what is in a .git.

// below returns the range of sorted goals that are inside a folder.
func below(goals []Goal, folder string) (start, end int) {
	at := func(path string) int {
		i, _ := slices.BinarySearchFunc(goals, path, func(goal Goal, path string) int { return strings.Compare(goal.Path, path) })
		return i
	}
	return at(folder + string(os.PathSeparator)), at(folder + string(os.PathSeparator+1))
}

// FolderMoves is Moves for the folders that are looked into.
func FolderMoves(changes []Change) map[int]int {
	sources, gone := map[int]int{}, map[ID]int{}
	for i, change := range changes {
		if change.Before.Kind == Folder && change.After.Kind == Absent {
			gone[change.Before.ID] = i
		}
	}
	for i, change := range changes {
		if from, found := gone[change.After.ID]; found && change.After.Kind == Folder && change.Before.Kind == Absent {
			sources[i] = from
		}
	}
	return sources
}

func changesOf(goals []Goal) []Change {
	changes := make([]Change, len(goals))
	for i, goal := range goals {
		changes[i] = goal.Change
	}
	return changes
}

// carry turns each folder that was only moved into one rename. That takes along what
// the user has done in it since, and keeps all that a new folder would lack.
func (p *planner) carry() {
	sources := FolderMoves(changesOf(p.goals))
	for to := range p.goals {
		from, moved := sources[to]
		source, target := &p.goals[from], &p.goals[to]
		if !moved || source.Before.whole() || p.plan.Follows[source.Path] != "" || p.plan.Follows[target.Path] != "" {
			continue
		}
		sourceStart, sourceEnd := below(p.goals, source.Path)
		targetStart, targetEnd := below(p.goals, target.Path)
		inSource, inTarget := p.goals[sourceStart:sourceEnd], p.goals[targetStart:targetEnd]
		onlyMoved := slices.EqualFunc(inSource, inTarget, func(a, b Goal) bool {
			return a.Path[len(source.Path):] == b.Path[len(target.Path):] && a.After.Kind == Absent && b.Before.Kind == Absent &&
				!(Change{Before: a.Before, After: b.After}).differs()
		})
		there, _ := p.parents.look(source.Path)
		if taken, err := p.parents.look(target.Path); !onlyMoved || err != nil || taken.Kind != Absent || !there.untouched(source.Before) {
			continue
		}
		source.Before.Gap, target.After.Gap = carried, carried
		for i := range inSource {
			p.plan.Follows[inSource[i].Path], p.plan.Follows[inTarget[i].Path] = source.Path, target.Path
		}
	}
	p.goals = slices.DeleteFunc(p.goals, func(goal Goal) bool { return p.plan.Follows[goal.Path] != "" })
}

// GitFolderOf returns the outermost .git that path is, or is in, or "".
func GitFolderOf(path string) string {
	const name = string(os.PathSeparator) + ".git"
	if at := strings.Index(path+string(os.PathSeparator), name+string(os.PathSeparator)); at >= 0 {
		return path[:at+len(name)]
	}
	return ""
}

// guardRepositories leaves all of a .git alone once git has been used there again, since
// its later commits rest on what a restore would take away. Force keeps its objects.
func (p *planner) guardRepositories() {
	used, index := map[string]bool{}, map[string]int{}
	for i, goal := range p.goals {
		index[goal.Path] = i
		if folder := GitFolderOf(goal.Path); folder != "" && !p.inPlace(i) || goal.Path == folder {
			// Git takes its locks in this folder, so each use changes the folder's time.
			locked := goal.Path == folder && goal.Before.Kind == Folder && p.found[i].Kind == Folder && p.found[i].Modified != goal.Before.Modified
			used[folder] = used[folder] || locked || goal.Path != folder && !p.found[i].Matches(goal.Before)
		}
	}
	moves := FolderMoves(changesOf(p.goals))
	for folder, wasUsed := range used {
		at, isGoal := index[folder]
		switch {
		case wasUsed && !p.force:
			p.leaveAll(folder, folder)
			p.plan.Left[folder] = Obstacle{Reason: "git has been used there since", Forcible: true}
			for to, from := range moves { // a project is not parted from its history
				if inside := p.goals[from].Path; strings.HasPrefix(folder, inside+string(os.PathSeparator)) {
					p.leaveAll(inside, folder)
					p.leaveAll(p.goals[to].Path, folder)
				}
			}
		case !isGoal || wasUsed && p.goals[at].After.Kind == Folder:
			start, end := below(p.goals, filepath.Join(folder, "objects"))
			for i := start; i < end; i++ {
				if p.goals[i].After.Kind == Absent {
					p.goals[i].Before, p.found[i] = State{}, State{}
					delete(p.plan.Left, p.goals[i].Path)
				}
			}
		}
	}
}

// leaveAll makes a folder, and all in it, share the fate of another path.
func (p *planner) leaveAll(folder, like string) {
	start, end := below(p.goals, folder)
	for _, goal := range append([]Goal{{Change: Change{Path: folder}}}, p.goals[start:end]...) {
		if goal.Path != like {
			p.plan.Follows[goal.Path] = like
			delete(p.plan.Left, goal.Path)
		}
	}
}

// Stays reports whether a path was not restored, given what Restore left.
func (p Plan) Stays(path string, left map[string]Obstacle) bool {
	for ; path != ""; path = p.Follows[path] {
		if _, stays := left[path]; stays {
			return true
		}
	}
	return false
}

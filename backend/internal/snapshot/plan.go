package snapshot

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Goal asks for a path to go from Before, which is what should be there now, to After.
type Goal struct {
	Change
	// Disputed means that someone else changed the path part of the way through.
	Disputed bool
}

// Plan is a restore that has been decided, with all that it replaces saved. It can
// be stored with encoding/gob, and carried out again after a crash.
type Plan struct {
	// Actions are in order of path, so a folder comes before what is in it.
	Actions []Action
	// Folders has the mode and time to leave each touched folder with. A zero time is not set.
	Folders map[string]State
	// Left has the paths that are not restored.
	Left map[string]Obstacle
	// Follows has the paths that are restored, or left, along with another.
	Follows map[string]string
	// Grown is by how many bytes saving made the vault grow.
	Grown int64
}

// Obstacle says why a path was left alone.
type Obstacle struct {
	Reason string
	// Forcible means that a forced restore would go ahead.
	Forcible bool
}

// Action changes one path from Before, which is what was found there, to After.
type Action struct {
	Change
	// Unexpected means that Before is not what the goal had, or is known by a copy that the goal did not have.
	Unexpected bool
	// InPlace means that only the mode, owner or time changes.
	InPlace bool
	// Parking is where Before waits, if it moves to another path.
	Parking string
	// Source is the index of the action whose Before moves here, or -1.
	Source int
	// Temporary is where After is made ready.
	Temporary string
}

var changedSince = Obstacle{Reason: "it has changed since", Forcible: true}

type planner struct {
	vault *Vault
	force bool
	// largest is the largest file to copy.
	largest int64
	plan    Plan
	goals   []Goal
	// found is what is at each goal's path now.
	found   []State
	parents parentCheck
	buffer  []byte
}

// Plan decides how to reach the goals. It changes none of their files.
func (v *Vault) Plan(goals []Goal, force bool, largestCopy int64) Plan {
	goals = slices.SortedFunc(slices.Values(goals), func(a, b Goal) int { return strings.Compare(a.Path, b.Path) })
	p := &planner{vault: v, force: force, largest: largestCopy, goals: goals, parents: parentCheck{}}
	p.plan = Plan{Folders: map[string]State{}, Left: map[string]Obstacle{}, Follows: map[string]string{}}
	p.carry()
	p.found, p.parents = make([]State, len(p.goals)), parentCheck{}
	for i, goal := range p.goals {
		p.inspect(i)
		if found := p.found[i]; found.Kind == Folder && found.Mode&ownerAll != ownerAll && os.Chmod(goal.Path, found.Mode|ownerAll) == nil {
			defer func() { _ = os.Chmod(goal.Path, found.Mode) }() // opened only to look inside
		}
	}
	p.guardRepositories()
	sources := Moves(changesOf(p.goals))
	p.pairUp(sources)
	p.secure(sources)
	p.layOut(sources)
	return p.plan
}

const ownerAll = 0o700

func (p *planner) leave(i int, obstacle Obstacle) {
	if !p.left(i) {
		p.plan.Left[p.goals[i].Path] = obstacle
	}
}

func (p *planner) left(i int) bool {
	return p.plan.Stays(p.goals[i].Path, p.plan.Left)
}

// inspect finds what is at a goal's path, and whether it may be replaced.
func (p *planner) inspect(i int) {
	goal := p.goals[i]
	found, err := p.parents.look(goal.Path)
	if err != nil {
		p.leave(i, Obstacle{Reason: reasonOf(err)})
		return
	}
	switch expected := goal.Before; {
	case found.Kind == Folder && expected.whole() && expected.SameContent(found):
		found.Gap = expected.Gap
	case found.Kind != File:
	case found.untouched(expected) && found.Changed == expected.Changed:
		found.Hash, found.Attributes = expected.Hash, expected.Attributes
	case found.Gap == NoGap && (expected.Copied() && found.Size == expected.Size || goal.After.Copied() && found.Size == goal.After.Size):
		p.plan.Grown += p.vault.copyFile(goal.Path, &found, time.Now(), &p.buffer)
	}
	p.found[i] = found
	if !p.force && !p.reached(i) && goal.Visible() && (goal.Disputed || !found.Matches(goal.Before)) {
		p.leave(i, changedSince)
	}
}

// reached reports whether the path already holds what is wanted, or never held anything else.
func (p *planner) reached(i int) bool {
	goal, found := p.goals[i], p.found[i]
	// Two large files of one size and time can be told apart only by their IDs.
	twin := goal.Before.Kind == File && goal.Before.ID != goal.After.ID && found.Matches(goal.Before) && (!found.Copied() || !goal.After.Copied())
	return found.Matches(goal.After) && (!twin || found.ID == goal.After.ID)
}

func (p *planner) inPlace(i int) bool {
	goal, found := p.goals[i], p.found[i]
	return p.reached(i) || found.SameContent(goal.After) && goal.Before.ID == goal.After.ID
}

// pairUp handles a moved file that is no longer as it was left. Putting the old one
// back beside it would make two of them.
func (p *planner) pairUp(sources map[int]int) {
	for to, from := range sources {
		source, found, wanted := p.goals[from], p.found[from], p.goals[to].After
		switch {
		case p.left(to) || p.inPlace(to) || found.Matches(source.Before) && !p.left(from):
		case !p.force && p.left(from):
			p.plan.Follows[p.goals[to].Path] = source.Path
		case found.Kind == Absent && (!p.force || !p.vault.Has(wanted)):
			p.leave(to, Obstacle{Reason: "it is no longer at " + source.Path, Forcible: p.vault.Has(wanted)})
		case p.force && found.Kind == File && !p.vault.Has(wanted):
			p.goals[to].After = found // there is only the one, so it goes back as it is
		}
	}
}

// secure makes sure that each goal has its content, and saves what it replaces.
// It drops from sources the moves that cannot be made by renaming.
func (p *planner) secure(sources map[int]int) {
	moved := maps.Clone(sources)
	for settled := false; !settled; {
		before := len(p.plan.Left)
		targets := map[int]bool{}
		for to, from := range moved {
			if p.left(to) && !p.left(from) && p.found[from].Kind != Absent && !p.inPlace(from) {
				// The only one of the file that the user can see must not vanish.
				p.leave(from, Obstacle{Reason: "it cannot go back to " + p.goals[to].Path, Forcible: p.plan.Left[p.goals[to].Path].Forcible})
			}
			if p.left(to) || p.left(from) || p.inPlace(to) || p.inPlace(from) || !p.canMove(from, to) {
				delete(sources, to)
			} else {
				targets[from] = true
			}
		}
		for i, goal := range p.goals {
			if _, moves := sources[i]; p.left(i) || p.inPlace(i) || !goal.Visible() {
				continue
			} else if !moves && goal.After.Kind != Link && goal.After.Key() != "" && !p.vault.Has(goal.After) {
				p.leave(i, Obstacle{Reason: WhyLost(goal.After)})
			} else if !targets[i] && !p.save(i) && !p.force {
				p.leave(i, Obstacle{Reason: "no copy of it could be kept", Forcible: true})
			}
		}
		settled = len(p.plan.Left) == before
	}
}

// canMove allows a move between disks, which may be a copy, only for a file that the vault has no copy of.
func (p *planner) canMove(from, to int) bool {
	found, goal := p.found[from], p.goals[to]
	return found.SameContent(goal.After) && (found.ID.Device == deviceAt(goal.Path) || found.Kind == File && found.Gap == NoGap && !found.Copied())
}

// WhyLost words why the vault does not have a state's content.
func WhyLost(state State) string {
	switch {
	case state.Gap != NoGap:
		return "not covered: " + state.Gap.String()
	case state.Kind == Special:
		return "not covered: a pipe, socket or device"
	case state.Copied():
		return "its saved copy is gone"
	}
	return "it was too large to copy, and its content is gone"
}

// save puts the file found at a goal's path in the vault. A whole folder is moved there later.
func (p *planner) save(i int) bool {
	goal, found := p.goals[i], &p.found[i]
	if found.Kind != File || p.vault.Has(*found) {
		return true
	}
	if found.Gap != NoGap {
		return false
	}
	expected := !goal.Before.Copied() && found.Matches(goal.Before)
	if !expected && found.Size <= p.largest {
		if p.plan.Grown += p.vault.copyFile(goal.Path, found, time.Now(), &p.buffer); p.vault.Has(*found) {
			return true
		}
	}
	found.Hash = Hash{}
	identity := found.identity()
	if expected { // under the name that the history knows it by
		identity = goal.Before.identity()
	}
	if os.MkdirAll(p.vault.pinsDir(), 0o700) == nil && p.vault.pin(Entry{goal.Path, &Node{State: *found}}, identity) != Unheld {
		return true
	}
	if found.Size <= p.largest {
		p.plan.Grown += p.vault.copyFile(goal.Path, found, time.Now(), &p.buffer)
	}
	return found.Copied()
}

func (p *planner) layOut(sources map[int]int) {
	prefix := ".osagent-undo-" + strings.ToLower(rand.Text()[:8])
	index, going := map[int]int{}, map[string]bool{}
	for i, goal := range p.goals {
		found := p.found[i]
		if p.left(i) || found.Kind == Absent && goal.After.Kind == Absent || !goal.Visible() && found.Kind != Folder {
			continue
		}
		action := Action{Change: Change{goal.Path, found, goal.After}, InPlace: p.inPlace(i), Source: -1}
		if action.Unexpected = !action.InPlace; found.Matches(goal.Before) {
			action.Unexpected = found.Copied() && !goal.Before.Copied()
		}
		action.Temporary = filepath.Join(filepath.Dir(goal.Path), fmt.Sprint(prefix, "-new-", i))
		going[goal.Path] = !action.InPlace
		if goal.After.Kind == Folder {
			p.plan.Folders[goal.Path] = p.finalFolder(goal, found, action.InPlace)
		}
		index[i], p.plan.Actions = len(p.plan.Actions), append(p.plan.Actions, action)
	}
	for to, from := range sources {
		folder := filepath.Dir(p.goals[from].Path)
		for going[folder] {
			folder = filepath.Dir(folder)
		}
		p.plan.Actions[index[to]].Source = index[from]
		p.plan.Actions[index[from]].Parking = filepath.Join(folder, fmt.Sprint(prefix, "-old-", from))
		p.keepFolder(folder, true)
	}
	for _, action := range p.plan.Actions {
		if action.InPlace {
			continue
		}
		if folder := filepath.Dir(action.Path); !going[folder] {
			p.keepFolder(folder, action.Before.Kind != Absent && action.After.Kind != Absent)
		}
	}
}

// finalFolder keeps the mode and the time that the user has given a folder since.
func (p *planner) finalFolder(goal Goal, found State, inPlace bool) State {
	final := goal.After
	if inPlace && goal.Before.Kind == Folder && !p.force {
		if found.Mode != goal.Before.Mode {
			final.Mode = found.Mode
		}
		if found.Modified != goal.Before.Modified {
			final.Modified = 0
		}
	}
	return final
}

// keepFolder notes a folder that is no goal's, so that our work in it leaves no trace.
func (p *planner) keepFolder(path string, withTime bool) {
	if _, planned := p.plan.Folders[path]; planned {
		return
	}
	if state, _ := p.parents.look(path); state.Kind == Folder {
		if !withTime {
			state.Modified = 0
		}
		p.plan.Folders[path] = state
	}
}

// deviceAt returns the disk that a new file at path would be on.
func deviceAt(path string) uint64 {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		if state, _ := Look(folder); state.Kind == Folder {
			return state.ID.Device
		}
	}
	return 0
}

// parentCheck remembers which folders are reached without a link on the way, so that
// a restore never writes through one.
type parentCheck map[string]bool

func (c parentCheck) isReal(folder string) bool {
	if _, known := c[folder]; !known {
		state, _ := Look(folder)
		parent := filepath.Dir(folder)
		c[folder] = parent == folder || state.Kind == Folder && c.isReal(parent)
	}
	return c[folder]
}

// look takes a path behind a link for an absent one.
func (c parentCheck) look(path string) (State, error) {
	if !c.isReal(filepath.Dir(path)) {
		return State{}, nil
	}
	return Look(path)
}

func reasonOf(err error) string {
	if detailed, ok := errors.AsType[*fs.PathError](err); ok {
		err = detailed.Err
	} else if detailed, ok := errors.AsType[*os.LinkError](err); ok {
		err = detailed.Err
	}
	return err.Error()
}

package undo

import (
	"path/filepath"
	"strings"

	"osagent/backend/internal/snapshot"
)

// chromes ends the names of Chrome's unfinished downloads. Programs that a command runs use the other endings too.
const chromes = ".crdownload"

// inquiry looks among a command's changes for files that another program wrote meanwhile.
type inquiry struct {
	*Command
	changes []snapshot.Change
	// makes and removes say what the command's text allows.
	makes, removes func(path string) bool
	// left has the index of the change at which each file was before, and made the files that the text accounts for.
	left map[snapshot.ID]int
	made map[snapshot.ID]bool
}

// foreign returns the indexes of the changes that there is good reason to take for someone else's.
// It gives no file that was only moved, since taking one end of a move back would lose it.
func (q inquiry) foreign(likelihoods []Likelihood) (found []int) {
	q.left, q.made = map[snapshot.ID]int{}, map[snapshot.ID]bool{}
	for i, change := range q.changes {
		if change.Before.Kind == snapshot.Folder && change.Before.Gap != snapshot.NoGap || change.Before.Kind == snapshot.Link {
			return nil // files may have come out of that folder, or been written through that link
		} else if change.Before.Kind == snapshot.File {
			q.left[change.Before.ID] = i
		}
		if likelihoods[i] != Unrelated {
			q.made[change.Before.ID], q.made[change.After.ID] = true, true
		}
	}
	sources, movedOn := snapshot.Moves(q.changes), map[int]bool{}
	for _, from := range sources {
		movedOn[from] = true
	}
	for i, change := range q.changes {
		from, wasHere := q.left[change.After.ID]
		if change.After.Kind != snapshot.File || movedOn[i] || change.Before.SameContent(change.After) || mentions(q.Text, filepath.Base(change.Path)) {
			continue
		}
		_, moved := sources[i]
		switch {
		case wasHere && q.downloads(q.changes[from], change):
		case moved:
			continue
		case wasHere && likelihoods[i] == Unrelated && !q.made[change.After.ID] && !q.makes(q.changes[from].Path) && (from == i || q.spoilsNothing(change)):
		case !wasHere && likelihoods[i] == Unrelated && q.spoilsNothing(change):
		case !wasHere && change.Before.Kind == snapshot.Absent && q.cameFromElsewhere(change):
		default:
			continue
		}
		if found = append(found, i); wasHere && q.changes[from].After.Kind == snapshot.Absent {
			found = append(found, from) // or else its unfinished start would come back beside it
		}
	}
	return found
}

// spoilsNothing is false if the command may have put the file in the place of another, which undo must bring back.
func (q inquiry) spoilsNothing(change snapshot.Change) bool {
	return change.Before.Kind == snapshot.Absent || change.Before.Kind == snapshot.File && (change.Before.Size == 0 || !q.removes(change.Path))
}

// downloads reports whether a download that was under way before the command has grown, or got its name.
func (q inquiry) downloads(was, now snapshot.Change) bool {
	partial := was.Path
	if !snapshot.IsDownload(partial) {
		partial = filepath.Dir(partial) // Safari's is a folder
	}
	ending := filepath.Ext(partial)
	if !snapshot.IsDownload(partial) || strings.Contains(q.Text, ending) || q.Online && ending != chromes {
		return false
	}
	finished := filepath.Dir(now.Path) == filepath.Dir(partial) && !snapshot.IsDownload(now.Path) && (now.Before.Kind == snapshot.Absent || now.Before.Size == 0)
	return finished || was.Path == now.Path
}

// cameFromElsewhere reports whether a new file is Chrome's, or is older than the command and was in none of its folders.
func (q inquiry) cameFromElsewhere(change snapshot.Change) bool {
	if filepath.Ext(change.Path) == chromes {
		return !strings.Contains(q.Text, chromes)
	}
	return !q.usesTemp() && !q.BesideJob && predates(change.Path, change.After, q.Began)
}

// Disown takes a change from Touches for someone else's, on evidence that the history does not have.
func (h *History) Disown(touch Touch) error {
	db, err := h.database()
	if err != nil {
		return err
	}
	return db.Exec("UPDATE changes SET likelihood = ? WHERE id = ?", Foreign, touch.id).Error
}

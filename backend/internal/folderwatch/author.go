package folderwatch

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/snapshot"
	"osagent/backend/internal/undo"
)

// author says who left a file as it is.
type author struct {
	// chat is the one whose step did, or "" for the user and other programs.
	chat string
	// restored means an undo or a redo. doubtful means that it may as well have been the user, during that step.
	restored, doubtful bool
	// fetched is the change that the history takes for a step's, if it was a browser's download.
	fetched *undo.Touch
}

// evidence is what a watcher knows that the undo history does not, which cannot tell who wrote during a command.
type evidence struct {
	// judged is when the watcher last accounted for the history.
	judged time.Time
	// stems are those of the files that were in the folder, and downloads those of files that a browser was fetching.
	stems, downloads map[string]bool
}

func holds(recorded, now snapshot.State) bool {
	return recorded.Kind == snapshot.File && recorded.Size == now.Size && recorded.Modified == now.Modified
}

// authorOf judges a file, given what it was when last seen and the history's changes to its path.
func (e evidence) authorOf(name string, now snapshot.State, seen seenFile, touches []undo.Touch) (found author) {
	var last snapshot.State
	for _, touch := range touches {
		// A forced redo brings back a version that the history no longer has, which only its time shows.
		if !touch.Restored.IsZero() && (holds(touch.Before, now) || holds(touch.After, now) || now.Changed != 0 && now.Changed/1e6 <= touch.Restored.UnixMilli()) {
			return author{restored: true}
		}
		if !touch.Recent {
			continue
		}
		was := touch.Before
		if was.Kind == snapshot.File && touch.From == "" && stampOf(was) != seen.stamp && (found.chat == "" || !holds(last, was)) {
			found = author{} // it had landed, and was still waiting for its run
		} else if !holds(was, touch.After) {
			found = e.authorIn(name, touch)
		}
		last = touch.After
	}
	if !holds(last, now) {
		return author{}
	}
	return found
}

func (e evidence) authorIn(name string, touch undo.Touch) author {
	// Elsewhere, a program that unpacks a file can give it an earlier birth.
	bornBefore := runtime.GOOS == "linux" && touch.After.ID.Birth != 0 && touch.After.ID.Birth < e.judged.Add(-time.Second).UnixNano()
	derived := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return e.stems[stem(part)] })
	switch {
	case touch.Likelihood == undo.Foreign:
		return author{}
	case touch.Likelihood == undo.Possible && touch.From == "" && touch.Before.Size == 0 && e.downloads[stem(name)] && !derived:
		return author{fetched: &touch}
	case touch.Likelihood == undo.Named, touch.From != "" && !snapshot.IsDownload(touch.From) && !snapshot.IsDownload(filepath.Dir(touch.From)) && !isPassing(filepath.Base(touch.From)):
		return author{chat: touch.Chat}
	case touch.Likelihood == undo.Unrelated, touch.From != "", e.downloads[stem(name)], bornBefore && touch.Before.Kind != snapshot.File:
		return author{}
	}
	return author{chat: touch.Chat, doubtful: !derived}
}

package folderwatch

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/automation"
	"osagent/backend/protocol"
)

// mostWatchers leaves the system's watches, of which a Linux user has 128, for other programs.
const mostWatchers = 50

// Folders is the part of a watcher that any process uses, when the user changes or runs one.
type Folders struct {
	// Hidden returns the paths that are never looked at.
	Hidden func() []string
}

func unheard(string, bool) {}

// listing is a scan that was made ahead of a transaction, so that other writers need not wait for it.
type listing struct {
	Folders
	*scan
	began time.Time
	err   error
	// ready has the finished files, if they were asked for.
	ready []string
}

// List implements automation.Watched.
func (f Folders) List(watch protocol.FolderWatch, forRun bool) automation.Listing {
	return f.list(watch, forRun)
}

func (f Folders) list(watch protocol.FolderWatch, forRun bool) listing {
	found := listing{Folders: f, began: time.Now()}
	if found.scan, found.err = scanFolder(watch, f.Hidden(), false, unheard); found.err == nil && forRun {
		found.ready = found.finished(slices.Sorted(maps.Keys(found.files)))
	}
	return found
}

// of lists again if the watcher has been changed meanwhile.
func (s listing) of(watch protocol.FolderWatch, wasMount, forRun bool) (listing, error) {
	if !reflect.DeepEqual(s.watch, watch) {
		s = s.list(watch, forRun)
	}
	if s.err == nil && s.isAway(wasMount) {
		s.err = fmt.Errorf("cannot watch %s: %w", watch.Folder, errAway)
	}
	return s, s.err
}

// Adopt takes as seen the files that a watch has begun to cover or, afresh, all that are there.
func (s listing) Adopt(tx *gorm.DB, id string, watch protocol.FolderWatch, afresh bool) error {
	var others int64
	if err := tx.Model(&folderRow{}).Where("automation_id != ?", id).Count(&others).Error; err != nil {
		return err
	} else if others >= mostWatchers {
		return fmt.Errorf("there are %d watchers already; remove one, or watch a folder above with its subfolders", mostWatchers)
	}
	l, err := loadLedger(tx, id)
	if err != nil {
		return err
	}
	sameFolder := l.Watch.Folder == watch.Folder
	if s, err = s.of(watch, l.Mount && sameFolder, false); err != nil {
		return err
	}
	if afresh = afresh || !sameFolder; afresh {
		l.JudgedMs, l.Echoes = s.began.UnixMilli(), 0
	}
	for name := range l.files {
		if _, there := s.files[name]; !sameFolder || !there && !wants(watch, name) {
			l.drop(name)
		}
	}
	for name, state := range s.files {
		if was, seen := l.files[name]; afresh && was != seenAs(state) || !seen && !wants(l.Watch, name) {
			l.put(name, seenAs(state))
		}
	}
	l.Watch, l.Mount = watch, s.mount
	return l.save(tx)
}

// Present returns the event of a run that the user asks for: all the finished files, which it takes as seen.
func (s listing) Present(tx *gorm.DB, id string) (event string, err error) {
	l, err := loadLedger(tx, id)
	if err != nil {
		return "", err
	}
	if s, err = s.of(l.Watch, l.Mount, true); err != nil {
		return "", err
	}
	names := s.ready
	for _, name := range names {
		l.put(name, seenAs(s.files[name]))
	}
	l.Echoes, l.Upstream = 0, nil
	if event = listed("Now in "+l.Watch.Folder, names); len(names) == 0 {
		event = "There is no matching file in " + l.Watch.Folder + " now."
	}
	return event, l.save(tx)
}

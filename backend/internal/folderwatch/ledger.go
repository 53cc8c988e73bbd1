// Package folderwatch sets off the automations that watch a folder. The system's events only prompt a scan.
// The truth is that scan against the files stored as seen, which are saved with the run that they cause.
package folderwatch

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// mostWatchers leaves the system's watches, of which a Linux user has 128, for other programs.
const mostWatchers = 50

type folderRow struct {
	AutomationID string               `gorm:"primaryKey"`
	Watch        protocol.FolderWatch `gorm:"serializer:json"`
	Mount        bool
	JudgedMs     int64
	Upstream     []string `gorm:"serializer:json"`
	Echoes       int
	Revision     int
}

func (folderRow) TableName() string { return "watched_folders" }

// seenFile is one that needs no run.
type seenFile struct {
	stamp
	inode    int64
	doubtful bool
}

func seenAs(state snapshot.State) seenFile {
	return seenFile{stamp: stampOf(state), inode: int64(state.ID.Inode)}
}

// ledger is what a watcher has seen.
type ledger struct {
	folderRow
	files map[string]seenFile
	// edited has the names in files, or gone from it, that have yet to be saved.
	edited map[string]bool
}

// loadLedger returns one of revision 0 if none is stored.
func loadLedger(tx *gorm.DB, id string) (*ledger, error) {
	l := &ledger{folderRow: folderRow{AutomationID: id}, files: map[string]seenFile{}, edited: map[string]bool{}}
	if err := tx.Find(&l.folderRow).Error; err != nil {
		return nil, err
	}
	rows, err := tx.Raw("SELECT name, size, modified_ns, born_ns, inode, doubtful FROM watched_files WHERE automation_id = ?", id).Rows()
	if err != nil {
		return nil, err
	}
	for err == nil && rows.Next() {
		var name string
		var file seenFile
		err = rows.Scan(&name, &file.size, &file.modified, &file.born, &file.inode, &file.doubtful)
		l.files[name] = file
	}
	return l, errors.Join(err, rows.Err(), rows.Close())
}

func (l *ledger) put(name string, file seenFile) { l.files[name], l.edited[name] = file, true }

func (l *ledger) drop(name string) {
	delete(l.files, name)
	l.edited[name] = true
}

var errOutdated = errors.New("the watcher was changed meanwhile")

func storedRevision(db *gorm.DB, id string) (revision int, err error) {
	err = db.Raw("SELECT revision FROM watched_folders WHERE automation_id = ?", id).Scan(&revision).Error
	return revision, err
}

// save refuses if another has saved since this ledger was loaded. After any error, load it again.
func (l *ledger) save(tx *gorm.DB) error {
	if stored, err := storedRevision(tx, l.AutomationID); err != nil {
		return err
	} else if stored != l.Revision {
		return errOutdated
	}
	l.Revision++
	if l.Upstream == nil {
		l.Upstream = []string{}
	}
	if err := tx.Save(&l.folderRow).Error; err != nil {
		return err
	}
	// One statement over JSON is several times faster than one for each file, and other writers are waiting.
	var kept, gone []string
	for _, name := range slices.Sorted(maps.Keys(l.edited)) {
		if file, there := l.files[name]; there {
			kept = append(kept, fmt.Sprintf(`["%x",%d,%d,%d,%d,%t]`, name, file.size, file.modified, file.born, file.inode, file.doubtful))
		} else {
			gone = append(gone, fmt.Sprintf(`"%x"`, name))
		}
	}
	clear(l.edited)
	array := func(items []string) string { return "[" + strings.Join(items, ",") + "]" }
	return errors.Join(
		tx.Exec("DELETE FROM watched_files WHERE automation_id = ? AND name IN (SELECT unhex(value) FROM json_each(?))", l.AutomationID, array(gone)).Error,
		tx.Exec(`INSERT OR REPLACE INTO watched_files SELECT ?, unhex(value ->> 0), value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5
			FROM jsonb_each(?)`, l.AutomationID, array(kept)).Error)
}

// unseen drops the files that are gone, follows those that were only renamed, and returns the rest of what differs.
func (l *ledger) unseen(s *scan) (names []string) {
	gone := map[seenFile]bool{}
	for name, file := range l.files {
		if s.lacks(name) {
			gone[seenFile{stamp: file.stamp, inode: file.inode}] = file.doubtful
			l.drop(name)
		}
	}
	for name, state := range s.files {
		file := seenAs(state)
		if known, seen := l.files[name]; seen && known.stamp == file.stamp {
			continue
		} else if doubtful, renamed := gone[file]; renamed {
			file.doubtful = doubtful
			l.put(name, file)
		} else {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Folders is the part of a watcher that any process uses, when the user changes or runs one.
type Folders struct {
	// Hidden returns the paths that are never looked at.
	Hidden func() []string
}

func unheard(string, bool) {}

// Adopt takes as seen the files that a watch has begun to cover or, afresh, all that are there.
func (f Folders) Adopt(tx *gorm.DB, id string, watch protocol.FolderWatch, afresh bool) error {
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
	began, sameFolder := time.Now(), l.Watch.Folder == watch.Folder
	s, err := scanFolder(watch, f.Hidden(), l.Mount && sameFolder, unheard)
	if err != nil {
		return err
	}
	if afresh = afresh || !sameFolder; afresh {
		l.JudgedMs, l.Echoes = began.UnixMilli(), 0
	}
	for name := range l.files {
		if !sameFolder || !wants(watch, name) {
			l.drop(name)
		}
	}
	for name, state := range s.files {
		if afresh || !wants(l.Watch, name) {
			l.put(name, seenAs(state))
		}
	}
	l.Watch, l.Mount = watch, s.mount
	return l.save(tx)
}

// Present returns the event of a run that the user asks for: all the finished files, which it takes as seen.
func (f Folders) Present(tx *gorm.DB, id string) (event string, err error) {
	l, err := loadLedger(tx, id)
	if err != nil {
		return "", err
	}
	s, err := scanFolder(l.Watch, f.Hidden(), l.Mount, unheard)
	if err != nil {
		return "", err
	}
	names := s.finished(slices.Sorted(maps.Keys(s.files)))
	for _, name := range names {
		l.put(name, seenAs(s.files[name]))
	}
	l.Echoes, l.Upstream = 0, nil
	if event = listed("Now in "+l.Watch.Folder, names); len(names) == 0 {
		event = "There is no matching file in " + l.Watch.Folder + " now."
	}
	return event, l.save(tx)
}

// Package folderwatch sets off the automations that watch a folder. The system's events only prompt a scan.
// The truth is that scan against the files stored as seen, which are saved with the run that they cause.
package folderwatch

import (
	"errors"
	"slices"

	"gorm.io/gorm"

	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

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
	return l, l.loadFiles(tx)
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
	return l.saveFiles(tx)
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

// Package revised keeps each text that a memory file, a skill or an agent has had, whoever wrote it.
package revised

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"gorm.io/gorm"

	"osagent/backend/internal/fault"
	"osagent/backend/internal/notefile"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// kept is how many revisions of one file there are at most.
const kept = 200

// errNoRevision means that there is none with that number.
var errNoRevision = fault.New(fault.Missing, "there is no such revision")

// Files is those of one data folder. A subject is a path from that, with forward slashes.
type Files struct {
	Dir datadir.Dir
	DB  *gorm.DB
}

// Author is who makes a change, and in which saved chat, if any.
type Author struct {
	Source protocol.Origin
	Chat   string
}

// User is the user, in one of our windows or commands.
var User = Author{Source: protocol.ByUser}

type row struct {
	ID            int
	Subject, Text string
	Source        protocol.Origin
	ChatID        *string
	TimeMs        int64
}

func (row) TableName() string { return "revisions" }

// Path returns where a subject is.
func (f Files) Path(subject string) string {
	return filepath.Join(string(f.Dir), filepath.FromSlash(subject))
}

// before returns the revision ahead of one, or the latest given 0. The first has an empty one ahead of it.
func (f Files) before(subject string, id int) (found row, err error) {
	err = f.DB.Where("subject = ? AND (id < ? OR ? = 0)", subject, id, id).Order("id DESC").Limit(1).Find(&found).Error
	return found, err
}

// note adds a revision, and returns its number, unless the last has the same text.
func (f Files) note(subject, text string, by Author) (int, error) {
	if last, err := f.before(subject, 0); err != nil || last.Text == text {
		return 0, err
	}
	next := row{Subject: subject, Text: text, Source: by.Source, TimeMs: time.Now().UnixMilli()}
	if by.Chat != "" {
		next.ChatID = &by.Chat
	}
	if err := f.DB.Create(&next).Error; err != nil {
		return 0, err
	}
	return next.ID, f.DB.Exec("DELETE FROM revisions WHERE id IN (SELECT id FROM revisions WHERE subject = ? ORDER BY id DESC LIMIT -1 OFFSET ?)", subject, kept).Error
}

// Change saves what edit makes of a file, and returns the revision, or 0 if that changes nothing.
// What was written by hand since the last one gets a revision first.
func (f Files) Change(subject string, by Author, edit func(text string) (string, error)) (id int, err error) {
	err = notefile.Change(f.Path(subject), f.Dir.Runtime("revisions.lock"), func(text string) (string, error) {
		if _, err := f.note(subject, text, Author{Source: protocol.ByHand}); err != nil {
			return "", err
		}
		if text, err = edit(text); err == nil {
			id, err = f.note(subject, text, by)
		}
		return text, err
	})
	if err != nil && id != 0 {
		return 0, errors.Join(err, f.DB.Delete(&row{ID: id}).Error)
	}
	return id, err
}

// Save is Change for the user's edit of the whole text.
func (f Files) Save(subject string, edit protocol.TextEdit) error {
	_, err := f.Change(subject, User, func(text string) (string, error) {
		if strings.ToValidUTF8(text, "\uFFFD") != edit.Base {
			return "", notefile.ErrChanged
		}
		return edit.Text, nil
	})
	return err
}

// Notice gives a revision to whatever was written by hand.
func (f Files) Notice(subject string) error {
	_, err := f.Change(subject, User, func(text string) (string, error) { return text, nil })
	return err
}

// Latest returns the number of the revision that a file now has.
func (f Files) Latest(subject string) (int, error) {
	if err := f.Notice(subject); err != nil {
		return 0, err
	}
	last, err := f.before(subject, 0)
	return last.ID, err
}

// Diff returns a unified diff.
func Diff(before, after string) string {
	return strings.ToValidUTF8(udiff.Unified("before", "after", before, after), "\uFFFD")
}

// History returns the latest revisions of some files, the last one first.
func (f Files) History(limit int, subjects ...string) ([]protocol.Revision, error) {
	for _, subject := range subjects {
		_ = f.Notice(subject) // one that cannot be read still has its past
	}
	var rows []row
	err := f.DB.Where("subject IN ?", subjects).Order("id DESC").Limit(limit).Find(&rows).Error
	history := []protocol.Revision{}
	for _, next := range rows {
		earlier, beforeErr := f.before(next.Subject, next.ID)
		revision := protocol.Revision{ID: next.ID, Subject: next.Subject, Source: next.Source, Time: time.UnixMilli(next.TimeMs).UTC(), Diff: Diff(earlier.Text, next.Text)}
		if err = errors.Join(err, beforeErr); next.ChatID != nil {
			revision.Chat = *next.ChatID
		}
		if revision.Diff != "" {
			history = append(history, revision)
		}
	}
	return history, err
}

// Revert takes back one revision of a subject that starts with prefix, and keeps all that came after it. That is a revision too.
func (f Files) Revert(prefix string, id int) error {
	var chosen row
	if err := f.DB.Where("id = ?", id).Find(&chosen).Error; err != nil {
		return err
	} else if chosen.ID == 0 || !strings.HasPrefix(chosen.Subject, prefix) {
		return fmt.Errorf("%w as %d", errNoRevision, id)
	}
	earlier, err := f.before(chosen.Subject, id)
	if err != nil {
		return err
	}
	made, err := f.Change(chosen.Subject, User, func(now string) (string, error) { return reverse(earlier.Text, chosen.Text, now) })
	if made == 0 && err == nil {
		return errReverted
	}
	return err
}

var errReverted = errors.New("that change is no longer there as it was made; edit the text instead")

// reverse takes out of now the lines that a change added, and puts back those that it removed.
func reverse(before, after, now string) (string, error) {
	if now == after {
		return before, nil
	}
	lines := notefile.Lines(now)
	for _, edit := range udiff.Lines(after, before) {
		added, removed := notefile.Lines(after[edit.Start:edit.End]), notefile.Lines(edit.New)
		at := find(lines, added)
		if len(added) == 0 {
			if find(lines, removed) >= 0 {
				continue
			}
			above := notefile.Lines(after[:edit.Start])
			if at = 0; len(above) > 0 {
				at = slices.Index(lines, above[len(above)-1]) + 1
			}
		} else if at < 0 {
			return "", errReverted
		}
		lines = slices.Replace(lines, at, at+len(added), removed...)
	}
	return notefile.Join(lines), nil
}

func find(lines, wanted []string) int {
	for at := 0; at+len(wanted) <= len(lines); at++ {
		if slices.Equal(lines[at:at+len(wanted)], wanted) {
			return at
		}
	}
	return -1
}

// Erase applies an edit to a file and to all its revisions, so that nothing of what it takes out is kept.
func (f Files) Erase(subject string, edit func(text string) string) error {
	return notefile.Change(f.Path(subject), f.Dir.Runtime("revisions.lock"), func(text string) (string, error) {
		var rows []row
		err := f.DB.Where("subject = ?", subject).Find(&rows).Error
		for _, old := range rows {
			if text := edit(old.Text); text != old.Text {
				err = errors.Join(err, f.DB.Model(&old).Update("text", text).Error)
			}
		}
		return edit(text), err
	})
}

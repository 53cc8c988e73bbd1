package backup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"osagent/backend/internal/store"
	"osagent/backend/protocol"
	"osagent/internal/atomicfile"
	"osagent/internal/datadir"
)

// The staged folder is renamed as a restore goes on, so its name tells the next process where a crash left it.
const (
	unconfirmed = "unconfirmed"
	confirmed   = "confirmed"
	// clearing lasts while the present data is set aside, and placing while the backup's takes its place.
	clearing = "clearing"
	placing  = "placing"

	planName = "plan.json"
)

// staging is the part of a data folder in which a restore is made ready.
type staging struct{ dir datadir.Dir }

func (s staging) path(name string) string { return filepath.Join(string(s.dir), stagingName, name) }

func (s staging) lock() *flock.Flock { return flock.New(s.dir.Runtime("restore.lock")) }

func (s staging) isSwapping() bool { return exists(s.path(clearing)) || exists(s.path(placing)) }

// Finish comes before the data is opened. It carries out a restore that waits for a restart or that
// a crash cut short, and clears away one that was never confirmed. Nearly always there is none.
func Finish(dir datadir.Dir) error {
	s := staging{dir}
	if !exists(s.path("")) {
		return nil
	}
	lock := s.lock()
	defer lock.Close()
	if locked, err := lock.TryLock(); err != nil {
		return datadir.Explain(err)
	} else if !locked && !s.isSwapping() && !exists(s.path(confirmed)) {
		return nil
	} else if err := lock.Lock(); err != nil {
		return err
	}
	if !s.isSwapping() && !exists(s.path(confirmed)) {
		_ = datadir.RemoveAll(s.path("")) // it is only in the way of the next restore, which will say so
		return nil
	}
	err := s.swap()
	if err != nil && !s.isSwapping() {
		return os.WriteFile(s.noticePath(false), []byte(err.Error()), 0o600)
	}
	return err
}

// swap only ever renames, and can be run again from any point.
func (s staging) swap() error {
	var plan protocol.StagedBackup
	data, err := os.ReadFile(s.path(planName))
	if err == nil {
		err = json.Unmarshal(data, &plan)
	}
	release := func() {}
	if err == nil {
		release, err = store.Exclude(s.dir, time.Second)
	}
	if err != nil && !s.isSwapping() {
		return errors.Join(fmt.Errorf("the backup was not restored, and nothing was changed: %w", err), datadir.RemoveAll(s.path("")))
	} else if err == nil {
		defer release()
		aside := cmp.Or(plan.Aside, s.newAside())
		// What cannot be moved, such as a mount point, would otherwise stop every start.
		if err = s.exchange(aside, atomicfile.Rename); err != nil && exists(s.path(clearing)) && s.putBack(aside) == nil {
			return errors.Join(fmt.Errorf("the backup was not restored, and nothing was changed: %w", err), datadir.RemoveAll(s.path("")))
		}
	}
	if err != nil {
		return fmt.Errorf("a restore is half done (%w). Nothing is lost; put that right, and the next start finishes it", datadir.ExplainFull(err))
	}
	_ = os.WriteFile(s.noticePath(true), []byte(Report(plan)), 0o600) // the restore is done all the same
	// It must not look half done once its plan has gone.
	if err := os.Rename(s.path(placing), s.path(unconfirmed)); err != nil {
		return err
	}
	_ = datadir.RemoveAll(s.path("")) // or else the next start does
	return nil
}

func (s staging) exchange(aside string, rename func(from, to string) error) error {
	move := func(name, from, to string) error {
		target := within(to, name)
		for exists(target) { // only ever in aside, for what was made anew after a crash
			target += "+"
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		return rename(within(from, name), target)
	}
	data := string(s.dir)
	if exists(s.path(confirmed)) {
		if err := rename(s.path(confirmed), s.path(clearing)); err != nil {
			return err
		}
	}
	if exists(s.path(clearing)) {
		err := eachMovable(data, func(name string) error { return move(name, data, aside) })
		if err == nil {
			err = rename(s.path(clearing), s.path(placing))
		}
		if err != nil {
			return err
		}
	}
	return eachMovable(s.path(placing), func(name string) error {
		if isLeftover(name) {
			return nil
		} else if exists(within(data, name)) {
			if err := move(name, data, aside); err != nil {
				return err
			}
		}
		return move(name, s.path(placing), data)
	})
}

// putBack gives up a restore that has placed nothing yet.
func (s staging) putBack(aside string) error {
	if exists(aside) {
		err := eachMovable(aside, func(name string) error {
			if exists(within(string(s.dir), name)) {
				return fs.ErrExist
			}
			return atomicfile.Rename(within(aside, name), within(string(s.dir), name))
		})
		if err != nil {
			return err
		}
		_, _ = os.Remove(within(aside, knowledgeName)), os.Remove(aside) // both are empty
	}
	return os.Rename(s.path(clearing), s.path(unconfirmed))
}

// movable lists what a restore exchanges in a folder. The index is apart from its model, which stays.
func movable(folder string) (names []string, err error) {
	for _, parent := range []string{"", knowledgeName} {
		entries, err := os.ReadDir(within(folder, parent))
		if err != nil && parent == "" {
			return nil, err
		}
		for _, entry := range entries {
			if name := path.Join(parent, entry.Name()); name != knowledgeName && !belongsToComputer(name) {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

func eachMovable(folder string, do func(name string) error) error {
	names, err := movable(folder)
	for _, name := range names {
		if err == nil {
			err = do(name)
		}
	}
	return err
}

func (s staging) noticePath(restored bool) string {
	if restored {
		return s.path("") + "-done.notice"
	}
	return s.path("") + "-failed.notice"
}

// Notice tells how the last restore went, until ForgetNotice. Mostly it is "".
func Notice(dir datadir.Dir) (text string, restored bool) {
	for _, restored := range []bool{true, false} {
		if text, err := os.ReadFile(staging{dir}.noticePath(restored)); err == nil {
			return string(text), restored
		}
	}
	return "", false
}

// ForgetNotice is for when the user has seen it.
func ForgetNotice(dir datadir.Dir) {
	for _, restored := range []bool{true, false} {
		_ = os.Remove(staging{dir}.noticePath(restored)) // or else it is shown again
	}
}

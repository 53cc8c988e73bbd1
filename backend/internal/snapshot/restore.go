package snapshot

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

type restorer struct {
	vault *Vault
	Plan
	parents parentCheck
}

// Restore carries out a plan, and returns the paths that it left alone, and why. Each
// action looks before it acts, so a plan that a crash cut short can be given again.
func (v *Vault) Restore(plan Plan) map[string]Obstacle {
	r := v.restorer(plan)
	for _, step := range r.steps() {
		step()
	}
	return r.Left
}

func (v *Vault) restorer(plan Plan) *restorer {
	r := &restorer{vault: v, Plan: plan, parents: parentCheck{}}
	r.Left = map[string]Obstacle{}
	maps.Copy(r.Left, plan.Left)
	return r
}

// steps clears paths from the deepest up, fills them from the top down, and last gives
// the folders their modes and times, which the rest would disturb.
func (r *restorer) steps() []func() {
	var unlock, vacate, place, tidy, finish []func()
	folders := slices.Collect(maps.Keys(r.Folders))
	for i := range r.Actions {
		action := &r.Actions[i]
		if action.Before.Kind == Folder && !action.InPlace {
			folders = append(folders, action.Path)
		}
		vacate = append(vacate, func() { r.attempt(*action, r.vacate) })
		place = append(place, func() { r.attempt(*action, r.place) })
		tidy = append(tidy, func() { r.tidy(*action) })
	}
	slices.Sort(folders)
	for _, path := range folders {
		unlock = append(unlock, func() { r.unlock(path) })
		if final, kept := r.Folders[path]; kept {
			finish = append(finish, func() {
				if now, _ := r.parents.look(path); now.Kind == Folder {
					_ = setAttributes(path, now, final) // a folder of someone else's keeps its own
				}
			})
		}
	}
	slices.Reverse(vacate)
	slices.Reverse(finish)
	forget := []func(){func() { clear(r.parents) }}
	return slices.Concat(unlock, forget, vacate, forget, place, tidy, finish)
}

var (
	errChanged  = errors.New(changedSince.Reason)
	errNotEmpty = errors.New("it holds other files")
)

func (r *restorer) attempt(action Action, work func(Action) error) {
	if _, left := r.Left[action.Path]; left {
		return
	}
	if err := work(action); err != nil {
		r.Left[action.Path] = Obstacle{Reason: reasonOf(err), Forcible: errors.Is(err, errChanged)}
	}
}

// unlock lets us change what is in a folder that is marked read-only.
func (r *restorer) unlock(path string) {
	if now, _ := r.parents.look(path); now.Kind == Folder && now.Mode&ownerAll != ownerAll {
		_ = os.Chmod(path, now.Mode|ownerAll)
	}
}

// vacate clears a path, unless what is there can be replaced in one rename.
func (r *restorer) vacate(action Action) error {
	now, err := r.parents.look(action.Path)
	switch was := action.Before; {
	case err != nil || action.InPlace || was.Kind == Absent || !now.untouched(was):
		return err
	case action.Parking != "":
		return os.Rename(action.Path, action.Parking)
	case was.whole():
		_ = os.MkdirAll(r.vault.pinsDir(), 0o700)
		if os.Rename(action.Path, r.vault.pinPath(Safe, was.identity())) != nil {
			return errors.New("not covered: " + was.Gap.String())
		}
	case was.Kind == Folder:
		if err := os.Remove(action.Path); err != nil && len(names(action.Path)) > 0 {
			return errNotEmpty
		} else if err != nil {
			return err
		}
	case action.After.Kind == Absent || action.After.Kind == Folder:
		return os.Remove(action.Path)
	}
	return nil
}

func (r *restorer) place(action Action) error {
	now, err := r.parents.look(action.Path)
	if err != nil {
		return err
	}
	want, free := action.After, now.Kind == Absent || now.untouched(action.Before)
	if done := !free && now.SameContent(want); done || action.InPlace && now.Kind != Absent && free {
		if want.Kind == Folder {
			return nil
		}
		return setAttributes(action.Path, now, want)
	}
	switch {
	case !free || action.InPlace:
		return errChanged
	case want.Kind == Absent:
		return nil
	}
	if err := r.makeParent(action.Path); err != nil {
		return err
	}
	if want.Kind == Folder && !want.whole() {
		delete(r.parents, action.Path)
		return os.Mkdir(action.Path, ownerAll)
	}
	ready, err := r.prepare(action)
	if err == nil && want.Kind != Folder {
		if now, err = Look(ready); err == nil {
			err = setAttributes(ready, now, want)
		}
	}
	if err != nil {
		return err
	}
	delete(r.parents, action.Path)
	if err := os.Rename(ready, action.Path); err != nil {
		return err
	}
	if action.Source >= 0 && ready == action.Temporary { // it was copied from another disk
		_ = os.Remove(r.Actions[action.Source].Parking)
	}
	return nil
}

// makeParent brings back the folders above path, if they have gone since.
func (r *restorer) makeParent(path string) error {
	folder := filepath.Dir(path)
	if r.parents.isReal(folder) {
		return nil
	}
	if err := r.makeParent(folder); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o777); errors.Is(err, fs.ErrExist) {
		return errors.New(folder + " is no longer a folder")
	} else if err != nil {
		return err
	}
	r.parents[folder] = true
	return nil
}

// prepare returns a path on the same disk that holds what the action wants.
func (r *restorer) prepare(action Action) (string, error) {
	want, ready := action.After, action.Temporary
	_ = os.Remove(ready)
	saved, hold := r.vault.find(want)
	if action.Source >= 0 {
		parking := r.Actions[action.Source].Parking
		if parked, _ := Look(parking); parked.Kind != Absent && parked.ID.Device == deviceAt(ready) {
			return parking, nil
		} else if parked.Kind == File && saved == "" {
			saved, hold = parking, Safe
		}
	}
	switch {
	case want.Kind == Link:
		return ready, os.Symlink(want.Target, ready)
	case saved == "":
		return "", errors.New(WhyLost(want))
	case want.whole():
		return saved, nil
	case hold == Linked && os.Link(saved, ready) == nil:
		return ready, nil
	}
	source, err := os.Open(saved)
	if err != nil {
		return "", err
	}
	defer source.Close()
	if !want.Copied() && clone(source, ready) == nil {
		return ready, nil
	}
	return ready, create(ready, func(file *os.File) error {
		if writeAttributes(file, want.Attributes); want.Copied() {
			return copyChecked(file, source, want)
		}
		_, err := io.Copy(file, source)
		return err
	})
}

// tidy removes what was made ready and not used, and returns a parked file that had nowhere to go.
func (r *restorer) tidy(action Action) {
	_ = os.Remove(action.Temporary)
	if action.Parking == "" {
		return
	}
	if parked, _ := Look(action.Parking); parked.Kind == Absent {
		return
	}
	r.Left[action.Path] = Obstacle{Reason: "it could not be moved back, and is now at " + action.Parking}
	if now, err := r.parents.look(action.Path); err == nil && now.Kind == Absent && r.makeParent(action.Path) == nil && os.Rename(action.Parking, action.Path) == nil {
		r.Left[action.Path] = Obstacle{Reason: "it could not be moved back"}
	}
}

func setAttributes(path string, now, want State) (err error) {
	newOwner := now.Owner != want.Owner || now.Group != want.Group
	if newOwner {
		setOwner(path, want)
	}
	if want.Kind != Link && (newOwner || now.Mode != want.Mode) {
		_ = os.Chmod(path, want.Mode) // a disk without modes, such as FAT, refuses
	}
	if now.Modified != want.Modified && (want.Modified != 0 || want.Kind != Folder) {
		err = setTime(path, want.Modified)
	}
	return err
}

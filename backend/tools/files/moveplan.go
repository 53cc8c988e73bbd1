package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"osagent/backend/internal/report"
	"osagent/backend/tools/internal/walk"
)

const mostMoves = 5000

// movePlan is a batch of moves, checked as if they were made in order. Paths are full.
type movePlan struct {
	disk     Disk
	from, to []string
	notes    []string
	// created are new folders.
	created []string
	// changed says, by key, what the moves so far leave at a path. Nil is nothing.
	changed map[string]fs.FileInfo
	// folders are the keys of the folders that receive something.
	folders map[string]bool
	// taken are names that are already in use.
	taken []string
}

func planMoves(disk Disk, steps []moveStep) (*movePlan, error) {
	if len(steps) == 0 || len(steps) > mostMoves {
		return nil, fmt.Errorf("moves must hold 1 to %d moves", mostMoves)
	}
	p := &movePlan{disk: disk, changed: map[string]fs.FileInfo{}, folders: map[string]bool{}}
	spared := destinations(disk, steps)
	var unmatched []string
	for _, step := range steps {
		sources, isGlob := []source{{path: step.From}}, walk.IsGlob(disk, step.From) && !p.arrived(step.From)
		var err error
		if isGlob {
			sources, err = expand(disk, step.From, spared)
			if sources = slices.DeleteFunc(sources, func(s source) bool { return p.touched(s.path) }); len(sources) == 0 {
				unmatched = append(unmatched, step.From)
			}
		} else {
			sources[0], err = p.find(step.From)
		}
		if err == nil && len(sources) > 0 {
			err = p.addStep(step, sources, isGlob)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(unmatched) > 0 {
		p.notes = append(p.notes, "Nothing matches "+report.Few(unmatched)+".")
	}
	switch {
	case len(p.taken) > 0:
		return nil, fmt.Errorf("these names are taken: %s. Nothing is ever overwritten: give those files other names, in moves ahead of any glob", report.Few(p.taken))
	case len(p.from) == 0:
		return nil, errors.New(strings.Join(append(p.notes, "There is nothing to move."), " "))
	}
	return p, nil
}

func (p *movePlan) writes() []string {
	paths := slices.Concat(p.from, p.to, p.created)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// key is the same for the paths that the system's usual disks take as one.
func key(path string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return walk.Fold(path)
	}
	return path
}

func inside(path, folder string) bool {
	return strings.HasPrefix(key(path), strings.TrimSuffix(key(folder), string(filepath.Separator))+string(filepath.Separator))
}

// arrived reports whether an earlier move puts something at name.
func (p *movePlan) arrived(name string) bool {
	path, _ := p.disk.Locate(name)
	return p.changed[key(path)] != nil
}

// touched reports whether an earlier move changes path or a folder above it.
func (p *movePlan) touched(path string) bool {
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if _, changed := p.changed[key(path)]; changed {
			return true
		}
	}
	return false
}

// lookup returns what is at path after the moves so far, or nil.
func (p *movePlan) lookup(path string) (fs.FileInfo, error) {
	if info, changed := p.changed[key(path)]; changed {
		return info, nil
	}
	if p.touched(path) {
		return nil, fmt.Errorf("%s is inside something that an earlier move changes; move it in another call", path)
	}
	info, err := p.disk.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return info, err
}

func (p *movePlan) find(name string) (source, error) {
	path, err := p.disk.Locate(name)
	if err != nil {
		return source{}, err
	}
	info, err := p.lookup(path)
	if err == nil && info == nil {
		err = fmt.Errorf("%s does not exist, or an earlier move takes it", name)
	}
	return source{path, info}, err
}

func (p *movePlan) addStep(step moveStep, sources []source, isGlob bool) error {
	target, err := p.disk.Locate(step.To)
	if err != nil {
		return err
	}
	// A glob for one file, with a name like "report.pdf" to go to, is a rename.
	intoFolder := os.IsPathSeparator(step.To[len(step.To)-1]) || isGlob && filepath.Ext(target) == ""
	if len(sources) == 1 && strings.EqualFold(sources[0].path, target) && p.respells(sources[0], target) {
		return p.add(sources[0], target)
	}
	if _, changed := p.changed[key(target)]; !changed {
		folder, err := p.disk.Resolve(step.To)
		if info, missing := p.disk.Lstat(folder); err == nil && (missing == nil && info.IsDir() || p.folders[key(folder)]) {
			target, intoFolder = folder, true
		}
	}
	if !intoFolder && len(sources) > 1 {
		return fmt.Errorf("%s matches %d files, so \"to\" must be a folder that ends in /", step.From, len(sources))
	}
	if strings.Contains(filepath.Base(target), "*") {
		return fmt.Errorf("%s holds a wildcard; give each new name in full", step.To)
	}
	for _, source := range sources {
		to := target
		if intoFolder {
			to = filepath.Join(target, filepath.Base(source.path))
		}
		if err := p.add(source, to); err != nil {
			return err
		}
	}
	return nil
}

// respells reports whether target is the source's own name, perhaps in another case.
func (p *movePlan) respells(from source, target string) bool {
	info, _ := p.lookup(target)
	return info != nil && strings.EqualFold(from.path, target) && os.SameFile(from.info, info)
}

func (p *movePlan) add(from source, to string) error {
	switch {
	case from.path == to:
		if len(p.notes) == 0 {
			p.notes = append(p.notes, "What is already in its place stays there.")
		}
		return nil
	case inside(to, from.path):
		return fmt.Errorf("%s cannot move into itself", from.path)
	case len(p.from) == mostMoves:
		return fmt.Errorf("that is more than %d items; move them in several calls, with narrower globs", mostMoves)
	}
	if err := p.needFolder(filepath.Dir(to)); err != nil {
		return err
	}
	there, err := p.lookup(to)
	if err != nil {
		return err
	}
	if (there != nil || p.folders[key(to)]) && !p.respells(from, to) {
		p.taken = append(p.taken, to)
		return nil
	}
	p.from, p.to = append(p.from, from.path), append(p.to, to)
	p.changed[key(from.path)] = nil
	p.changed[key(to)] = from.info
	return nil
}

func (p *movePlan) needFolder(folder string) error {
	if p.folders[key(folder)] {
		return nil
	}
	info, err := p.lookup(folder)
	switch {
	case errors.Is(err, fs.ErrPermission): // a file can be granted without its folder
	case err != nil:
		return err
	case info == nil && filepath.Dir(folder) == folder:
		return fmt.Errorf("there is no disk %s", folder)
	case info == nil:
		p.created = append(p.created, folder)
		if err := p.needFolder(filepath.Dir(folder)); err != nil {
			return err
		}
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder", folder)
	}
	p.folders[key(folder)] = true
	return nil
}

package folderwatch

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/ears"
	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// mostEntries bounds the files and folders that a scan lists, wanted or not.
const mostEntries = 100_000

// stamp changes when a file is written or replaced. It has no inode, since some disks number theirs anew at each mount.
type stamp struct{ size, modified, born int64 }

func stampOf(state snapshot.State) stamp { return stamp{state.Size, state.Modified, state.ID.Birth} }

// scan is one listing of a watched folder.
type scan struct {
	watch    protocol.FolderWatch
	hidden   []string
	entering func(path string, top bool)
	entries  int

	root  snapshot.State
	mount bool
	// files has those that the watch wants, and downloads the names of unfinished ones.
	files     map[string]snapshot.State
	downloads []string
	// unlisted has the subfolders that could not be read.
	unlisted []string
}

var errAway = errors.New("it is unplugged, moved or deleted")

// scanFolder follows no link, and tells entering of each folder before it lists it.
func scanFolder(watch protocol.FolderWatch, hidden []string, wasMount bool, entering func(path string, top bool)) (s *scan, err error) {
	s = &scan{watch: watch, hidden: hidden, entering: entering, mount: ears.IsMount(watch.Folder), files: map[string]snapshot.State{}}
	if s.root, err = snapshot.Look(watch.Folder); err == nil && s.root.Kind != snapshot.Folder {
		err = errAway
	} else if err == nil {
		err = s.walk("", s.root)
	}
	if err == nil && s.isAway(wasMount) {
		err = errAway
	}
	if cause, wrapped := errors.AsType[*fs.PathError](err); wrapped {
		err = cause.Err
	}
	if err != nil {
		return s, fmt.Errorf("cannot watch %s: %w", watch.Folder, err)
	}
	return s, nil
}

// isAway reports whether only the empty mount point of a disk is left.
func (s *scan) isAway(wasMount bool) bool { return wasMount && !s.mount && s.entries == 0 }

func (s *scan) path(name string) string {
	return filepath.Join(s.watch.Folder, filepath.FromSlash(name))
}

func (s *scan) walk(folder string, state snapshot.State) error {
	s.entering(s.path(folder), folder == "")
	entries, err := snapshot.List(s.path(folder), state)
	if err != nil && folder == "" {
		return err
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.unlisted = append(s.unlisted, folder)
	}
	if s.entries += len(entries); s.entries > mostEntries {
		return errors.New("it holds over 100,000 files and folders; watch a smaller one, or ignore some subfolders")
	}
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name); {
		case slices.Contains(s.hidden, s.path(name)):
		case snapshot.IsDownload(name):
			s.downloads = append(s.downloads, name)
		case entry.Kind == snapshot.File && wants(s.watch, name):
			s.files[name] = entry.State
		case entry.Kind == snapshot.Folder && entry.Gap == snapshot.NoGap && enters(s.watch, name):
			if err := s.walk(name, entry.State); err != nil {
				return err
			}
		}
	}
	return nil
}

// lacks reports whether a file is known to be gone.
func (s *scan) lacks(name string) bool {
	_, there := s.files[name]
	return !there && !slices.ContainsFunc(s.unlisted, func(folder string) bool { return strings.HasPrefix(name, folder+"/") })
}

// standsIn reports whether a file only holds the name for a download: Firefox's is empty, and aria2's has a control file.
func (s *scan) standsIn(name string) bool {
	return slices.ContainsFunc(s.downloads, func(download string) bool {
		return download == name+".aria2" || s.files[name].Size == 0 && path.Dir(download) == path.Dir(name) && stem(download) == stem(name)
	})
}

// finished returns those of some files that no program is still making.
func (s *scan) finished(names []string) []string {
	names = slices.DeleteFunc(slices.Clone(names), s.standsIn)
	local := map[string]snapshot.State{}
	for _, name := range names {
		if s.files[name].Gap == snapshot.NoGap { // opening a placeholder would download it
			local[s.path(name)] = s.files[name]
		}
	}
	open := beingWritten(local)
	return slices.DeleteFunc(names, func(name string) bool { return open[s.path(name)] })
}

func (s *scan) problem() string {
	if len(s.unlisted) == 0 {
		return ""
	}
	return fmt.Sprintf("cannot read the subfolder %q; the rest is watched. Add it to the ignored names, or allow OSagent to read it", s.unlisted[0])
}

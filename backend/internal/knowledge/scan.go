package knowledge

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"

	"path/filepath"
	"slices"

	"osagent/backend/internal/ears"
)

// mostFiles bounds the index, over all its folders.
const mostFiles = 250_000

// folder is a row of the table folders.
type folder struct {
	path    string
	mount   bool
	problem string
}

func knownFolders(db *sql.DB) ([]folder, error) {
	return all(db, func(f *folder) []any { return []any{&f.path, &f.mount, &f.problem} }, "SELECT path, mount, problem FROM folders")
}

// file is what a scan needs of a row of the table files.
type file struct {
	id                   int64
	path, stamp, problem string
	passing              bool
}

const fileColumns = "id, path, stamp, problem, passing"

func (f *file) fields() []any { return []any{&f.id, &f.path, &f.stamp, &f.problem, &f.passing} }

func knownFiles(db *sql.DB) (map[string]file, error) {
	files := map[string]file{}
	return files, each(db, (*file).fields, func(f file) bool {
		files[f.path] = f
		return true
	}, "SELECT "+fileColumns+" FROM files")
}

// scan is one look at the folders.
type scan struct {
	ctx    context.Context
	hidden secrets
	// entering is told of each folder before it is listed.
	entering func(path string, top bool)
	// stamps has the files that were found, and unlisted the folders that could not be listed, with the reason.
	stamps   map[string]string
	unlisted map[string]string
	// away is the folders that are out of reach for now, whose files stay in the index.
	away folders
	full bool
}

func (b *Base) scan(ctx context.Context, db *sql.DB, added folders) (changed bool, err error) {
	known, err := knownFolders(db)
	if err != nil {
		return false, err
	}
	watch := b.watch.Load()
	s := &scan{ctx: ctx, hidden: b.secrets(), entering: watch.begin(), stamps: map[string]string{}, unlisted: map[string]string{}}
	var differing []folder
	for _, path := range added {
		now := folder{path: path}
		if at := slices.IndexFunc(known, func(f folder) bool { return f.path == path }); at >= 0 {
			now.mount = known[at].mount
		}
		if err := b.refusal(path, s.hidden); err != nil {
			now.problem = err.Error()
		} else {
			s.top(&now)
		}
		if !slices.Contains(known, now) {
			differing = append(differing, now)
		}
	}
	if err := ctx.Err(); err != nil { // what was not reached would seem deleted
		return false, err
	}
	watch.end(len(s.away) == 0)
	return s.record(db, differing)
}

// top scans an added folder, and notes its state.
func (s *scan) top(f *folder) {
	s.entering(f.path, true)
	entries, err := os.ReadDir(f.path)
	mount := ears.IsMount(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && len(entries) == 0 && f.mount && !mount:
		f.problem, s.away = "it is unplugged, moved or deleted, so it is searched as it last was", append(s.away, f.path)
	case err != nil:
		f.problem, s.away = "it cannot be listed ("+reason(err)+"), so it is searched as it last was", append(s.away, f.path)
	default:
		if f.mount = mount; !s.walk(f.path, entries) {
			f.problem = fmt.Sprintf("not all of it is indexed, since the index is full at %d files; add smaller folders instead", mostFiles)
		}
	}
}

// walk reports whether there was room for all that it found. It follows no link.
func (s *scan) walk(parent string, entries []fs.DirEntry) bool {
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(parent, name)
		wanted := entry.IsDir() && !isBulky(name, entries) || isPlain(entry.Type()) && isDocument(name)
		switch {
		case !wanted || isUnseen(name) || s.hidden.hold(path) || s.ctx.Err() != nil:
		case entry.IsDir():
			s.enter(path)
		case len(s.stamps) >= mostFiles:
			s.full = true
		default:
			if info, err := entry.Info(); err == nil {
				s.stamps[path] = stampOf(info)
			} else if !errors.Is(err, fs.ErrNotExist) {
				s.stamps[path] = "" // reading it will say what is wrong
			}
		}
		if s.full {
			return false
		}
	}
	return true
}

func (s *scan) enter(path string) {
	s.entering(path, false)
	switch entries, err := os.ReadDir(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		if s.unlisted[path] = "this folder cannot be listed: " + reason(err); !errors.Is(err, fs.ErrPermission) {
			s.away = append(s.away, path)
		}
	case !hasAny(entries, "CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"):
		s.walk(path, entries)
	}
}

// record marks what is new or changed as waiting, and deletes what is gone.
func (s *scan) record(db *sql.DB, differing []folder) (changed bool, err error) {
	known, err := knownFiles(db)
	if err != nil {
		return false, err
	}
	var gone []int64
	for path, was := range known {
		stamp, found := s.stamps[path]
		switch problem, unlisted := s.unlisted[path]; {
		case found && stamp == was.stamp:
			delete(s.stamps, path)
		case unlisted && problem == was.problem:
			delete(s.unlisted, path)
		case !found && (unlisted || !s.away.hold(path) || s.hidden.hold(path)):
			gone = append(gone, was.id)
		}
	}
	if len(differing)+len(gone)+len(s.stamps)+len(s.unlisted) == 0 {
		return false, nil
	}
	return true, write(db, func(tx *batch) {
		for _, f := range differing {
			tx.do("INSERT OR REPLACE INTO folders VALUES (?, ?, ?)", f.path, f.mount, f.problem)
		}
		tx.do("DELETE FROM files WHERE id IN "+listed, list(gone))
		for _, path := range slices.Sorted(maps.Keys(s.stamps)) {
			tx.do("INSERT INTO files (path, stamp, waiting) VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET stamp = excluded.stamp, waiting = 1", path, s.stamps[path])
		}
		for path, problem := range s.unlisted {
			tx.do("INSERT INTO files (path, stamp, waiting, problem) VALUES (?, ?, 0, ?)", path, folderStamp, problem)
		}
	})
}

// folderStamp marks a row that stands for a folder which could not be listed.
const folderStamp = "folder"

func stampOf(info fs.FileInfo) string {
	return fmt.Sprintf("%d %d %o", info.Size(), info.ModTime().UnixNano(), info.Mode().Perm())
}

// reason words an error without its path.
func reason(err error) string {
	if detailed, ok := errors.AsType[*fs.PathError](err); ok {
		return detailed.Err.Error()
	}
	return err.Error()
}

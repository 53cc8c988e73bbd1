// Package mention finds the files that a user may mean after typing an @.
package mention

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
	"osagent/internal/tilde"
)

const (
	mostFound = 20
	// A search looks at so many names, or for so long, the shallowest first.
	mostEntries = 50_000
	patience    = 300 * time.Millisecond
	// mostDated bounds the matches whose time is looked up.
	mostDated = 5000
)

// bulky folders are listed, and not looked into.
var bulky = []string{"node_modules", "__pycache__", "venv", "vendor", "target"}

// Places says where to look.
type Places struct {
	Roots []string
	Home  string
	// Hidden lists real paths that are never named, except for what is in a root below one.
	Hidden []string
}

type match struct {
	protocol.Location
	rank, depth int
	changed     time.Time
}

type search struct {
	Places
	query   string
	matches []match
	seen    int
}

// Find returns the best matches for part of a name or the start of a full path. Given "", it returns the latest files.
func (p Places) Find(ctx context.Context, query string) []protocol.Location {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	found := make(chan []protocol.Location, 1)
	go func() { found <- p.find(ctx, query) }()
	select {
	case locations := <-found:
		return locations
	case <-time.After(10 * patience): // a network drive can hold up one read for minutes
		return []protocol.Location{}
	}
}

func (p Places) find(ctx context.Context, query string) []protocol.Location {
	if tilde.Leads(query) {
		query = p.Home + string(filepath.Separator) + query[min(len(query), 2):]
	}
	s := &search{Places: p, query: fold(query)}
	if volume := filepath.VolumeName(query); volume != "" || query != "" && os.IsPathSeparator(query[0]) {
		if volume == query {
			query += string(filepath.Separator)
		}
		folder, name := filepath.Split(query)
		folder, _ = filepath.Abs(folder)
		s.query = fold(name)
		s.list(ctx, place{root: folder, path: folder})
	} else {
		s.walk(ctx)
	}
	slices.SortStableFunc(s.matches, func(a, b match) int {
		if query == "" {
			return b.changed.Compare(a.changed)
		}
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.depth, b.depth), b.changed.Compare(a.changed), cmp.Compare(a.Path, b.Path))
	})
	locations := []protocol.Location{}
	for _, m := range s.matches {
		if len(locations) < mostFound && !slices.Contains(locations, m.Location) { // one root may lie in another
			locations = append(locations, m.Location)
		}
	}
	return locations
}

type place struct {
	root, path string
	depth      int
}

func (s *search) walk(ctx context.Context) {
	var queue []place
	for _, root := range s.Roots {
		queue = append(queue, place{root: root, path: root})
	}
	for i := 0; i < len(queue) && s.seen < mostEntries && (i < len(s.Roots) || ctx.Err() == nil); i++ {
		queue = append(queue, s.list(ctx, queue[i])...)
	}
}

// list notes a folder's matches, and returns the folders in it that are worth a look.
func (s *search) list(ctx context.Context, at place) (folders []place) {
	resolved := at.path // a walk follows no link
	if at.depth == 0 {
		resolved = sandbox.RealPath(at.path)
	}
	if info, err := os.Stat(at.path); err != nil || !info.IsDir() || s.hides(resolved) {
		return nil
	}
	folder, err := os.Open(at.path)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(max(mostEntries-s.seen, 1))
	s.seen += len(entries)
	for _, entry := range entries {
		path, dotted := filepath.Join(at.path, entry.Name()), entry.Name()[0] == '.'
		if dotted && !strings.HasPrefix(s.query, ".") {
			continue
		}
		if entry.IsDir() && !dotted && !slices.Contains(bulky, entry.Name()) {
			folders = append(folders, place{at.root, path, at.depth + 1})
		}
		rank, matches := rank(s.query, fold(entry.Name()), fold(path[len(at.root):]))
		if matches && !s.hides(filepath.Join(resolved, entry.Name())) {
			s.add(match{Location: protocol.Location{Path: path, Folder: entry.IsDir()}, rank: rank, depth: at.depth}, entry, len(s.matches) < mostDated || ctx.Err() == nil)
		}
	}
	return folders
}

func (s *search) add(m match, entry fs.DirEntry, dated bool) {
	link := entry.Type()&fs.ModeSymlink != 0
	if link && s.hides(sandbox.RealPath(m.Path)) {
		return
	}
	if dated || link {
		info, err := os.Stat(m.Path)
		if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
			return
		}
		m.Folder, m.changed = info.IsDir(), info.ModTime()
	}
	s.matches = append(s.matches, m)
}

func (p Places) hides(path string) bool {
	return slices.ContainsFunc(p.Hidden, func(hidden string) bool {
		return sandbox.Within(path, hidden) && !slices.ContainsFunc(p.Roots, func(root string) bool {
			return root != hidden && sandbox.Within(root, hidden) && sandbox.Within(path, root)
		})
	})
}

// fold makes names compare alike whatever their case, separators and way of storing accents.
func fold(text string) string { return strings.ToLower(norm.NFC.String(filepath.ToSlash(text))) }

// rank is lower for a better match. below is the name's path within its root.
func rank(query, name, below string) (int, bool) {
	for rank, matches := range []bool{
		name == query,
		strings.HasPrefix(name, query),
		strings.Contains(name, query),
		strings.Contains(query, "/") && strings.Contains(below, query),
		scattered(query, name),
		strings.Contains(query, "/") && scattered(query, below),
	} {
		if matches {
			return rank, true
		}
	}
	return 0, false
}

// scattered reports whether text holds the query's characters in order.
func scattered(query, text string) bool {
	for _, r := range strings.ReplaceAll(query, " ", "") {
		var found bool
		if _, text, found = strings.Cut(text, string(r)); !found {
			return false
		}
	}
	return true
}

package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// maxEntries is the most files and folders that one tree can have.
const maxEntries = 500_000

// ErrTooMany means that a folder has more than maxEntries.
var ErrTooMany = errors.New(Crowded.String())

// Scope says what to look at.
type Scope struct {
	Path string
	// Shallow leaves out what is in a folder.
	Shallow bool
	// Chosen means that the user picked the folder, so it is looked into whatever its name.
	Chosen bool
	// Skip lists paths to leave out.
	Skip []string
}

// Entry is a node and where it is.
type Entry struct {
	Path string
	*Node
}

// Tree is the result of a scan.
type Tree struct {
	// Root is nil if nothing is there.
	Root *Node
	// Loose lists the files that have no copy, and Gaps the folders not looked into.
	Loose, Gaps []Entry

	copiedBytes int64
	unlocked    []Change
	// settled is the time after which a change may not yet show in a file's times.
	settled time.Time
}

type scanner struct {
	ctx     context.Context
	skip    []string
	wholes  map[ID]Gap
	spare   chan struct{}
	entries atomic.Int64
	mutex   sync.Mutex
	tree    *Tree
}

// Scan looks at names and times, and reads no file. What has not changed since
// prior keeps its copy. The folders in wholes stay in one piece under any new name.
func Scan(ctx context.Context, scope Scope, prior *Node, wholes []Entry) (*Tree, error) {
	s := &scanner{ctx: ctx, skip: scope.Skip, wholes: map[ID]Gap{}, spare: make(chan struct{}, min(runtime.NumCPU(), 8)-1), tree: &Tree{settled: time.Now()}}
	for _, whole := range wholes {
		if whole.Gap == Regenerable {
			s.wholes[whole.ID] = whole.Gap
		}
	}
	state, err := Look(scope.Path)
	if err != nil || state.Kind == Absent {
		return s.tree, err
	}
	root := Node{Name: filepath.Base(scope.Path), State: state}
	switch {
	case state.Kind != Folder:
		s.tree.Root = keep(root, prior)
		s.gather(filepath.Dir(scope.Path), s.tree.Root)
	case scope.Shallow:
		s.tree.Root = &root
	default:
		s.tree.Root = s.folder(scope.Path, root, prior, scope.Chosen)
	}
	if err = ctx.Err(); s.entries.Load() > maxEntries {
		err = ErrTooMany
	}
	if err != nil {
		s.tree.Close()
	}
	return s.tree, err
}

// List returns the entries of a folder that was just looked at, in order of name.
func List(path string, folder State) ([]Node, error) { return list(path, folder.ID) }

// Look returns what is at path, without following a link there.
func Look(path string) (State, error) {
	state, err := statPath(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return State{}, nil
	} else if err != nil {
		return State{}, &fs.PathError{Op: "look at", Path: path, Err: err}
	}
	return state, nil
}

// keep returns prior if it still describes the entry.
func keep(entry Node, prior *Node) *Node {
	if prior != nil {
		was := prior.State
		if !was.Copied() { // holding it by a link changes this time
			was.Changed = entry.Changed
		}
		if was.Hash, was.Attributes = (Hash{}), ""; was == entry.State {
			return prior
		}
	}
	return &Node{Name: entry.Name, State: entry.State}
}

func (s *scanner) folder(path string, self Node, prior *Node, chosen bool) *Node {
	if !chosen && self.Gap == NoGap && (s.wholes[self.ID] != NoGap || slices.Contains(regenerableNames, self.Name)) {
		self.Gap = Regenerable
	}
	var entries []Node
	if self.Gap == NoGap && s.ctx.Err() == nil && s.entries.Load() <= maxEntries {
		var err error
		if entries, err = list(path, self.ID); errors.Is(err, fs.ErrPermission) && s.unlock(path, self.State) {
			entries, err = list(path, self.ID)
		}
		switch {
		case err != nil:
			self.Gap = Unreadable
		case chosen:
		case has(entries, environmentMarker):
			markEnvironment(entries, prior)
		case !plain(prior, self) && has(entries, cacheMarker):
			self.Gap = Regenerable
		}
	}
	if self.Gap != NoGap {
		node := keep(self, prior)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.tree.Gaps = append(s.tree.Gaps, Entry{path, node})
		return node
	}
	children := s.children(path, entries, prior)
	if prior != nil && keep(self, prior) == prior && slices.Equal(children, prior.Children) {
		return prior
	}
	return &Node{Name: self.Name, State: self.State, Children: children}
}

// plain reports whether a folder was looked into last time. A marker does not end that.
func plain(prior *Node, folder Node) bool {
	return prior != nil && prior.untouched(folder.State) && prior.Gap == NoGap
}

func markEnvironment(entries []Node, prior *Node) {
	for i, entry := range entries {
		if entry.Kind == Folder && slices.Contains(environmentFolders, entry.Name) && !plain(prior.child(entry.Name), entry) {
			entries[i].Gap = Regenerable
		}
	}
}

// unlock opens a folder of the user's own that they cannot enter, as a careless chmod -R 644 leaves it.
func (s *scanner) unlock(path string, folder State) bool {
	const enter = 0o500
	if now, _ := Look(path); now != folder || folder.Mode&enter == enter || os.Chmod(path, folder.Mode|enter) != nil {
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.tree.unlocked = append(s.tree.unlocked, Change{Path: path, Before: folder})
	return true
}

// Close gives back their modes to the folders that had to be opened. Call it after Copy and Pin.
func (t *Tree) Close() {
	for _, folder := range slices.Backward(t.unlocked) {
		if now, _ := Look(folder.Path); now.untouched(folder.Before) {
			_ = os.Chmod(folder.Path, folder.Before.Mode)
		}
	}
	t.unlocked = nil
}

func (s *scanner) children(path string, entries []Node, prior *Node) []*Node {
	for _, skipped := range s.skip {
		if folder, name := filepath.Split(skipped); len(folder) <= len(path)+1 && filepath.Clean(folder) == path {
			entries = slices.DeleteFunc(entries, func(entry Node) bool { return entry.Name == name })
		}
	}
	s.entries.Add(int64(len(entries)))
	children := make([]*Node, len(entries))
	var group sync.WaitGroup
	for i := range entries {
		was := prior.child(entries[i].Name)
		if entries[i].Kind != Folder {
			children[i] = keep(entries[i], was)
			continue
		}
		descend := func() { children[i] = s.folder(filepath.Join(path, entries[i].Name), entries[i], was, false) }
		select {
		case s.spare <- struct{}{}:
			group.Go(func() { descend(); <-s.spare })
		default:
			descend()
		}
	}
	group.Wait()
	s.gather(path, children...)
	return children
}

func (s *scanner) gather(folder string, nodes ...*Node) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, node := range nodes {
		if node.Copied() {
			s.tree.copiedBytes += node.Size
		} else if node.Kind == File {
			s.tree.Loose = append(s.tree.Loose, Entry{filepath.Join(folder, node.Name), node})
		}
	}
}

// errReplaced means that something else has taken a name since it was listed.
var errReplaced = errors.New("it was replaced while it was being read")

// Join returns one tree with the loose files and gaps of many, so that they share a budget.
func Join(trees []*Tree) *Tree {
	joined := &Tree{settled: time.Now()}
	for _, tree := range trees {
		joined.Loose, joined.Gaps = append(joined.Loose, tree.Loose...), append(joined.Gaps, tree.Gaps...)
		joined.copiedBytes += tree.copiedBytes
		if tree.settled.Before(joined.settled) {
			joined.settled = tree.settled
		}
	}
	return joined
}

package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Vault holds the contents that states refer to. A small file is copied, once for
// each content, into "copies". A large one is pinned in "pins", which takes no room
// until the original goes.
type Vault struct {
	dir string
	// clones remembers, by device, whether its files can be cloned into the vault.
	clones sync.Map
}

// NewVault uses a folder, which it creates when there is something to keep.
func NewVault(dir string) *Vault { return &Vault{dir: dir} }

// Budget bounds copying, in bytes.
type Budget struct {
	// File is the largest file to copy.
	File int64
	// Tree is for all of one tree's files, smallest first.
	Tree int64
	// Room is how much the vault may grow.
	Room int64
}

const (
	// smallFile is the size up to which a file is copied even where it could be
	// cloned, and gets a second Tree's worth, so that photos do not crowd out notes.
	smallFile = 1 << 20
	// readAtOnce is the size up to which a file is read only once.
	readAtOnce = 1 << 20
)

func (v *Vault) copyPath(key string) string { return filepath.Join(v.dir, "copies", key[:2], key[2:]) }

// Copy copies a tree's loose files as far as the budget goes, and returns how many
// files that was and by how many bytes the vault grew. One that fails stays loose.
func (v *Vault) Copy(ctx context.Context, tree *Tree, budget Budget) (files int, grown int64) {
	slices.SortFunc(tree.Loose, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Size, b.Size), cmp.Compare(a.ID.Inode, b.ID.Inode))
	})
	var chosen []Entry
	for _, file := range tree.Loose {
		limit := budget.Tree
		if file.Size <= smallFile {
			limit *= 2
		}
		if file.Size > min(budget.File, budget.Room) || tree.copiedBytes+file.Size > limit {
			break
		}
		if file.Gap == NoGap && (file.Size <= smallFile || !v.canClone(file)) {
			chosen, tree.copiedBytes, budget.Room = append(chosen, file), tree.copiedBytes+file.Size, budget.Room-file.Size
		}
	}
	var next, added atomic.Int64
	var group sync.WaitGroup
	for range min(len(chosen), runtime.NumCPU(), 8) {
		group.Go(func() {
			var buffer []byte
			for i := next.Add(1) - 1; i < int64(len(chosen)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				added.Add(v.copyFile(chosen[i].Path, &chosen[i].State, tree.settled, &buffer))
			}
		})
	}
	group.Wait()
	before := len(tree.Loose)
	tree.Loose = slices.DeleteFunc(tree.Loose, func(file Entry) bool { return file.Copied() })
	return before - len(tree.Loose), added.Load()
}

// copyFile sets the state's Hash if it succeeds, and returns how much the vault grew.
func (v *Vault) copyFile(path string, state *State, settled time.Time, buffer *[]byte) (grown int64) {
	file, err := openFile(path, state.ID)
	if err != nil {
		return 0
	}
	defer file.Close()
	copied, size := *state, state.Size
	copied.Attributes = readAttributes(file)
	var source io.Reader = file
	if size <= readAtOnce {
		*buffer = slices.Grow((*buffer)[:0], int(size))[:size]
		_, err = io.ReadFull(file, *buffer)
		copied.Hash, source = sha256.Sum256(*buffer), bytes.NewReader(*buffer)
	} else if copied.Hash, err = hashOf(io.Discard, file); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err == nil {
		grown, err = v.store(copied, source)
	}
	if err != nil {
		return 0
	}
	// Clocks tick coarsely, so a write in the same tick would leave the times as they are.
	tick := 20 * time.Millisecond
	if copied.Changed%int64(10*time.Millisecond) == 0 {
		tick = 2 * time.Second
	}
	if copied.Changed > settled.Add(-tick).UnixNano() {
		copied.Changed = 0
	}
	*state = copied
	return grown
}

func hashOf(to io.Writer, from io.Reader) (hash Hash, err error) {
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(sum, to), from)
	return Hash(sum.Sum(nil)), err
}

// copyChecked fails unless what it copies is the state's content.
func copyChecked(to io.Writer, from io.Reader, state State) error {
	hash, err := hashOf(to, from)
	if err == nil && hash != state.Hash {
		return errors.New("its saved copy is damaged")
	}
	return err
}

func (v *Vault) store(state State, source io.Reader) (grown int64, err error) {
	path := v.copyPath(state.Key())
	write := func(file *os.File) error {
		if inMemory, ok := source.(*bytes.Reader); ok {
			_, err := inMemory.WriteTo(file)
			return err
		}
		return copyChecked(file, source, state)
	}
	// A new copy is written in place, since one cut short is known by its size.
	if err = create(path, write); errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = create(path, write)
		}
	}
	if !errors.Is(err, fs.ErrExist) {
		return state.Size, err
	}
	if info, err := os.Stat(path); err == nil && info.Size() == state.Size {
		return 0, nil
	}
	temporary := path + "." + rand.Text()
	if err = create(temporary, write); err == nil {
		err = os.Rename(temporary, path)
	}
	return 0, err // whoever began it has counted it
}

// create makes a new private file, and removes it again if fill fails.
func create(path string, fill func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(file), file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// Open returns the content of a file as it was.
func (v *Vault) Open(state State) (*os.File, error) {
	path, _ := v.find(state)
	if path == "" || state.Kind != File {
		return nil, fs.ErrNotExist
	}
	return os.Open(path)
}

// Has reports whether the vault can give back the content of a file or a whole folder.
func (v *Vault) Has(state State) bool {
	path, _ := v.find(state)
	return path != ""
}

// find returns where the content is, or "".
func (v *Vault) find(state State) (string, Hold) {
	if state.Copied() {
		if info, err := os.Stat(v.copyPath(state.Key())); err == nil && info.Size() == state.Size {
			return v.copyPath(state.Key()), Safe
		}
	}
	for _, hold := range []Hold{Safe, Linked} {
		path := v.pinPath(hold, state.identity())
		// A linked file that was overwritten in place no longer matches.
		if pinned, err := Look(path); err == nil && pinned.Kind == state.Kind && (hold == Safe && pinned.Size == state.Size || pinned.SameContent(state)) {
			return path, hold
		}
	}
	return "", Unheld
}

// Portable returns where a state's content is, or "", and the name, with slashes, that a copy of it needs in another vault.
func (v *Vault) Portable(state State) (name, path string) {
	if state.Kind != File && !state.whole() {
		return "", ""
	}
	path, hold := v.find(state)
	there := path
	if hold == Linked { // a copy is no longer the user's file, and may not keep its time
		there = v.pinPath(Safe, state.identity())
	}
	name, _ = filepath.Rel(v.dir, there) // it is inside
	return filepath.ToSlash(name), path
}

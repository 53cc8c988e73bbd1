package snapshot

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Hold is how well a file is protected.
type Hold int

// The holds, from worst to best.
const (
	// Unheld files can be followed through a move, and nothing more.
	Unheld Hold = iota
	// Linked files survive a delete, but not being overwritten in place.
	Linked
	// Safe files have a copy or a clone.
	Safe
)

var pinPrefixes = map[Hold]string{Linked: "link-", Safe: "own-"}

func (v *Vault) pinsDir() string { return filepath.Join(v.dir, "pins") }

func (v *Vault) pinPath(hold Hold, identity string) string {
	return filepath.Join(v.pinsDir(), pinPrefixes[hold]+identity)
}

// canClone tries it once for each disk.
func (v *Vault) canClone(file Entry) bool {
	if can, known := v.clones.Load(file.ID.Device); known {
		return can.(bool)
	}
	source, err := openFile(file.Path, file.ID)
	if err != nil || os.MkdirAll(v.pinsDir(), 0o700) != nil {
		return false
	}
	defer source.Close()
	trial := filepath.Join(v.pinsDir(), rand.Text())
	defer os.Remove(trial)
	can := clone(source, trial) == nil
	v.clones.Store(file.ID.Device, can)
	return can
}

// Exposed is a file or folder that is less than Safe.
type Exposed struct {
	Entry
	Hold Hold
}

// Pin clones or links a tree's loose files, and returns what is still exposed.
// Regenerable folders are not the user's work, so they are left out.
func (v *Vault) Pin(tree *Tree) []Exposed {
	var exposed []Exposed
	for _, folder := range tree.Gaps {
		if folder.Gap != Regenerable {
			exposed = append(exposed, Exposed{Entry: folder})
		}
	}
	if len(tree.Loose) == 0 {
		return exposed
	}
	pinned := map[string]Hold{}
	_ = os.MkdirAll(v.pinsDir(), 0o700) // if not, each file is Unheld
	for _, pin := range v.pins() {
		pinned[pin.key] = max(pinned[pin.key], pin.hold)
	}
	for _, file := range tree.Loose {
		hold := pinned[file.identity()]
		if hold == Unheld {
			hold = v.pin(file, file.identity())
		}
		if hold != Safe && !file.Copied() {
			exposed = append(exposed, Exposed{file, hold})
		}
	}
	return exposed
}

func (v *Vault) pin(file Entry, identity string) Hold {
	if file.Gap != NoGap {
		return Unheld
	}
	if v.canClone(file) {
		if source, err := openFile(file.Path, file.ID); err == nil {
			defer source.Close()
			temporary := filepath.Join(v.pinsDir(), rand.Text())
			if clone(source, temporary) == nil && os.Rename(temporary, v.pinPath(Safe, identity)) == nil {
				return Safe
			}
		}
	}
	path := v.pinPath(Linked, identity)
	if err := os.Link(file.Path, path); errors.Is(err, fs.ErrExist) {
		return Linked
	} else if err != nil {
		return Unheld
	}
	if linked, _ := Look(path); linked.ID != file.ID {
		_ = os.Remove(path)
		return Unheld
	}
	return Linked
}

// object is one thing in the vault.
type object struct {
	key  string
	path string
	hold Hold
}

func (v *Vault) pins() []object {
	var pins []object
	for _, name := range names(v.pinsDir()) {
		pin := object{path: filepath.Join(v.pinsDir(), name)}
		for hold, prefix := range pinPrefixes {
			if key, found := strings.CutPrefix(name, prefix); found {
				pin.key, pin.hold = key, hold
			}
		}
		pins = append(pins, pin)
	}
	return pins
}

func names(folder string) []string {
	file, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer file.Close()
	found, _ := file.Readdirnames(-1)
	return found
}

// SweepPins removes the pins that are not wanted.
func (v *Vault) SweepPins(wanted map[string]bool) {
	for _, pin := range v.pins() {
		if pin.key == "" || !wanted[pin.key] {
			removeAll(pin.path)
		}
	}
}

// HasPins reports whether there is anything for SweepPins to look at.
func (v *Vault) HasPins() bool { return len(names(v.pinsDir())) > 0 }

// SweepCopies removes the copies that are not wanted, and returns the size of the rest.
func (v *Vault) SweepCopies(wanted map[string]bool) (bytes int64) {
	copies := filepath.Join(v.dir, "copies")
	for _, folder := range names(copies) {
		for _, name := range names(filepath.Join(copies, folder)) {
			if path := filepath.Join(copies, folder, name); !wanted[folder+name] {
				_ = os.Remove(path)
			} else if info, err := os.Stat(path); err == nil {
				bytes += info.Size()
			}
		}
	}
	return bytes
}

// Weight returns the room that a state's content takes in the vault alone.
func (v *Vault) Weight(state State) (bytes int64) {
	path, hold := v.find(state)
	if path == "" {
		return 0
	}
	return object{path: path, hold: hold}.weight()
}

// PinnedBytes returns the room that all pins take.
func (v *Vault) PinnedBytes() (bytes int64) {
	for _, pin := range v.pins() {
		bytes += pin.weight()
	}
	return bytes
}

func (o object) weight() (bytes int64) {
	if o.hold == Linked && linkCount(o.path) > 1 {
		return 0
	}
	_ = filepath.WalkDir(o.path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}

// removeAll also gets into folders that are marked read-only.
func removeAll(path string) {
	if os.RemoveAll(path) == nil {
		return
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(path)
}

// Keys adds the keys of a tree's contents to a set.
func (n *Node) Keys(keys map[string]bool) {
	if n == nil {
		return
	}
	if n.Kind == File {
		keys[n.Key()] = true
	}
	for _, child := range n.Children {
		child.Keys(keys)
	}
}

// Package claims is a board on which processes say which folders they are working in.
// A claim is a note and a file lock, so one whose process has died is known for that,
// and its note tells the next comer what to finish.
package claims

import (
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"osagent/backend/internal/sandbox"
	"osagent/internal/atomicfile"
)

// Board holds claims whose notes are of type Note.
type Board[Note any] struct{ dir string }

// NewBoard uses a folder, which it creates on first use.
func NewBoard[Note any](dir string) Board[Note] { return Board[Note]{dir} }

// Claim is one entry on a board.
type Claim[Note any] struct {
	ID      string
	Folders []string
	// Exclusive claims are leases: no two that overlap exist at once.
	Exclusive bool
	// Alive is false once the process that posted it has gone.
	Alive bool

	board Board[Note]
	// lock is set for a claim that this process holds.
	lock *flock.Flock
}

// Overlaps reports whether one of the folders is in, or holds, one of the claim's.
func (c *Claim[Note]) Overlaps(folders ...string) bool {
	return slices.ContainsFunc(c.Folders, func(a string) bool {
		return slices.ContainsFunc(folders, func(b string) bool { return sandbox.Within(a, b) || sandbox.Within(b, a) })
	})
}

func (c *Claim[Note]) file(kind string) string { return filepath.Join(c.board.dir, c.ID+"."+kind) }

// locked runs work with no other process reading or changing the board.
func (b Board[Note]) locked(work func() error) error {
	if err := os.MkdirAll(b.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(b.dir, "board"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

// List returns every claim.
func (b Board[Note]) List() (claims []*Claim[Note], err error) {
	err = b.locked(func() error {
		claims, err = b.list()
		return err
	})
	return claims, err
}

func (b Board[Note]) list() ([]*Claim[Note], error) {
	entries, err := os.ReadDir(b.dir)
	var claims []*Claim[Note]
	for _, entry := range entries {
		id, isClaim := strings.CutSuffix(entry.Name(), ".claim")
		if !isClaim {
			continue
		}
		claim := &Claim[Note]{ID: id, board: b}
		if read(claim.file("claim"), claim) != nil { // cut short by a power failure
			claim.remove()
			continue
		}
		probe := flock.New(claim.file("lock"))
		free, _ := probe.TryLock()
		_ = probe.Close()
		claim.Alive = !free
		claims = append(claims, claim)
	}
	return claims, err
}

// Post adds a claim that shuts nobody out.
func (b Board[Note]) Post(folders []string, note Note) (*Claim[Note], error) {
	claim := &Claim[Note]{ID: rand.Text(), Folders: folders, board: b}
	return claim, b.locked(func() error {
		if err := claim.Write(note); err != nil {
			return err
		}
		return claim.post()
	})
}

func (c *Claim[Note]) post() error {
	err := c.take()
	if err == nil {
		err = write(c.file("claim"), c)
	}
	if err != nil {
		c.remove()
	}
	return err
}

func (c *Claim[Note]) take() error {
	c.lock = flock.New(c.file("lock"))
	return c.lock.Lock()
}

// Lease waits until no other lease overlaps the folders, calling waiting if it must.
// A dead process's lease is first taken over and given to finish. If that fails,
// it stays for another try.
func (b Board[Note]) Lease(ctx context.Context, folders []string, waiting func(), finish func(*Claim[Note]) error) (*Claim[Note], error) {
	lease := &Claim[Note]{ID: rand.Text(), Folders: folders, Exclusive: true, board: b}
	for told := false; ctx.Err() == nil; {
		var other *Claim[Note]
		err := b.locked(func() error {
			claims, err := b.list()
			i := slices.IndexFunc(claims, func(c *Claim[Note]) bool { return c.Exclusive && c.Overlaps(folders...) })
			if err != nil {
				return err
			} else if i < 0 {
				return lease.post()
			} else if other = claims[i]; !other.Alive {
				return other.take()
			}
			return nil
		})
		switch {
		case err != nil || other == nil:
			return lease, err
		case !other.Alive:
			if err := finish(other); err != nil {
				other.Abandon()
				return nil, err
			}
			other.Release()
		default:
			if !told && waiting != nil {
				waiting()
			}
			told = true
			time.Sleep(10 * time.Millisecond)
		}
	}
	return nil, ctx.Err()
}

// Write replaces the claim's note.
func (c *Claim[Note]) Write(note Note) error { return write(c.file("note"), note) }

// Read returns the claim's note, if it has a whole one.
func (c *Claim[Note]) Read() (note Note, found bool) {
	err := read(c.file("note"), &note)
	return note, err == nil
}

// AskToEnd leaves a request that the holder finds with AskedToEnd.
func (c *Claim[Note]) AskToEnd() error {
	return c.board.locked(func() error {
		if _, err := os.Stat(c.file("claim")); err != nil {
			return nil // it has ended
		}
		return os.WriteFile(c.file("end"), nil, 0o600)
	})
}

// AskedToEnd reports whether anyone has called AskToEnd.
func (c *Claim[Note]) AskedToEnd() bool {
	_, err := os.Stat(c.file("end"))
	return err == nil
}

// Abandon lets go of a claim as a crash would, so that another finishes its work.
func (c *Claim[Note]) Abandon() { _ = c.lock.Close() }

// Release removes a claim that is ours or dead.
func (c *Claim[Note]) Release() {
	if c.board.locked(func() error { c.remove(); return nil }) != nil {
		c.remove()
	}
}

func (c *Claim[Note]) remove() {
	if c.lock != nil {
		_ = c.lock.Close()
	}
	for _, kind := range []string{"claim", "note", "end", "lock"} {
		_ = os.Remove(c.file(kind))
	}
}

func write[Value any](path string, value Value) error {
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(gob.NewEncoder(file).Encode(value), file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return err
	}
	return atomicfile.Rename(file.Name(), path)
}

func read[Value any](path string, value *Value) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return gob.NewDecoder(file).Decode(value)
}

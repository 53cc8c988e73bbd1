// Package undo keeps the history of what runs did to files, and takes it back. It
// checkpoints around each step that can write, whatever does the writing.
//
// Everything is in one folder, apart from the chats, so that a long delete never
// holds up their log and the whole can be thrown away. Three locks order the work:
// a lease on the folders, then the vault's lock, then the database's own.
package undo

import (
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"gorm.io/gorm"

	"osagent/backend/internal/claims"
	"osagent/backend/internal/config"
	"osagent/backend/internal/database"
	"osagent/backend/internal/snapshot"
)

// Limits bound the room that undo takes, in bytes.
type Limits struct {
	// File is the largest file to copy, and Folder how much of one folder to copy.
	File, Folder int64
	// Quota bounds all copies together. Floor is the room to leave free on the disk.
	Quota, Floor int64
	// Keep is how long a run can be undone.
	Keep time.Duration
}

// LimitsOf returns those of the settings.
func LimitsOf(set config.Undo) Limits {
	bytes := func(megabytes int) int64 { return int64(megabytes) << 20 }
	return Limits{
		File: bytes(set.MaxFileMB), Folder: bytes(set.MaxFolderMB), Quota: bytes(set.QuotaMB), Floor: bytes(set.MinFreeMB),
		Keep: time.Duration(set.KeepDays) * 24 * time.Hour,
	}
}

// History is safe for concurrent use, also beside other processes'.
type History struct {
	dir     string
	limits  func() Limits
	vault   *snapshot.Vault
	board   claims.Board[note]
	indexes *indexes
	// guards holds the Guard of each Watch of ours, by its claim's id.
	guards sync.Map

	mutex sync.Mutex
	db    *gorm.DB
}

// Open touches nothing until there is something to record. It asks for the limits at each use.
func Open(dir string, limits func() Limits) *History {
	return &History{
		dir: dir, limits: limits, vault: snapshot.NewVault(dir),
		board: claims.NewBoard[note](filepath.Join(dir, "claims")), indexes: &indexes{dir: filepath.Join(dir, "folders"), cached: map[string]*index{}},
	}
}

// Close closes the database.
func (h *History) Close() error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.db == nil {
		return nil
	}
	return database.Close(h.db)
}

//go:embed migrations/*.sql
var migrationFiles embed.FS

// DatabasePath returns where the history in dir has its database.
func DatabasePath(dir string) string { return filepath.Join(dir, "history.db") }

func (h *History) databasePath() string { return DatabasePath(h.dir) }

// empty reports whether nothing has ever been recorded.
func (h *History) empty() bool {
	_, err := os.Stat(h.databasePath())
	return err != nil
}

func (h *History) database() (*gorm.DB, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.db != nil {
		return h.db, nil
	}
	err := os.MkdirAll(h.dir, 0o700)
	if err == nil {
		h.db, err = database.File{
			Name: "The undo history", Path: h.databasePath(), Lock: filepath.Join(h.dir, "history.lock"), Migrations: database.Migrations(migrationFiles),
			Lost: "Earlier runs can no longer be undone; new ones can.", // part of a run's history would undo it wrongly
		}.Open()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the undo history %s: %w", h.databasePath(), err)
	}
	return h.db, nil
}

func (h *History) transaction(work func(*gorm.DB) error) error {
	db, err := h.database()
	if err != nil {
		return err
	}
	return db.Transaction(work)
}

// usingVault runs work with no sweep under way. By its end, whatever it has put in
// the vault must be named in an index, a claim's note or the database.
func (h *History) usingVault(work func() error) error {
	lock := flock.New(filepath.Join(h.dir, "vault.lock"))
	if err := lock.RLock(); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

// note is what a claim says, so that another process can finish its work.
type note struct {
	// Origin is whose step or background job it is.
	Origin Origin
	// Places are the ones being watched.
	Places []place
	// Restore is set while an undo or a redo is carried out.
	Restore *restore
}

type claim = claims.Claim[note]

// lease waits for the folders, and first finishes what a crash left half done in them.
func (h *History) lease(ctx context.Context, folders []string, waiting func()) (*claim, error) {
	return h.board.Lease(ctx, folders, waiting, func(dead *claim) error {
		switch left, found := dead.Read(); {
		case !found:
			return nil
		case left.Restore != nil:
			return h.usingVault(func() error {
				_, err := h.carryOut(left.Restore)
				return err
			})
		default:
			return h.recoverStep(dead.ID, left)
		}
	})
}

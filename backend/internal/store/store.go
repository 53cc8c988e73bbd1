// Package store keeps chats and their append-only logs in SQLite. Several
// processes may have it open at once.
package store

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/glebarez/sqlite"
	"github.com/gofrs/flock"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"osagent/internal/datadir"
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db *gorm.DB
}

// Without _txlock=immediate, two processes' read-then-write transactions fail
// instead of queueing. In WAL mode, synchronous(NORMAL) loses nothing when a
// process dies; a power cut may lose the last steps, but corrupts nothing.
const options = "?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)"

// Open opens the data folder's database, creating or migrating it as needed.
func Open(dir datadir.Dir) (*Store, error) {
	store, err := openFile(dir, migrations())
	if err != nil {
		return nil, fmt.Errorf("cannot open the chat database %s: %w", dir.Database(), err)
	}
	return store, nil
}

func openFile(dir datadir.Dir, steps []string) (*Store, error) {
	// Turning a new file to WAL ignores the busy timeout, and a backup must not
	// race another process's migration.
	lock := flock.New(dir.Runtime("database.lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	path := dir.Database()
	// Created here for its mode, which SQLite gives to its other files too. An existing
	// file is not touched: closing it would drop this process's SQLite locks.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close()
	}
	return open("file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), path, steps)
}

// InMemory returns a store that forgets everything when it is closed.
func InMemory() (*Store, error) { return open("file::memory:", "", migrations()) }

func open(name, path string, steps []string) (*Store, error) {
	db, err := gorm.Open(sqlite.Open(name+options), &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true})
	if err != nil {
		return nil, err
	}
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // SQLite has one writer, and memory belongs to one connection
	if err := migrate(db, path, steps); err != nil {
		_ = pool.Close()
		return nil, err
	}
	return &Store{db: db}, nil
}

// Close closes the database.
func (s *Store) Close() error {
	pool, err := s.db.DB()
	if err != nil {
		return err
	}
	return pool.Close()
}

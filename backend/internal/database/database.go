// Package database opens SQLite files that several processes may share, and migrates them.
package database

import (
	"net/url"
	"os"
	"path/filepath"

	"github.com/glebarez/sqlite"
	"github.com/gofrs/flock"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// Without _txlock=immediate, two processes' read-then-write transactions fail
// instead of queueing. In WAL mode, synchronous(NORMAL) loses nothing when a
// process dies; a power cut may lose the last steps, but corrupts nothing.
const options = "?_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)"

// Open opens a database, creating or migrating it as needed.
func Open(path, lockPath string, migrations []string) (*gorm.DB, error) {
	// Turning a new file to WAL ignores the busy timeout, and a backup must not
	// race another process's migration.
	lock := flock.New(lockPath)
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	// Created here for its mode, which SQLite gives to its other files too. An existing
	// file is not touched: closing it would drop this process's SQLite locks.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close()
	}
	return open("file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), path, migrations)
}

// InMemory returns a database that forgets everything when it is closed.
func InMemory(migrations []string) (*gorm.DB, error) { return open("file::memory:", "", migrations) }

func open(name, path string, migrations []string) (*gorm.DB, error) {
	db, err := gorm.Open(sqlite.Open(name+options), &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true})
	if err != nil {
		return nil, err
	}
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // SQLite has one writer, and memory belongs to one connection
	if err := migrate(db, path, migrations); err != nil {
		_ = pool.Close()
		return nil, err
	}
	return db, nil
}

// Close closes a database.
func Close(db *gorm.DB) error {
	pool, err := db.DB()
	if err != nil {
		return err
	}
	return pool.Close()
}

// Package database opens SQLite files that several processes may share, migrates them, and
// sets aside those that are damaged.
package database

import (
	"database/sql"
	"net/url"
	"os"
	"path/filepath"

	"github.com/glebarez/sqlite"
	"github.com/gofrs/flock"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"osagent/internal/datadir"
)

// Without _txlock=immediate, two processes' read-then-write transactions fail
// instead of queueing. In WAL mode, synchronous(NORMAL) loses nothing when a
// process dies; a power cut may lose the last steps, but corrupts nothing.
const options = "?_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)"

// File is a database on disk.
type File struct {
	// Name starts a sentence about it. Lock is the file that is locked while it is being opened.
	Name, Path, Lock string
	Migrations       []string
	// Scrub has what is deleted overwritten.
	Scrub bool
	// Lost tells the user what it means that a damaged file was replaced by an empty one.
	Lost string
	// Salvaged, if set, has the new file get the rows that can still be read. It puts right
	// what the missing ones leave wrong, and says what was saved.
	Salvaged func(tx *gorm.DB) (string, error)
}

// Open opens the database, creating or migrating it as needed. One that has shown itself to be
// damaged, now or earlier, is first set aside, unless it is open elsewhere. No other is checked.
func (f File) Open() (*gorm.DB, error) {
	// Turning a new file to WAL ignores the busy timeout, and a backup must not
	// race another process's migration.
	lock := flock.New(f.Lock)
	if err := lock.Lock(); err != nil {
		return nil, datadir.Explain(err)
	}
	defer lock.Close()
	if _, err := os.Stat(f.suspicion()); err == nil {
		if err := f.mend(); err != nil {
			return nil, err
		}
	}
	create(f.Path)
	db, err := f.connect(uri(f.Path))
	if !IsDamage(err) {
		return db, err
	} else if err := f.mend(); err != nil {
		return nil, err
	}
	return f.connect(uri(f.Path))
}

// inUse is shared by all who have the database open.
func (f File) inUse() *flock.Flock { return flock.New(f.Lock + ".users") }

// create is for the file's mode, which SQLite gives to its other files too. An existing
// file is not touched: closing it would drop this process's SQLite locks.
func create(path string) {
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		_ = file.Close()
	}
}

func uri(path string) string { return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() }

// InMemory returns a database that forgets everything when it is closed.
func InMemory(migrations []string) (*gorm.DB, error) {
	return File{Migrations: migrations}.connect("file::memory:")
}

func (f File) connect(name string) (*gorm.DB, error) {
	if name += options; f.Scrub {
		name += "&_pragma=secure_delete(1)"
	}
	through := &connector{file: f, name: name, inUse: f.inUse()}
	if f.Lock != "" {
		if err := through.inUse.RLock(); err != nil {
			return nil, datadir.Explain(err)
		}
	}
	pool := sql.OpenDB(through)
	pool.SetMaxOpenConns(1) // SQLite has one writer, and memory belongs to one connection
	db, err := gorm.Open(sqlite.Dialector{Conn: pool}, &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true})
	if err == nil {
		err = migrate(db, f.Path, f.Migrations)
	}
	if err != nil {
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

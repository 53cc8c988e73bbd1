// Package store keeps chats and their append-only logs in SQLite. Several
// processes may have it open at once.
package store

import (
	"embed"
	"fmt"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/database"
	"osagent/internal/datadir"
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db *gorm.DB
}

//go:embed migrations/*.sql
var migrationFiles embed.FS

func migrations() []string { return database.Migrations(migrationFiles) }

// Open opens the data folder's database, creating or migrating it as needed.
func Open(dir datadir.Dir) (*Store, error) {
	store, err := openFile(dir, migrations())
	if err != nil {
		return nil, fmt.Errorf("cannot open the chat database %s: %w", dir.Database(), err)
	}
	return store, nil
}

func openFile(dir datadir.Dir, steps []string) (*Store, error) {
	db, err := file(dir, steps).Open()
	return &Store{db: db}, err
}

// Exclude is as in database.File. Whoever has one of the other databases open has this one open too.
func Exclude(dir datadir.Dir, patience time.Duration) (release func(), err error) {
	return file(dir, nil).Exclude(patience)
}

func file(dir datadir.Dir, steps []string) database.File {
	return database.File{
		Name: "The chat database", Path: dir.Database(), Lock: dir.Runtime("database.lock"), Migrations: steps, Salvaged: salvaged, Scrub: true,
		Lost: "Nothing in it could be read, so chats, automations and grants start anew. Your settings, memory files and skills are unharmed.",
	}
}

// InMemory returns a store that forgets everything when it is closed.
func InMemory() (*Store, error) {
	db, err := database.InMemory(migrations())
	return &Store{db: db}, err
}

// DB is for the packages that keep tables of their own beside the chats.
func (s *Store) DB() *gorm.DB { return s.db }

// Close closes the database.
func (s *Store) Close() error { return database.Close(s.db) }

package database

import (
	"fmt"
	"io/fs"
	"os"
	"time"

	"gorm.io/gorm"

	"osagent/internal/datadir"
)

// Migrations returns the scripts in a "migrations" folder, in the order of their numbers. A database's
// user_version is how many of them it has had. A released script never changes.
func Migrations(embedded fs.FS) []string {
	names, _ := fs.Glob(embedded, "migrations/*.sql") // embedded, so neither call can fail
	scripts := make([]string, len(names))
	for i, name := range names {
		script, _ := fs.ReadFile(embedded, name)
		scripts[i] = string(script)
	}
	return scripts
}

// migrate backs the database up beside path, then applies every missing step or none.
func migrate(db *gorm.DB, path string, steps []string) error {
	var version int
	if err := db.Raw("PRAGMA user_version").Scan(&version).Error; err != nil {
		return err
	}
	if version > len(steps) {
		return newer(version, len(steps))
	}
	if version == len(steps) {
		return nil
	}
	if version > 0 {
		if err := backUp(db, fmt.Sprintf("%s.v%d-%s.bak", path, version, time.Now().Format("20060102-150405.000"))); err != nil {
			return fmt.Errorf("backing it up before an upgrade: %w", err)
		}
	}
	return db.Transaction(func(tx *gorm.DB) error { return apply(tx, steps, version) })
}

func apply(tx *gorm.DB, steps []string, version int) error {
	for i, script := range steps[version:] {
		if err := tx.Exec(script).Error; err != nil {
			return fmt.Errorf("migration %d: %w", version+i+1, err)
		}
	}
	return tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(steps))).Error
}

func newer(version, known int) error {
	return fmt.Errorf("it was written by a newer OSagent (format %d; this one reads up to %d), and is left as it is. Update OSagent, or set %s to another folder to start afresh", version, known, datadir.Variable)
}

func backUp(db *gorm.DB, path string) error {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	err := db.Exec("VACUUM INTO ?", path).Error
	if err != nil {
		_ = os.Remove(path) // half a backup is none, and may have filled the disk
	}
	return err
}

package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// mend sets the file aside if it is damaged and no process has it open. It needs the opening lock.
func (f *File) mend() error {
	alone := f.inUse()
	defer alone.Close()
	if locked, err := alone.TryLock(); !locked || isOpenElsewhere(f.Path) {
		return err
	}
	sound, err := isSound(context.Background(), f.Path)
	if err == nil && !sound {
		err = f.setAside()
	}
	if err != nil {
		return fmt.Errorf("it seems to be damaged, and could not be set aside: %w", f.explain(err))
	}
	_ = os.Remove(f.suspicion()) // or else it is checked once more
	return nil
}

// isOpenElsewhere finds other programs too, by trying for SQLite's exclusive lock. In WAL mode even an
// idle connection stands in its way, but SQLite does not try if the file's header is lost.
func isOpenElsewhere(path string) bool {
	pool, _ := sql.Open("sqlite", uri(path)+"?mode=rw&_pragma=busy_timeout(0)&_pragma=locking_mode(EXCLUSIVE)") // it connects at its first use
	defer func() { _ = pool.Close() }()
	_, err := pool.Exec("BEGIN EXCLUSIVE; ROLLBACK")
	return codeOf(err) == busy
}

func readOnlyPool(path, more string) *sql.DB {
	pool, _ := sql.Open("sqlite", uri(path)+"?mode=ro&_pragma=busy_timeout(30000)"+more) // it connects at its first use
	return pool
}

// isSound reads the whole file. Failing to read it is an error, and no verdict.
func isSound(ctx context.Context, path string) (bool, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	pool := readOnlyPool(path, "")
	defer func() { _ = pool.Close() }()
	var verdict string
	err := pool.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict)
	if IsDamage(err) {
		return false, nil
	}
	return verdict == "ok", err
}

// Check reads all of a database, which may be in use. If it is damaged, the next Open that has it alone sets it aside.
func Check(ctx context.Context, path string) (sound bool, err error) {
	if sound, err = isSound(ctx, path); err == nil && !sound {
		(&File{Path: path}).suspect()
	}
	return sound, err
}

const asideMark = ".damaged-"

// setAside moves nothing until the new file is complete.
func (f *File) setAside() error {
	aside, fresh, outcome := f.Path+asideMark+time.Now().Format("20060102-150405.000"), f.Path+".new", f.Lost
	discard := func() {
		for _, suffix := range []string{"", "-wal", "-shm"} {
			_ = os.Remove(fresh + suffix)
		}
	}
	discard()
	defer discard()
	create(fresh)
	if f.Salvaged != nil {
		var err error
		if outcome, err = f.salvage(fresh); err != nil {
			return err
		}
	}
	// The log goes first: it must never be played into the new file.
	for _, suffix := range []string{"-wal", "-journal", ""} {
		if err := os.Rename(f.Path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	_ = os.Remove(f.Path + "-shm") // SQLite makes it anew
	_ = os.WriteFile(noticePath(f.Path), fmt.Appendf(nil, "%s was damaged, and is kept as %s. %s", f.Name, aside, outcome), 0o600)
	return os.Rename(fresh, f.Path)
}

func noticePath(path string) string { return path + ".notice" }

// Notice tells of the databases that were set aside since ForgetNotice, or is "".
func Notice(paths ...string) string {
	var notices []string
	for _, path := range paths {
		if text, err := os.ReadFile(noticePath(path)); err == nil {
			notices = append(notices, string(text))
		}
	}
	return strings.Join(notices, " ")
}

// ForgetNotice is for when the user has seen it.
func ForgetNotice(paths ...string) {
	for _, path := range paths {
		_ = os.Remove(noticePath(path)) // or else it is shown again
	}
}

// SetAside lists a database's damaged predecessors.
func SetAside(path string) (found []string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if time, ours := strings.CutPrefix(entry.Name(), filepath.Base(path)+asideMark); ours && strings.Count(time, "-") == 1 {
			found = append(found, filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return found
}

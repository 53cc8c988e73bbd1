package undo

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"

	"gorm.io/gorm"

	"osagent/backend/internal/database"
	"osagent/backend/internal/snapshot"
)

// Export gives pack all that another computer needs of the history in dir: a path for each name, with slashes,
// inside that folder. Nothing is swept meanwhile. The database is a copy, which is made in scratch.
// The checkpoints of whole folders stay behind, since they know files by their inodes.
func Export(ctx context.Context, dir, scratch string, pack func(paths map[string]string) error) error {
	h, copied := Open(dir, nil), Open(scratch, nil)
	if h.empty() {
		return pack(nil)
	}
	return h.usingVault(func() error {
		if err := database.Copy(ctx, h.databasePath(), copied.databasePath()); err != nil {
			return err
		}
		rows, err := copied.rows("visible")
		if err = errors.Join(err, copied.Close()); err != nil {
			return err
		}
		paths := map[string]string{filepath.Base(copied.databasePath()): copied.databasePath()}
		for _, r := range rows {
			for _, state := range r.states() {
				if name, path := h.vault.Portable(*state); path != "" {
					paths[name] = path
				}
			}
		}
		return pack(paths)
	})
}

func (r *row) states() []*snapshot.State {
	if r.displaced == nil {
		return []*snapshot.State{&r.Before, &r.After}
	}
	return []*snapshot.State{&r.Before, &r.After, r.displaced}
}

// Import fits an exported history, now in dir, to this computer, and returns how many runs it holds.
// A run that changed a path for which move has no place here is forgotten, since a part would undo it wrongly.
func Import(dir string, move func(path string) (string, bool), adapt func(*snapshot.State)) (runs int, err error) {
	h := Open(dir, nil)
	if h.empty() {
		return 0, nil
	}
	defer func() { err = errors.Join(err, h.Close()) }()
	rows, err := h.rows("true")
	if err != nil {
		return 0, err
	}
	err = h.transaction(func(tx *gorm.DB) error {
		stranded := map[int]bool{}
		err := each(tx, "UPDATE changes SET path = ?, old = ?, new = ?, displaced = ? WHERE id = ?", rows, func(statement *sql.Stmt, r row) error {
			path, fits := move(r.Path)
			if !fits {
				stranded[r.operation] = true
			}
			var states [3]sql.Null[[]byte]
			for i, state := range r.states() {
				adapt(state)
				states[i] = sql.Null[[]byte]{V: encode(*state), Valid: true}
			}
			_, err := statement.Exec(path, states[0], states[1], states[2], r.id)
			return err
		})
		for operation := range stranded {
			err = errors.Join(err, tx.Exec("DELETE FROM operations WHERE run_id = (SELECT run_id FROM operations WHERE id = ?)", operation).Error)
		}
		return errors.Join(err,
			tx.Exec("UPDATE usage SET swept_ms = 0").Error, // the next sweep counts the copies anew
			tx.Raw("SELECT count(DISTINCT run_id) FROM operations WHERE id IN (SELECT operation_id FROM changes WHERE visible)").Scan(&runs).Error)
	})
	return runs, err
}

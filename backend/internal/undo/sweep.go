package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// sweeping runs work with nobody else using the vault, if that comes about in time.
func (h *History) sweeping(patience time.Duration, work func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(filepath.Join(h.dir, "vault.lock"))
	if locked, _ := lock.TryLockContext(ctx, 10*time.Millisecond); !locked {
		return errors.New("a checkpoint is being taken; try again in a moment")
	}
	defer lock.Close()
	return work()
}

// inUse returns the keys that steps, jobs and restores under way may need, and their indexes.
func (h *History) inUse() (keys, indexes map[string]bool, err error) {
	keys, indexes = map[string]bool{}, map[string]bool{}
	all, err := h.board.List()
	for _, claim := range all {
		for _, folder := range claim.Folders {
			indexes[h.indexes.path(folder)] = true
		}
		left, _ := claim.Read()
		for _, p := range left.Places {
			root, _ := snapshot.Decode(p.Saved)
			if p.Chosen {
				indexes[h.indexes.path(p.Path)] = true
				root, _ = readIndex(h.indexes.path(p.Path))
			}
			root.Keys(keys)
		}
		if left.Restore != nil {
			for _, action := range left.Restore.Plan.Actions {
				keys[action.Before.Key()], keys[action.After.Key()] = true, true
			}
			rows, rowsErr := h.rows("pinned")
			for _, r := range rows {
				keys[r.Before.Key()], keys[r.After.Key()] = true, true
			}
			err = errors.Join(err, rowsErr)
		}
	}
	return keys, indexes, err
}

// ReleasePins lets go of the large files that are still in the user's folders. While
// we hold one, deleting it would not free its room. If this fails, the next call does it.
func (h *History) ReleasePins() {
	if h.vault.HasPins() {
		_ = h.sweeping(2*time.Second, h.sweepPins)
	}
}

func (h *History) sweepPins() error {
	wanted, _, err := h.inUse()
	if err != nil {
		return err
	}
	rows, err := h.rows("pinned")
	if err != nil {
		return err
	}
	for _, r := range rows {
		if wanted[r.held().Key()] = true; r.displaced != nil {
			wanted[r.displaced.Key()] = true
		}
	}
	h.vault.SweepPins(wanted)
	return nil
}

// sweep removes from the vault all that nothing refers to, and returns the size of the copies left.
func (h *History) sweep() (int64, error) {
	wanted, _, err := h.inUse()
	rows, rowsErr := h.rows("visible")
	if err = errors.Join(err, rowsErr, h.sweepPins()); err != nil {
		return 0, err
	}
	for _, r := range rows {
		if wanted[r.Before.Key()], wanted[r.After.Key()] = true, true; r.displaced != nil {
			wanted[r.displaced.Key()] = true
		}
	}
	for _, index := range h.indexes.files() {
		root, _ := readIndex(index.index)
		root.Keys(wanted)
	}
	copied := h.vault.SweepCopies(wanted)
	db, _ := h.database() // rows has opened it
	return copied, db.Exec("UPDATE usage SET copied_bytes = ?, swept_ms = ?", copied, time.Now().UnixMilli()).Error
}

// aging is a run's history or a folder's index.
type aging struct {
	Run    string
	TimeMs int64
	// Visible is false for a run that changed nothing but folders' times.
	Visible, Unfinished bool
	index               string
}

func (h *History) drop(items []aging) error {
	db, err := h.database()
	for _, item := range items {
		if item.index != "" {
			_ = os.Remove(item.index)
		} else if err == nil {
			err = db.Exec("DELETE FROM operations WHERE run_id = ?", item.Run).Error
		}
	}
	return err
}

// droppable lists, oldest first, what no work under way depends on.
func (h *History) droppable() (items []aging, err error) {
	db, err := h.database()
	if err != nil {
		return nil, err
	}
	_, busy, err := h.inUse()
	err = errors.Join(err, db.Raw(`SELECT run_id AS run, max(time_ms) AS time_ms, run_id IN (SELECT run_id FROM unfinished_runs) AS unfinished,
		max(EXISTS (SELECT 1 FROM changes WHERE operation_id = operations.id AND visible)) AS visible
		FROM operations GROUP BY run_id ORDER BY max(id)`).Scan(&items).Error)
	oldest := time.Now().Add(-h.limits().Keep).UnixMilli()
	items = slices.DeleteFunc(items, func(item aging) bool { return item.Unfinished && item.TimeMs > oldest })
	items = append(items, slices.DeleteFunc(h.indexes.files(), func(item aging) bool { return busy[item.index] })...)
	slices.SortStableFunc(items, func(a, b aging) int { return cmp.Compare(a.TimeMs, b.TimeMs) })
	return items, err
}

type usageRow struct{ CopiedBytes, SweptMs int64 }

func (h *History) usage() (usage usageRow, err error) {
	db, err := h.database()
	if err == nil {
		err = db.Raw("SELECT * FROM usage").Scan(&usage).Error
	}
	return usage, err
}

const leastWorthFreeing = 256 << 20

// Tidy is for the end of a run. It releases pins, and drops the oldest history until
// the limits are kept. The latest run that changed files stays, and so do those not ended.
func (h *History) Tidy() error {
	h.ReleasePins()
	if h.empty() {
		return nil
	}
	limits := h.limits()
	// A full disk is seldom our doing, so history goes for it only while that frees something worth having.
	var spared int64
	tooMuch := func(copied int64) bool {
		free, err := snapshot.FreeBytes(h.dir)
		return copied > limits.Quota || err == nil && free < limits.Floor && copied+h.vault.PinnedBytes()-spared > leastWorthFreeing
	}
	usage, err := h.usage()
	if err != nil || !tooMuch(usage.CopiedBytes) && time.Since(time.UnixMilli(usage.SweptMs)) < min(24*time.Hour, limits.Keep) {
		return err
	}
	return h.sweeping(2*time.Second, func() error {
		items, err := h.droppable()
		expired := 0
		for expired < len(items) && time.Since(time.UnixMilli(items[expired].TimeMs)) > limits.Keep {
			expired++
		}
		next, rest := items[:expired], slices.Clone(items[expired:])
		for i, item := range slices.Backward(rest) {
			if item.Visible {
				latest, _ := h.Changes(item.Run)
				spared, rest = latest.HeldBytes, slices.Delete(rest, i, i+1)
				break
			}
		}
		for err == nil {
			var copied int64
			if err = h.drop(next); err == nil {
				copied, err = h.sweep()
			}
			if !tooMuch(copied) || len(rest) == 0 {
				break
			}
			batch := 1 + len(rest)/8 // each sweep reads the whole history
			next, rest = rest[:batch], rest[batch:]
		}
		return err
	})
}

// Free forgets one run's history or, given "", all of it, and frees the room that it took.
func (h *History) Free(run string) error {
	if err := os.MkdirAll(h.dir, 0o700); err != nil {
		return err
	}
	return h.sweeping(30*time.Second, func() error {
		items, err := h.droppable()
		if items = slices.DeleteFunc(items, func(item aging) bool { return run != "" && item.Run != run }); err == nil && run != "" && len(items) == 0 {
			err = fmt.Errorf("the run %q has no undo history, or has not ended", run)
		}
		if err == nil {
			err = h.drop(items)
		}
		if err == nil {
			_, err = h.sweep()
		}
		return err
	})
}

// Usage returns the room that undo takes.
func (h *History) Usage() (protocol.UndoUsage, error) {
	usage := protocol.UndoUsage{QuotaBytes: h.limits().Quota}
	if h.empty() {
		return usage, nil
	}
	stored, err := h.usage()
	if err != nil {
		return usage, err
	}
	usage.CopiedBytes, usage.HeldBytes = stored.CopiedBytes, h.vault.PinnedBytes()
	db, _ := h.database() // usage has opened it
	err = db.Raw("SELECT count(DISTINCT run_id) FROM operations WHERE id IN (SELECT operation_id FROM changes WHERE visible)").Scan(&usage.Runs).Error
	return usage, err
}

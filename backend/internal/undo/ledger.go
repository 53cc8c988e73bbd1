package undo

import (
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

type status string

// A refused change was put back for a Guard.
const (
	done    status = "done"
	undone  status = "undone"
	refused status = "refused"
)

// row is one path's change in one operation.
type row struct {
	id, operation int
	chat          string
	attributed    bool
	snapshot.Change
	displaced          *snapshot.State
	oldStays, newStays bool
	lost               string
	status             status
	likelihood         Likelihood
	timeMs, turnedMs   int64
	obstacle           int
}

// record saves an operation, and returns its id, or 0 if there was nothing new to save.
func (h *History) record(token string, origin Origin, attributed bool, difference snapshot.Difference) (id int, err error) {
	if len(difference.Changes)+len(difference.Unseen) == 0 {
		return 0, nil
	}
	var unseen []protocol.Excepted
	for _, change := range difference.Unseen {
		unseen = append(unseen, protocol.Excepted{Path: change.Path, Reason: max(change.Before.Gap, change.After.Gap).String()})
	}
	unseenJSON, err := json.Marshal(unseen)
	if err != nil {
		return 0, err
	}
	rows := h.judge(difference.Changes)
	for i, likelihood := range origin.Command.likelihoods(difference.Changes) {
		rows[i].likelihood = likelihood
	}
	err = h.transaction(func(tx *gorm.DB) error {
		err := tx.Raw(`INSERT INTO operations (token, chat_id, run_id, call_id, label, attributed, time_ms, unseen)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id`,
			token, origin.Chat, origin.Run, origin.CallID, origin.Label, attributed, time.Now().UnixMilli(), string(unseenJSON)).Scan(&id).Error
		if err != nil || id == 0 {
			return err
		}
		if attributed {
			if err := tx.Exec("INSERT OR IGNORE INTO unfinished_runs VALUES (?)", origin.Run).Error; err != nil {
				return err
			}
		}
		return each(tx, `INSERT INTO changes (operation_id, path, old, new, visible, old_stays, new_stays, pinned, lost, likelihood, status, turned_ms)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'done', 0)`, rows, func(statement *sql.Stmt, r row) error {
			_, err := statement.Exec(id, r.Path, encode(r.Before), encode(r.After), r.Visible(), r.oldStays, r.newStays, needsPin(r.Before) || needsPin(r.After), r.lost, r.likelihood)
			return err
		})
	})
	return id, err
}

// each runs one statement for many items, which is many times faster than through gorm.
func each[Item any](tx *gorm.DB, query string, items []Item, run func(*sql.Stmt, Item) error) error {
	statement, err := tx.Statement.ConnPool.PrepareContext(tx.Statement.Context, query)
	if err != nil {
		return err
	}
	for _, item := range items {
		if err = run(statement, item); err != nil {
			break
		}
	}
	return errors.Join(err, statement.Close())
}

func encode(state snapshot.State) []byte {
	data, _ := state.MarshalBinary() // it cannot fail
	return data
}

func needsPin(state snapshot.State) bool {
	return state.Kind != snapshot.Link && state.Key() != "" && !state.Copied()
}

// judge finds, for each change, whether the old content is still to be had.
func (h *History) judge(changes []snapshot.Change) []row {
	rows, moved := make([]row, len(changes)), map[int]bool{}
	for i, change := range changes {
		stays := change.Before.ID == change.After.ID && change.Before.SameContent(change.After)
		rows[i] = row{Change: change, oldStays: stays, newStays: stays}
	}
	for to, from := range snapshot.Moves(changes) {
		renamed := changes[from].Before.ID == changes[to].After.ID
		rows[from].oldStays, rows[to].newStays, moved[from] = renamed, renamed, true
	}
	for i, r := range rows {
		if needsPin(r.Before) && !r.oldStays && !moved[i] && !h.vault.Has(r.Before) {
			rows[i].lost = strings.TrimPrefix(snapshot.WhyLost(r.Before), "not covered: ")
		}
	}
	return rows
}

// rows returns the changes that meet a condition, oldest first.
func (h *History) rows(condition string, values ...any) ([]row, error) {
	db, err := h.database()
	if err != nil {
		return nil, err
	}
	found, err := db.Raw(`SELECT changes.id, operation_id, chat_id, attributed, path, old, new, displaced, old_stays, new_stays, lost, status,
		likelihood, time_ms, turned_ms, obstacle FROM changes JOIN operations ON operations.id = operation_id WHERE `+condition+` ORDER BY changes.id`, values...).Rows()
	if err != nil {
		return nil, err
	}
	var rows []row
	for err == nil && found.Next() {
		var r row
		var before, after, displaced []byte
		err = found.Scan(&r.id, &r.operation, &r.chat, &r.attributed, &r.Path, &before, &after, &displaced, &r.oldStays, &r.newStays, &r.lost, &r.status,
			&r.likelihood, &r.timeMs, &r.turnedMs, &r.obstacle)
		if err = errors.Join(err, r.Before.UnmarshalBinary(before), r.After.UnmarshalBinary(after)); displaced != nil {
			r.displaced = new(snapshot.State)
			err = errors.Join(err, r.displaced.UnmarshalBinary(displaced))
		}
		r.attributed = r.attributed && r.likelihood != Foreign
		rows = append(rows, r)
	}
	return rows, errors.Join(err, found.Err(), found.Close())
}

// chains groups rows by path, each path's oldest first.
func chains(rows []row) [][]row {
	var grouped [][]row
	at := map[string]int{}
	for _, r := range rows {
		i, seen := at[r.Path]
		if !seen {
			i, at[r.Path], grouped = len(grouped), len(grouped), append(grouped, nil)
		}
		grouped[i] = append(grouped[i], r)
	}
	return grouped
}

// net returns what a chain of changes to one path adds up to.
func net(chain []row) snapshot.Change {
	return snapshot.Change{Path: chain[0].Path, Before: chain[0].Before, After: chain[len(chain)-1].After}
}

// Finish says that a run has its receipt, so that its history may be dropped in its turn.
// If that fails, the history stays until it expires.
func (h *History) Finish(run string) {
	if h.empty() {
		return
	}
	if db, err := h.database(); err == nil {
		db.Exec("DELETE FROM unfinished_runs WHERE run_id = ?", run)
	}
}

// Notices returns, once, what the chat's model should be told of the user's undos.
func (h *History) Notices(chat string) (string, error) {
	if h.empty() {
		return "", nil
	}
	db, err := h.database()
	if err != nil {
		return "", err
	}
	var texts []string
	if err = db.Raw("SELECT text FROM notices WHERE chat_id = ? ORDER BY id", chat).Scan(&texts).Error; err == nil && len(texts) > 0 {
		err = db.Exec("DELETE FROM notices WHERE id IN (SELECT id FROM notices WHERE chat_id = ? ORDER BY id LIMIT ?)", chat, len(texts)).Error
	}
	return strings.Join(texts, "\n"), err
}

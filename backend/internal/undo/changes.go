package undo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"osagent/backend/internal/snapshot"
	"osagent/backend/internal/textfile"
	"osagent/backend/protocol"
)

type operationRow struct {
	ID                       int
	Chat, Run, CallID, Label string
	TimeMs                   int64
	Unseen                   string
	Paths, Undone            int
}

func (h *History) operationRows(q query, limit int) ([]operationRow, error) {
	if h.empty() {
		return nil, nil
	}
	db, err := h.database()
	if err != nil {
		return nil, err
	}
	var rows []operationRow
	err = db.Raw(`SELECT id, chat_id AS chat, run_id AS run, call_id, label, time_ms, unseen,
		(SELECT count(*) FROM changes WHERE operation_id = operations.id AND visible) AS paths,
		(SELECT count(*) FROM changes WHERE operation_id = operations.id AND visible AND status != 'done') AS undone
		FROM operations WHERE `+q.String()+` ORDER BY id DESC LIMIT ?`, append(q.values, limit)...).Scan(&rows).Error
	slices.Reverse(rows)
	return rows, err
}

func operationsOf(rows []operationRow) []protocol.Operation {
	var operations []protocol.Operation
	for _, r := range rows {
		if r.Paths > 0 {
			operations = append(operations, protocol.Operation{
				ID: r.ID, Chat: r.Chat, Run: r.Run, CallID: r.CallID, Label: r.Label, Time: time.UnixMilli(r.TimeMs).UTC(), Paths: r.Paths, Undone: r.Undone,
			})
		}
	}
	return operations
}

// Operations returns the latest operations of a chat, or else in a folder, oldest first.
func (h *History) Operations(ctx context.Context, chat, folder string, limit int) ([]protocol.Operation, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_ = h.catchUpOn(ctx, chat, folder) // a busy folder is caught up by the step that is at work in it
	rows, err := h.operationRows(scope(chat, folder).and("EXISTS (SELECT 1 FROM changes WHERE operation_id = operations.id AND visible)"), limit)
	return operationsOf(rows), err
}

// Changes returns what a run did to files, and how much of that is undone.
func (h *History) Changes(run string) (protocol.Changes, error) {
	operations, err := h.operationRows(query{}.and("run_id = ?", run), -1)
	if err != nil || len(operations) == 0 {
		return protocol.Changes{}, err
	}
	rows, err := h.rows("run_id = ?", run)
	files := summarise(rows)
	changes := protocol.Changes{Files: files[:min(len(files), protocol.MaxListedFiles)], Total: len(files), Operations: operationsOf(operations)}
	for _, file := range files {
		if file.Undone {
			changes.Undone++
		}
	}
	except := func(excepted protocol.Excepted) {
		if len(changes.NotCovered) < protocol.MaxListedFiles && !slices.Contains(changes.NotCovered, excepted) {
			changes.NotCovered = append(changes.NotCovered, excepted)
		}
	}
	counted := map[string]bool{}
	for _, r := range rows {
		if r.lost != "" {
			except(protocol.Excepted{Path: r.Path, Reason: r.lost})
		}
		if held := r.held(); !counted[held.Key()] {
			counted[held.Key()] = true
			changes.HeldBytes += h.vault.Weight(held)
		}
	}
	for _, operation := range operations {
		var unseen []protocol.Excepted
		err = errors.Join(err, json.Unmarshal([]byte(operation.Unseen), &unseen))
		for _, excepted := range unseen {
			except(excepted)
		}
	}
	return changes, err
}

// held returns the content that only the vault has, as things stand.
func (r row) held() snapshot.State {
	if r.status == done && !r.oldStays {
		return r.Before
	} else if r.status != done && !r.newStays {
		return r.After
	}
	return snapshot.State{}
}

// Touched returns every path that a run changed.
func (h *History) Touched(run string) ([]string, error) {
	if h.empty() {
		return nil, nil
	}
	rows, err := h.rows("run_id = ? AND visible", run)
	return pathsOf(rows), err
}

const maxDiffedBytes = 2 << 20

// Diff returns what a run did to one file.
func (h *History) Diff(run, path string) (protocol.FileDiff, error) {
	rows, err := h.rows("run_id = ? AND path = ?", run, filepath.Clean(path))
	if err != nil || len(rows) == 0 {
		return protocol.FileDiff{Note: "This change is no longer on record."}, err
	}
	change := net(rows)
	var texts [2]string
	for i, state := range []snapshot.State{change.Before, change.After} {
		if texts[i], err = h.text(state); err != nil {
			return protocol.FileDiff{Note: err.Error()}, nil
		}
	}
	diff, err := udiff.ToUnified("before", "after", texts[0], udiff.Lines(texts[0], texts[1]), udiff.DefaultContextLines)
	switch {
	case diff != "":
		return protocol.FileDiff{Diff: diff}, err
	case change.Before.Kind != change.After.Kind:
		return protocol.FileDiff{Note: "An empty file."}, err
	case !change.Before.SameContent(change.After):
		return protocol.FileDiff{Note: "Only its encoding or line ends changed."}, err
	case change.Before.Mode != change.After.Mode:
		return protocol.FileDiff{Note: fmt.Sprintf("Its permissions changed from %v to %v.", change.Before.Mode, change.After.Mode)}, err
	}
	return protocol.FileDiff{Note: "Only its time changed."}, err
}

// noDiff is a sentence for the screen.
type noDiff string

func (n noDiff) Error() string { return string(n) }

func (h *History) text(state snapshot.State) (string, error) {
	switch {
	case state.Kind == snapshot.Link:
		return "link to " + state.Target + "\n", nil
	case state.Kind != snapshot.File:
		return "", nil
	case state.Size > maxDiffedBytes:
		return "", noDiff("Too large to compare.")
	case !h.vault.Has(state):
		return "", noDiff("There is no copy to compare.")
	}
	text, format, err := textfile.Decode(h.contents(state))
	if err != nil {
		return "", noDiff("Not a text file.")
	}
	return format.Unix(text), nil
}

package undo

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// restore is a plan with what to write down once it is carried out.
type restore struct {
	Plan snapshot.Plan
	To   status
	// Rows has the ids of each path's changes, the one that may be displaced first.
	Rows map[string][]int
	// Notices has what to tell each chat's model.
	Notices map[string]string
}

// Restore undoes or redoes a selection. It stops the background jobs in those folders
// first, and saves whatever it replaces. Once it has begun to write, it ignores ctx.
func (h *History) Restore(ctx context.Context, request Request) (protocol.Restored, error) {
	request, rows, err := h.find(ctx, request)
	if err != nil {
		return protocol.Restored{}, err
	}
	asked := rows
	lease, rows, err := h.leaseRows(ctx, request, rows)
	if err != nil {
		return protocol.Restored{}, err
	}
	if len(rows) == 0 { // taking the lease finished the same restore, cut short by a crash
		lease.Release()
		return report(asked, nil), nil
	}
	left := map[string]snapshot.Obstacle{}
	if !request.Force && !request.Redo {
		rows = slices.DeleteFunc(rows, func(r row) bool {
			if !r.attributed && r.Visible() {
				left[r.Path] = snapshot.Obstacle{Reason: "it changed during a background job or a crash, and may be your own work", Forcible: true}
			}
			return !r.attributed
		})
	}
	err = h.usingVault(func() error {
		to := undone
		if request.Redo {
			to = done
		}
		planned := h.plan(rows, to, request.Force)
		if !request.ByModel {
			planned.Notices = notices(rows, planned)
		}
		if err := lease.Write(note{Restore: planned}); err != nil {
			return err
		}
		obstacles, err := h.carryOut(planned)
		maps.Copy(obstacles, left)
		left = obstacles
		return err
	})
	if err != nil {
		lease.Abandon()
		return protocol.Restored{}, fmt.Errorf("%w; try again to finish", err)
	}
	lease.Release()
	h.ReleasePins()
	return report(rows, left), nil
}

// find resolves a request. What crashed steps and background jobs did is not on record yet, so it looks for that first.
func (h *History) find(ctx context.Context, request Request) (Request, []row, error) {
	err := h.catchUpOn(ctx, request.Chat, request.Folder)
	if err == nil {
		request, err = h.resolve(request)
	}
	if err != nil {
		return request, nil, err
	}
	rows, err := h.selected(request)
	if err == nil && len(rows) == 0 {
		err = ErrNothing
	}
	return request, rows, err
}

// leaseRows leases the selection's paths with no job at work in them, and returns it as it then is.
func (h *History) leaseRows(ctx context.Context, request Request, rows []row) (*claim, []row, error) {
	for {
		folders := leased(pathsOf(rows))
		if err := h.stopJobs(ctx, folders); err != nil {
			return nil, nil, err
		}
		lease, jobs, err := h.leaseWithJobs(ctx, folders, nil)
		if err != nil {
			return nil, nil, err
		}
		rows, err = h.selected(request)
		if err == nil && len(jobs) == 0 && slices.Equal(leased(append(pathsOf(rows), folders...)), folders) {
			return lease, rows, nil
		}
		if lease.Release(); err != nil {
			return nil, nil, err
		}
	}
}

func (h *History) plan(rows []row, to status, force bool) *restore {
	planned := &restore{To: to, Rows: map[string][]int{}}
	var goals []snapshot.Goal
	for _, chain := range chains(rows) {
		goal := snapshot.Goal{Change: net(chain)}
		for i := 1; i < len(chain); i++ {
			goal.Disputed = goal.Disputed || !chain[i-1].After.Matches(chain[i].Before)
		}
		if to != done {
			goal.Before, goal.After = goal.After, goal.Before
			slices.Reverse(chain)
		}
		if displaced := chain[len(chain)-1].displaced; displaced != nil {
			goal.After = *displaced
		}
		for _, r := range chain {
			planned.Rows[r.Path] = append(planned.Rows[r.Path], r.id)
		}
		if goal.Before.Kind != snapshot.Absent || goal.After.Kind != snapshot.Absent {
			goals = append(goals, goal)
		}
	}
	planned.Plan = h.vault.Plan(goals, force, h.limits().File)
	h.count(planned.Plan.Grown)
	return planned
}

// carryOut can be called again for the same restore after a crash.
func (h *History) carryOut(planned *restore) (map[string]snapshot.Obstacle, error) {
	left := h.vault.Restore(planned.Plan)
	type turn struct {
		id        int
		displaced []byte
	}
	displaced := map[string][]byte{}
	for _, action := range planned.Plan.Actions {
		if action.Unexpected {
			displaced[action.Path] = encode(action.Before)
		}
	}
	var turns []turn
	for path, ids := range planned.Rows {
		if _, stays := left[path]; !stays {
			turns = append(turns, turn{ids[0], displaced[path]})
			for _, id := range ids[1:] {
				turns = append(turns, turn{id: id})
			}
		}
	}
	return left, h.transaction(func(tx *gorm.DB) error {
		for chat, text := range planned.Notices {
			if err := tx.Exec("INSERT INTO notices (chat, text) VALUES (?, ?)", chat, text).Error; err != nil {
				return err
			}
		}
		// Later than every earlier turn, so that redo takes them in order whatever the clock does.
		var now int64
		if err := tx.Raw("SELECT max(?, ifnull(max(turned_ms), 0) + 1) FROM changes", time.Now().UnixMilli()).Scan(&now).Error; err != nil {
			return err
		}
		return each(tx, "UPDATE changes SET status = ?1, displaced = ?2, pinned = pinned OR ?2 NOT NULL, turned_ms = ?3 WHERE id = ?4", turns, func(statement *sql.Stmt, t turn) error {
			_, err := statement.Exec(string(planned.To), sql.Null[[]byte]{V: t.displaced, Valid: t.displaced != nil}, now, t.id)
			return err
		})
	})
}

func notices(rows []row, planned *restore) map[string]string {
	byChat, texts := map[string][]row{}, map[string]string{}
	for _, r := range rows {
		if _, left := planned.Plan.Left[r.Path]; !left {
			byChat[r.chat] = append(byChat[r.chat], r)
		}
	}
	for chat, rows := range byChat {
		opening := "The user undid these changes of yours, so do not rely on them or repeat them unasked"
		if planned.To == done {
			opening = "The user redid these changes of yours"
		}
		if files := summarise(rows); len(files) > 0 {
			texts[chat] = "[" + opening + ": " + Brief(files, len(files), 8) + "]"
		}
	}
	return texts
}

func report(rows []row, left map[string]snapshot.Obstacle) protocol.Restored {
	files := summarise(slices.DeleteFunc(slices.Clone(rows), func(r row) bool { _, stays := left[r.Path]; return stays }))
	restored := protocol.Restored{Files: files[:min(len(files), protocol.MaxListedFiles)], Total: len(files)}
	for path, obstacle := range left {
		restored.Left = append(restored.Left, protocol.Excepted{Path: path, Reason: obstacle.Reason, Forcible: obstacle.Forcible})
	}
	slices.SortFunc(restored.Left, func(a, b protocol.Excepted) int { return strings.Compare(a.Path, b.Path) })
	return restored
}

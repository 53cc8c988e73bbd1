package undo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// Restore undoes or redoes a selection. It stops the background jobs in those folders
// first, and saves whatever it replaces. Once it has begun to write, it ignores ctx.
// If a crash has cut a restore short there, it finishes that one and does no more.
func (h *History) Restore(ctx context.Context, request Request) (protocol.Restored, error) {
	if restored, found, err := h.finishCrashed(ctx, request); found || err != nil {
		return restored, err
	}
	request, rows, err := h.find(ctx, request)
	if err != nil {
		return protocol.Restored{}, err
	}
	lease, rows, err := h.leaseRows(ctx, request, rows)
	if err != nil {
		return protocol.Restored{}, err
	}
	var restored protocol.Restored
	err = h.usingVault(func() error {
		to := undone
		if request.Redo {
			to = done
		}
		planned := h.plan(rows, to, request.Force)
		if !request.ByModel {
			planned.Notices = notices(planned.turned(rows, planned.Plan.Left), to)
		}
		if err := lease.Write(note{Origin: Origin{Chat: rows[0].chat}, Restore: planned}); err != nil {
			return err
		}
		left, err := h.carryOut(planned)
		restored = planned.report(rows, left)
		return err
	})
	if err != nil {
		lease.Abandon()
		return protocol.Restored{}, fmt.Errorf("%w; try again to finish", err)
	}
	lease.Release()
	h.ReleasePins()
	restored.Run = request.Run
	return restored, nil
}

func (h *History) finishCrashed(ctx context.Context, request Request) (restored protocol.Restored, found bool, err error) {
	if h.empty() {
		return restored, false, nil
	}
	all, err := h.board.List()
	for _, claim := range all {
		left, _ := claim.Read()
		if claim.Alive || left.Restore == nil || left.Origin.Chat != request.Chat && (request.Folder == "" || !claim.Overlaps(request.Folder)) {
			continue
		}
		if err := h.catchUp(ctx, claim.Folders); err != nil {
			return restored, true, err
		}
		rows, err := h.rows("turned_ms = (SELECT max(turned_ms) FROM changes) AND turned_ms > 0")
		obstacles := map[string]snapshot.Obstacle{}
		for _, r := range rows {
			if r.status != left.Restore.To && left.Restore.Plan.Follows[r.Path] == "" && r.Visible() {
				obstacles[r.Path] = snapshot.Obstacle{Reason: "it was left when an interrupted restore was finished", Forcible: true}
			}
		}
		restored = left.Restore.report(rows, obstacles)
		restored.Resumed = true
		return restored, true, err
	}
	return restored, false, err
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

// awaitCommands gives a running command a moment to end. One may run for many minutes,
// so after that it is better named than waited for.
func (h *History) awaitCommands(ctx context.Context, folders []string) error {
	for deadline := time.Now().Add(5 * time.Second); ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		all, err := h.board.List()
		running := ""
		for _, claim := range all {
			if claim.Alive && claim.Exclusive && claim.Overlaps(folders...) {
				left, _ := claim.Read()
				running = cmp.Or(running, left.Origin.Label)
			}
		}
		if err != nil || running == "" {
			return err
		} else if time.Now().After(deadline) {
			return fmt.Errorf("“%s” is still running in that folder; stop it or wait, and try again", running)
		}
	}
	return ctx.Err()
}

// leaseRows leases the selection's paths with no job at work in them, and returns it as it then is.
func (h *History) leaseRows(ctx context.Context, request Request, rows []row) (*claim, []row, error) {
	for {
		folders := leased(pathsOf(rows))
		if err := h.awaitCommands(ctx, folders); err != nil {
			return nil, nil, err
		}
		if err := h.stopJobs(ctx, folders); err != nil {
			return nil, nil, err
		}
		lease, jobs, err := h.leaseWithJobs(ctx, folders, nil)
		if err != nil {
			return nil, nil, err
		}
		if rows, err = h.selected(request); err == nil && len(rows) == 0 {
			err = ErrNothing
		}
		if err == nil && len(jobs) == 0 && slices.Equal(leased(append(pathsOf(rows), folders...)), folders) {
			return lease, rows, nil
		}
		if lease.Release(); err != nil {
			return nil, nil, err
		}
	}
}

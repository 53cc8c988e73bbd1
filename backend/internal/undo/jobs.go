package undo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"osagent/backend/internal/snapshot"
)

// Watch covers the folders of a background job, from the end of the step that started it.
type Watch struct {
	history *History
	claim   *claim
}

// Watch starts covering the step's folders. Call it before End.
func (s *Step) Watch(guard Guard) (*Watch, error) {
	watched := note{Origin: s.origin}
	var folders []string
	for _, p := range s.places {
		if p.Chosen {
			watched.Places, folders = append(watched.Places, place{Scope: p.Scope}), append(folders, p.Path)
		}
	}
	claim, err := s.history.board.Post(folders, watched)
	if err != nil {
		return nil, err
	}
	s.history.guards.Store(claim.ID, guard)
	s.watched = true
	return &Watch{history: s.history, claim: claim}, nil
}

// StopAsked reports whether an undo, in any process, is waiting for the job to end.
func (w *Watch) StopAsked() bool { return w.claim.AskedToEnd() }

// Close records the last changes of a job that has ended. If ctx ends first, the
// next step in those folders records them.
func (w *Watch) Close(ctx context.Context) {
	defer w.history.guards.Delete(w.claim.ID)
	step, err := w.history.open(ctx, Area{leased: w.claim.Folders}, nil, nil)
	if err != nil {
		w.claim.Abandon()
		return
	}
	w.claim.Release()
	step.Cancel()
	w.history.ReleasePins()
}

type job struct {
	*claim
	note note
}

// jobsIn returns the watches, alive or dead, that overlap some paths.
func (h *History) jobsIn(paths []string) ([]job, error) {
	all, err := h.board.List()
	var jobs []job
	for _, claim := range all {
		if !claim.Exclusive && claim.Overlaps(paths...) {
			if note, found := claim.Read(); found {
				jobs = append(jobs, job{claim, note})
			} else if !claim.Alive {
				claim.Release()
			}
		}
	}
	return jobs, err
}

// leaseWithJobs also leases the folders of the jobs that work in the paths.
func (h *History) leaseWithJobs(ctx context.Context, paths []string, waiting func()) (*claim, []job, error) {
	for folders := leased(paths); ; {
		lease, err := h.lease(ctx, folders, waiting)
		if err != nil {
			return nil, nil, err
		}
		jobs, err := h.jobsIn(folders)
		wider := slices.Clone(folders)
		for _, job := range jobs {
			wider = append(wider, job.Folders...)
		}
		if wider = leased(wider); err == nil && slices.Equal(wider, folders) {
			return lease, jobs, nil
		}
		if lease.Release(); err != nil {
			return nil, nil, err
		}
		folders = wider
	}
}

// recordJobs puts what changed in the jobs' folders on record, as unattributed.
func (h *History) recordJobs(jobs []job, places []place, point checkpoint) error {
	taken := map[string]bool{}
	for _, job := range jobs {
		var differences []snapshot.Difference
		for i, p := range places {
			if p.Chosen && slices.Contains(job.Folders, p.Path) && !taken[p.Path] {
				taken[p.Path], differences = true, append(differences, point.since[i])
			}
		}
		origin, difference := job.note.Origin, merge(differences)
		origin.CallID, origin.Label = "", "while a job ran: "+origin.Label
		id, err := h.record(rand.Text(), origin, false, difference)
		if err != nil {
			return err
		}
		if guard, ours := h.guards.Load(job.ID); ours {
			refused, err := h.refuse(id, difference.Changes, places, guard.(Guard))
			if err == nil && len(refused) > 0 {
				_, err = h.look(context.Background(), places, nil, true)
			}
			if err != nil {
				return err
			}
		}
		if !job.Alive {
			job.Release()
		}
	}
	return nil
}

// catchUp records what crashes and background jobs have done in some folders.
func (h *History) catchUp(ctx context.Context, folders []string) error {
	step, err := h.open(ctx, Area{leased: folders}, nil, nil)
	if err == nil {
		step.Cancel()
	}
	return err
}

// CatchUp records what a chat's background jobs, and a step that crashed, have done so far.
func (h *History) CatchUp(ctx context.Context, chat string) error { return h.catchUpOn(ctx, chat, "") }

// catchUpOn looks for the jobs and crashed steps of a chat, or in a folder.
func (h *History) catchUpOn(ctx context.Context, chat, folder string) error {
	if _, err := os.Stat(h.dir); err != nil {
		return nil
	}
	all, err := h.board.List()
	for _, claim := range all {
		if err != nil || claim.Alive && claim.Exclusive {
			continue
		}
		if left, _ := claim.Read(); left.Restore == nil && (chat != "" && left.Origin.Chat == chat || folder != "" && claim.Overlaps(folder)) {
			err = h.catchUp(ctx, claim.Folders)
		}
	}
	return err
}

// stopJobs has the jobs that work in the paths ended, and their last changes recorded.
func (h *History) stopJobs(ctx context.Context, paths []string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		jobs, err := h.jobsIn(paths)
		if err != nil || len(jobs) == 0 {
			return err
		}
		for _, job := range jobs {
			if job.Alive {
				err = errors.Join(err, job.AskToEnd())
			} else {
				err = errors.Join(err, h.catchUp(ctx, job.Folders))
			}
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return fmt.Errorf("a background job (%s) did not stop: %w", jobs[0].note.Origin.Label, err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

package undo

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// Origin says whose a step is.
type Origin struct {
	Chat, Run, CallID string
	// Label is the command, or the tool and its path.
	Label string
	// Command is nil for a tool that says what it writes.
	Command *Command
}

// Step is a call that may write, between its two checkpoints. It holds a lease on its
// area, so it must be ended or cancelled before anything waits for the user.
type Step struct {
	history *History
	origin  Origin
	lease   *claim
	places  []place
	gaps    []snapshot.Entry
	skipped []snapshot.Entry
	exposed []snapshot.Exposed
	// watched means that a job goes on there after the step, so new large files are pinned too.
	watched bool
}

// Begin takes the checkpoint before a step. It calls waiting if another is at work there.
func (h *History) Begin(ctx context.Context, origin Origin, area Area, waiting func()) (*Step, error) {
	if !h.empty() { // a step that cannot be recorded must not run
		if _, err := h.database(); err != nil {
			return nil, err
		}
	}
	step, err := h.open(ctx, area, waiting, &origin)
	if err != nil {
		return nil, fmt.Errorf("cannot take a checkpoint for undo: %w", err)
	}
	return step, nil
}

// Prepare takes the folders' first checkpoint ahead of need. Cut short, it keeps what it has copied.
func (h *History) Prepare(ctx context.Context, area Area) error {
	if area.Folders = slices.DeleteFunc(slices.Clone(area.Folders), h.indexes.fresh); len(area.Folders) == 0 {
		return nil
	}
	step, err := h.open(ctx, area, nil, nil)
	if err == nil {
		step.Cancel()
	}
	return err
}

// open leases an area and looks at it. What changed while a background job lived
// goes on record; anything else that changed since the last step is the user's.
// Given an origin, it makes ready for that step to write.
func (h *History) open(ctx context.Context, area Area, waiting func(), origin *Origin) (*Step, error) {
	lease, jobs, err := h.leaseWithJobs(ctx, slices.Concat(area.Folders, area.Paths, area.leased), waiting)
	if err != nil {
		return nil, err
	}
	s := &Step{history: h, lease: lease, places: area.places(), watched: len(jobs) > 0}
	for _, job := range jobs {
		for _, watched := range job.note.Places {
			if !slices.ContainsFunc(s.places, func(p place) bool { return p.Chosen && p.Path == watched.Path }) {
				s.places = append(s.places, watched)
			}
		}
	}
	err = h.usingVault(func() error {
		h.load(s.places)
		point, err := h.look(ctx, s.places, nil, origin != nil || len(jobs) > 0)
		if err == nil {
			err = h.recordJobs(jobs, s.places, point)
		}
		if err == nil {
			err = errors.Join(h.saveIndexes(s.places), ctx.Err())
		}
		if err != nil || origin == nil {
			return err
		}
		s.origin, s.gaps, s.skipped, s.exposed = *origin, point.gaps, point.skipped, point.exposed
		if origin.Command != nil {
			command := *origin.Command
			command.Began, command.Folders, command.BesideJob = time.Now(), area.Folders, len(jobs) > 0
			s.origin.Command = &command
		}
		for _, skipped := range s.skipped {
			s.exposed = append(s.exposed, snapshot.Exposed{Entry: skipped})
		}
		return s.journal()
	})
	if err != nil {
		lease.Release()
		return nil, err
	}
	return s, nil
}

// journal saves what another process would need to record the step after a crash.
func (s *Step) journal() error {
	for i := range s.places {
		if p := &s.places[i]; !p.Chosen && p.known {
			p.Saved = snapshot.Encode(p.root)
		}
	}
	return s.lease.Write(note{Origin: s.origin, Places: s.places})
}

// Threat says which files a step may destroy. Each function is asked about a path and all below it.
type Threat struct {
	// Overwrites is for writing in place, and Removes for deleting or replacing.
	Overwrites, Removes func(path string) bool
	// Blind means that they are guesses about an unknown program, and not read from the step.
	Blind bool
}

// Endangered returns the user's data that the step may destroy beyond undo. It
// first copies those files, if there are few enough bytes for that to settle it.
func (s *Step) Endangered(ctx context.Context, threat Threat) ([]protocol.Excepted, error) {
	for _, folder := range s.gaps {
		if !threat.Blind && folder.Gap == snapshot.Regenerable && threat.Overwrites(folder.Path) {
			s.skipped = append(s.skipped, folder)
		}
	}
	var endangered []protocol.Excepted
	rescue, bytes, possible := snapshot.Join(nil), int64(0), true
	for _, file := range s.exposed {
		writable := !threat.Blind || file.Mode&0o222 != 0 || file.Kind == snapshot.Folder
		if writable && threat.Overwrites(file.Path) || file.Hold == snapshot.Unheld && threat.Removes(file.Path) {
			reason := file.Gap.String()
			if reason == "" {
				reason = "too large to copy"
			}
			endangered = append(endangered, protocol.Excepted{Path: file.Path, Reason: reason})
			rescue.Loose, bytes, possible = append(rescue.Loose, file.Entry), bytes+file.Size, possible && file.Gap == snapshot.NoGap
		}
	}
	limits := s.history.limits()
	if len(endangered) == 0 || !possible || bytes > limits.Folder/2 {
		return endangered, nil
	}
	limits.File, limits.Folder = bytes, math.MaxInt64/2
	err := s.history.usingVault(func() error {
		s.history.copy(ctx, rescue, limits)
		for i := range s.places {
			s.places[i].stale = true
		}
		return errors.Join(s.history.saveIndexes(s.places), s.journal())
	})
	if len(rescue.Loose) == 0 {
		return nil, err
	}
	return endangered, err
}

// Cancel ends a step that did not run.
func (s *Step) Cancel() { s.lease.Release() }

// Guard judges a change to a path, given a way to read the file before and after. It
// returns false for one that must be put back.
type Guard func(path string, contents func() (before, after []byte)) (allowed bool)

// Surprises is what a step did that its author may not have meant.
type Surprises struct {
	// Refused paths were put back for the guard, and Replaced ones had another file moved onto them.
	Refused, Replaced []string
}

// End records what the step changed.
// After an error the checkpoint stays, and the next step there records the changes.
func (s *Step) End(guard Guard) (surprises Surprises, err error) {
	h := s.history
	err = h.usingVault(func() error {
		point, err := h.look(context.Background(), s.places, s.gaps, s.watched)
		if err != nil {
			return err
		}
		difference := merge(point.since)
		for _, skipped := range slices.Concat(s.skipped, point.skipped) {
			difference.Unseen = append(difference.Unseen, snapshot.Change{Path: skipped.Path, Before: skipped.State, After: skipped.State})
		}
		id, err := h.record(s.lease.ID, s.origin, true, difference)
		if err != nil {
			return err
		}
		for _, file := range describe(difference.Changes) {
			if file.Replaced {
				surprises.Replaced = append(surprises.Replaced, file.Path)
			}
		}
		if surprises.Refused, err = h.refuse(id, difference.Changes, s.places, guard); err == nil && len(surprises.Refused) > 0 {
			_, err = h.look(context.Background(), s.places, s.gaps, s.watched)
		}
		if err != nil {
			return err
		}
		return h.saveIndexes(s.places)
	})
	if err != nil {
		s.lease.Abandon()
		return surprises, fmt.Errorf("cannot record the changes for undo: %w", err)
	}
	s.lease.Release()
	return surprises, nil
}

// recoverStep records a step that a crash cut short. The user may have worked there since.
func (h *History) recoverStep(token string, left note) error {
	return h.usingVault(func() error {
		for _, p := range left.Places {
			if !p.Chosen && !p.Shallow {
				sandbox.RemoveDrafts(p.Path)
			}
		}
		h.load(left.Places)
		point, err := h.look(context.Background(), left.Places, nil, false)
		if err == nil {
			left.Origin.Label += " (interrupted)"
			_, err = h.record(token, left.Origin, false, merge(point.since))
		}
		if err != nil {
			return err
		}
		return h.saveIndexes(left.Places)
	})
}

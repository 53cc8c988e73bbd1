package automation

import (
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/timetable"
	"osagent/backend/protocol"
)

const (
	mostQueued  = 100
	mostCatchUp = 25
	// grace is how late a time may be found, and not be missed. It is well above longestNap.
	grace = 2 * time.Minute
)

// Why Fire refuses. It has then saved nothing.
var (
	ErrPaused = errors.New("the automation is paused")
	ErrFull   = fmt.Errorf("%d of its runs are queued already", mostQueued)
)

// Firing is one occasion for a watcher or a webhook to run.
type Firing struct {
	// Cause is a few words for the history.
	Cause string
	// Event is what the model is told after the prompt, as untrusted text.
	Event string
	// Also, if set, saves the trigger's own record in the same transaction. Its error is Fire's.
	Also func(tx *gorm.DB) error
}

// Fire queues a run, as far as the policy for overlap lets it. Once it returns, the run survives a crash.
func (b Book) Fire(id string, firing Firing) (protocol.AutomationRun, error) {
	run := b.newRun(triggered, b.Clock.Now(), firing.Cause)
	run.Event = firing.Event
	err := b.table().Change(func(tx *gorm.DB) error {
		of, err := take(tx, id)
		if err == nil && of.Paused {
			err = ErrPaused
		} else if err == nil && firing.Also != nil {
			err = firing.Also(tx)
		}
		if err != nil {
			return err
		}
		return b.queue(tx, of, &run)
	})
	return run.run(), err
}

// RunNow queues a run that no trigger has set off, even of an automation that is paused.
func (b Book) RunNow(nameOrID string) (protocol.AutomationRun, error) {
	run := b.newRun(asked, b.Clock.Now(), "Run by you")
	found, err := take(b.DB, nameOrID)
	if err != nil {
		return run.run(), err
	}
	files := b.list(found.Plan, true)
	err = b.table().Change(func(tx *gorm.DB) error {
		of, err := take(tx, found.ID)
		if err != nil {
			return err
		}
		var already runRow
		if err := tx.Where("automation_id = ? AND state = ? AND reason = ?", of.ID, protocol.RunQueued, asked).Find(&already).Error; err != nil || already.ID != 0 {
			run = already
			return err
		}
		if of.Plan.Watch != nil {
			if run.Event, err = files.Present(tx, of.ID); err != nil {
				return err
			}
		}
		return b.queue(tx, of, &run)
	})
	return run.run(), err
}

// Busy reports whether an automation has a run at work, or one that is ready to start.
func (b Book) Busy(id string) (bool, error) { return b.busy(b.DB, id) }

func (b Book) busy(db *gorm.DB, id string) (busy bool, err error) {
	err = db.Raw(`SELECT count(*) > 0 FROM automation_runs WHERE automation_id = ? AND state IN ('running', 'queued') AND (state = 'running' OR start_ms <= ?)`,
		id, b.Clock.Now().UnixMilli()).Scan(&busy).Error
	return busy, err
}

func (Book) newRun(why reason, due time.Time, cause string) runRow {
	return runRow{Reason: why, DueMs: due.UnixMilli(), Cause: cause, State: protocol.RunQueued, Attempt: 1, Times: 1}
}

// queue applies the policy for overlap. A run that waits for an answer is not at work, and holds nothing up.
func (b Book) queue(tx *gorm.DB, of row, run *runRow) error {
	run.AutomationID = of.ID
	switch overlap := of.Plan.Overlap; {
	case run.Reason != triggered:
	case overlap == protocol.OverlapSkip:
		if busy, err := b.busy(tx, of.ID); err != nil {
			return err
		} else if busy {
			return b.pass(tx, of, run, protocol.RunSkipped, "An earlier run was still at work.")
		}
	case overlap == protocol.OverlapCancel:
		halted := tx.Model(&runRow{}).Where("automation_id = ? AND state IN ?", of.ID, underWay).Update("halt", superseded)
		if err := errors.Join(halted.Error, b.dropQueued(tx, of, superseded, triggered, late, retry)); err != nil {
			return err
		}
	}
	var queued int64
	if err := tx.Model(&runRow{}).Where("automation_id = ? AND state = ?", of.ID, protocol.RunQueued).Count(&queued).Error; err != nil {
		return err
	} else if queued >= mostQueued {
		return ErrFull
	}
	return tx.Create(run).Error
}

// fireDue queues the runs of the schedules whose time has come. The same transaction moves each
// next time on, so every occurrence is taken exactly once. It returns the ids of those schedules.
func (b Book) fireDue() (fired []string, err error) {
	now := b.Clock.Now()
	due := func(db *gorm.DB) *gorm.DB {
		return db.Model(&row{}).Where("NOT paused AND next_ms <= ?", now.UnixMilli())
	}
	if err := due(b.DB).Pluck("id", &fired).Error; err != nil || len(fired) == 0 {
		return nil, err
	}
	return fired, b.table().Change(func(tx *gorm.DB) error {
		var rows []row
		err := due(tx).Order("next_ms, name").Find(&rows).Error
		for _, of := range rows {
			err = errors.Join(err, b.fireSchedule(tx, of, now))
		}
		return err
	})
}

func (b Book) fireSchedule(tx *gorm.DB, of row, now time.Time) error {
	schedule, from := *of.Plan.Schedule, time.UnixMilli(*of.NextMs)
	table, err := timetable.Of(schedule)
	if err != nil {
		of.NextMs, of.Problem = nil, err.Error()
		return tx.Save(&of).Error
	}
	missed := table.Until(from, now.Add(-grace), mostCatchUp)
	timely := timetable.Due{}
	if !missed.Next.IsZero() {
		timely = table.Until(missed.Next, now, mostQueued)
	}
	of.setNext(timely.Next)
	if err := errors.Join(tx.Save(&of).Error, b.dropQueued(tx, of, superseded, retry)); err != nil {
		return err
	}
	made := map[protocol.Missed]int{protocol.MissedOnce: 1, protocol.MissedCatchUp: mostCatchUp}[schedule.Missed]
	if schedule.Missed == protocol.MissedOnce && timely.Count > 0 { // which is the one run
		made = 0
	}
	if made = min(made, missed.Count); missed.Count > made {
		run := b.newRun(late, from, "On schedule")
		run.AutomationID, run.Times = of.ID, missed.Count-made
		if err := b.pass(tx, of, &run, protocol.RunMissed, "OSagent was not running, or the computer was asleep."); err != nil {
			return err
		}
	}
	var runs []runRow
	for _, due := range missed.Latest[len(missed.Latest)-made:] {
		runs = append(runs, b.newRun(late, due, "Making up for a missed time"))
		runs[len(runs)-1].Event = "This run is late. It was due " + table.Say(due, now) + "."
	}
	for _, due := range timely.Latest {
		if runs = append(runs, b.newRun(triggered, due, "On schedule")); made > 0 { // or else it would skip or cancel those
			runs[len(runs)-1].Reason = late
		}
	}
	for _, run := range runs {
		if err = b.queue(tx, of, &run); errors.Is(err, ErrFull) {
			err = b.pass(tx, of, &run, protocol.RunSkipped, ErrFull.Error()+".")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// nextDue returns when a schedule or a retry next needs the runner, or the zero time.
func (b Book) nextDue() (time.Time, error) {
	var next *int64
	err := b.DB.Raw(`SELECT min(at) FROM (SELECT min(next_ms) AS at FROM automations WHERE NOT paused
		UNION ALL SELECT min(start_ms) FROM automation_runs WHERE state = 'queued' AND start_ms > ?)`, b.Clock.Now().UnixMilli()).Scan(&next).Error
	if next == nil {
		return time.Time{}, err
	}
	return time.UnixMilli(*next), err
}

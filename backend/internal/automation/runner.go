package automation

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/ids"
	"osagent/backend/internal/store"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

const (
	// mostWorking is for all automations together, and mostWaiting for each.
	mostWorking = 4
	mostWaiting = 25
	// firstRetry doubles with each attempt.
	firstRetry = time.Minute
	// afterError is the pause when the database fails.
	afterError = 10 * time.Second
)

// Why a run was stopped, or never started.
const (
	superseded = "A later run took its place."
	removed    = "Its automation was removed."
)

// Start is all that the chat of a run needs.
type Start struct {
	Automation string
	Plan       protocol.AutomationPlan
	Chat, Run  string
	Event      string
}

// Runner starts the runs that are due, and follows them to their end. A data folder has at most one.
type Runner struct {
	Book
	// Begin makes the chat, unless it is there, and sends its message. After an error it has left no chat.
	Begin func(Start) error
	// Log returns a chat's log, in which a run whose process has died is closed. Its error may be store.ErrNoChat.
	Log func(chat string) (transcript.Log, error)
	// Release ends what a chat's run has left running. Discard deletes a chat, unless the user has made it their own.
	Release, Discard func(chat string)
	// Report is told of failures that belong to no run.
	Report func(error)

	// working has, by chat, the moment by which each run at work must end.
	working map[string]time.Time
}

// Run works until ctx ends. Changes is the engine's news.
func (r *Runner) Run(ctx context.Context, changes <-chan protocol.Change) {
	r.working = map[string]time.Time{}
	for ctx.Err() == nil {
		next, err := r.step(ctx)
		if err != nil && ctx.Err() == nil {
			r.Report(fmt.Errorf("automations: %w", err))
			next = r.Clock.Now().Add(afterError)
		}
		for wake, awake := r.Clock.Wake(next), false; !awake; {
			select {
			case change := <-changes:
				awake = err == nil && (change.Topic == protocol.AutomationsChanged || change.Topic == protocol.ChatsChanged)
			case <-wake:
				awake = true
			case <-ctx.Done():
				return
			}
		}
	}
}

// step does all that can be done now, and returns when there will next be more.
func (r *Runner) step(ctx context.Context) (time.Time, error) {
	followErr := r.followAll(ctx) // one damaged chat must not stop the rest
	fired, err := r.fireDue()
	for _, id := range fired {
		err = errors.Join(err, r.tidy(id))
	}
	if err == nil {
		err = r.dispatch(ctx)
	}
	next, nextErr := r.nextDue()
	now := r.Clock.Now()
	for _, deadline := range r.working {
		if deadline.After(now) && (next.IsZero() || deadline.Before(next)) {
			next = deadline
		}
	}
	return next, errors.Join(followErr, err, nextErr)
}

func (r *Runner) tidy(id string) error {
	chats, err := r.trim(id)
	for _, chat := range chats {
		if chat != "" {
			r.Discard(chat)
		}
	}
	return err
}

// dispatch starts queued runs, oldest first, while there is room.
func (r *Runner) dispatch(ctx context.Context) error {
	for len(r.working) < mostWorking && ctx.Err() == nil {
		var run runRow
		// One statement, so that no other process's pause or removal comes between choosing and claiming.
		err := r.DB.Raw(`UPDATE automation_runs SET state = 'running', chat_id = ?, run_id = ? WHERE id = (
			SELECT queued.id FROM automation_runs AS queued JOIN automations ON automations.id = automation_id
			WHERE state = 'queued' AND start_ms <= ? AND (NOT paused OR reason = ?) AND (plan ->> 'overlap' = ? AND reason != ?
				OR NOT EXISTS (SELECT 1 FROM automation_runs WHERE state = 'running' AND automation_id = queued.automation_id))
			ORDER BY queued.id LIMIT 1) RETURNING *`,
			ids.New(), ids.New(), r.Clock.Now().UnixMilli(), asked, protocol.OverlapParallel, late).Scan(&run).Error
		if err != nil || run.ID == 0 {
			return err
		}
		if err := r.begin(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

// begin is also for a run whose process died before the chat had its message, so that nothing of it has happened.
func (r *Runner) begin(ctx context.Context, run runRow) error {
	of, err := take(r.DB, run.AutomationID)
	if err != nil {
		return ignoreRemoval(err)
	}
	err = r.Begin(Start{Automation: of.ID, Plan: of.Plan, Chat: run.ChatID, Run: run.RunID, Event: run.Event})
	if ctx.Err() != nil { // the next start finds out how far it got
		return nil
	} else if err != nil {
		return r.finish(run, outcome{state: protocol.AutomationState(protocol.Failed), note: "It could not start: " + err.Error()})
	}
	r.working[run.ChatID] = r.deadline(of)
	return r.table().Change(func(tx *gorm.DB) error { return tx.Model(&run).Update("begun", true).Error })
}

func (r *Runner) deadline(of row) time.Time {
	return r.Clock.Now().Add(time.Duration(of.Plan.MaxMinutes) * time.Minute)
}

func ignoreRemoval(err error) error {
	if errors.Is(err, ErrNoAutomation) {
		return nil
	}
	return err
}

// followAll brings the history in step with the chats. Those that still wait are not read.
func (r *Runner) followAll(ctx context.Context) error {
	var runs []runRow
	if err := withChats(r.DB).Where("automation_runs.state IN ?", underWay).Order("automation_runs.id DESC").Find(&runs).Error; err != nil {
		return err
	}
	var err error
	known, waiting := map[string]bool{}, map[string]int{}
	for _, run := range runs {
		known[run.ChatID] = true
		if run.State == protocol.RunWaiting && run.ChatState == protocol.Waiting {
			if waiting[run.AutomationID]++; waiting[run.AutomationID] > mostWaiting {
				run.Halt = fmt.Sprintf("It got no answer, and %d later runs are waiting for one.", mostWaiting)
			} else if run.Halt == "" {
				continue
			}
		}
		err = errors.Join(err, ignoreRemoval(r.follow(ctx, run)))
	}
	for chat := range r.working {
		if !known[chat] {
			delete(r.working, chat)
			_ = r.Stop(chat, removed) // it may have ended
		}
	}
	return err
}

func (r *Runner) follow(ctx context.Context, run runRow) error {
	log, err := r.Log(run.ChatID)
	switch {
	case ctx.Err() != nil:
		return nil
	case err != nil && !errors.Is(err, store.ErrNoChat):
		return err
	case len(log) == 0 && !run.Begun:
		return r.begin(ctx, run)
	}
	now := outcomeOf(log, run.RunID)
	if !now.state.Open() {
		return r.finish(run, now)
	}
	of, err := take(r.DB, run.AutomationID)
	if err != nil {
		return err
	}
	if deadline, timed := r.working[run.ChatID]; now.state == protocol.RunWaiting {
		delete(r.working, run.ChatID)
	} else if !timed {
		r.working[run.ChatID] = r.deadline(of)
	} else if !r.Clock.Now().Before(deadline) && run.Halt == "" {
		run.Halt = fmt.Sprintf("It reached its limit of %s.", minutes(of.Plan.MaxMinutes))
	}
	if run.Halt != "" {
		if err := r.DB.Model(&run).Update("halt", run.Halt).Error; err != nil {
			return err
		}
		_ = r.Stop(run.ChatID, run.Halt) // one that a terminal has taken over is the user's own
	}
	if run.State == now.state && run.Begun {
		return nil
	}
	return r.table().Change(func(tx *gorm.DB) error {
		return tx.Model(&run).Select("state", "note", "begun").Updates(runRow{State: now.state, Note: now.note, Begun: true}).Error
	})
}

// finish records how a run ended, and queues its retry.
func (r *Runner) finish(run runRow, how outcome) error {
	err := r.table().Change(func(tx *gorm.DB) error {
		of, err := take(tx, run.AutomationID)
		if err != nil {
			return err
		}
		if how.state == protocol.AutomationState(protocol.Stopped) && run.Halt != "" {
			how.note = run.Halt
		}
		run.Changed, run.Uneventful = how.changed, how.nothingNew && isHeartbeat(of.Plan)
		if run.Uneventful {
			how.note = "Nothing to report."
		}
		failed := how.state == protocol.AutomationState(protocol.Failed)
		if run.Retried = failed && !how.lasting && run.Reason != asked && run.Attempt <= *of.Plan.Retries && (!of.Paused || of.Plan.Schedule == nil); run.Retried {
			again := r.newRun(retry, time.UnixMilli(run.DueMs), run.Cause)
			again.AutomationID, again.Event, again.Attempt = of.ID, run.Event, run.Attempt+1
			again.StartMs = r.Clock.Now().Add(firstRetry << (run.Attempt - 1)).UnixMilli()
			if err := tx.Create(&again).Error; err != nil {
				return err
			}
		}
		return r.end(tx, of, &run, how.state, how.note)
	})
	if err = ignoreRemoval(err); err != nil {
		return err
	}
	delete(r.working, run.ChatID)
	r.Release(run.ChatID)
	return r.tidy(run.AutomationID)
}

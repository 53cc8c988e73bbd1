package automation

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"osagent/backend/protocol"
)

// KeptRuns is how many lines of a history stay.
const KeptRuns = 500

// reason is why a run was queued. Only a triggered one is held to the policy for overlap; the others wait their turn.
type reason string

const (
	triggered reason = "trigger"
	asked     reason = "asked"
	late      reason = "late"
	retry     reason = "retry"
)

var underWay = []protocol.AutomationState{protocol.RunWorking, protocol.RunWaiting}

type runRow struct {
	ID                      int
	AutomationID            string
	DueMs, StartMs, EndedMs int64
	Cause, Event            string
	Reason                  reason
	Attempt, Times, Changed int
	State                   protocol.AutomationState
	Note, Halt              string
	ChatID, RunID           string
	Retried, Begun          bool
	Uneventful              bool
	// ChatState is "" if there is no chat.
	ChatState protocol.ChatState `gorm:"->"`
}

func (runRow) TableName() string { return "automation_runs" }

func (r runRow) run() protocol.AutomationRun {
	run := protocol.AutomationRun{
		ID: r.ID, Automation: r.AutomationID, Due: time.UnixMilli(r.DueMs).UTC(), Cause: r.Cause, State: r.State, Note: r.Note,
		Changed: r.Changed, Attempt: r.Attempt, Retried: r.Retried, Times: r.Times, Uneventful: r.Uneventful,
	}
	if r.ChatState != "" {
		run.Chat, run.Run = r.ChatID, r.RunID
	}
	if r.EndedMs != 0 {
		run.Ended = time.UnixMilli(r.EndedMs).UTC()
	}
	return run
}

func withChats(query *gorm.DB) *gorm.DB {
	return query.Select("automation_runs.*, ifnull(chats.state, '') AS chat_state").Joins("LEFT JOIN chats ON chats.id = chat_id")
}

func (Book) runs(which *gorm.DB) ([]protocol.AutomationRun, error) {
	var rows []runRow
	err := withChats(which).Order("automation_runs.id DESC").Find(&rows).Error
	runs := make([]protocol.AutomationRun, len(rows))
	for i, r := range rows {
		runs[i] = r.run()
	}
	return runs, err
}

// History returns an automation's latest runs, the last one first.
func (b Book) History(nameOrID string, limit int) ([]protocol.AutomationRun, error) {
	r, err := take(b.DB, nameOrID)
	if err != nil {
		return nil, err
	}
	return b.runs(b.DB.Where("automation_id = ?", r.ID).Limit(limit))
}

// Run returns one line of a history.
func (b Book) Run(id int) (protocol.AutomationRun, error) {
	runs, err := b.runs(b.DB.Where("automation_runs.id = ?", id))
	if len(runs) == 0 {
		return protocol.AutomationRun{}, cmp.Or(err, fmt.Errorf("%w any more", ErrNoAutomation))
	}
	return runs[0], nil
}

// end records a run's last state.
func (b Book) end(tx *gorm.DB, of row, run *runRow, state protocol.AutomationState, note string) error {
	now := b.Clock.Now()
	run.State, run.Note, run.Event, run.EndedMs = state, note, "", now.UnixMilli()
	if err := tx.Save(run).Error; err != nil {
		return err
	}
	return b.Ended(tx, of.automation(now), run.run())
}

// pass records occurrences that get no run. Several in a row, for one reason, share a line.
func (b Book) pass(tx *gorm.DB, of row, run *runRow, state protocol.AutomationState, why string) error {
	var last runRow
	if err := tx.Where("automation_id = ?", of.ID).Order("id DESC").Limit(1).Find(&last).Error; err != nil {
		return err
	}
	if last.State == state && last.Note == why {
		last.Times, last.DueMs, last.Cause = last.Times+run.Times, run.DueMs, run.Cause
		*run = last
	}
	return b.end(tx, of, run, state, why)
}

// dropQueued skips the runs that were queued for some reasons.
func (b Book) dropQueued(tx *gorm.DB, of row, why string, reasons ...reason) error {
	var queued []runRow
	err := tx.Where("automation_id = ? AND state = ? AND reason IN ?", of.ID, protocol.RunQueued, reasons).Find(&queued).Error
	for _, run := range queued {
		err = errors.Join(err, b.end(tx, of, &run, protocol.RunSkipped, why))
	}
	return err
}

// trim drops the lines beyond KeptRuns, and returns their chats.
func (b Book) trim(id string) (chats []string, err error) {
	err = b.DB.Raw(`DELETE FROM automation_runs WHERE automation_id = ? AND ended_ms != 0
		AND id <= (SELECT id FROM automation_runs WHERE automation_id = ? ORDER BY id DESC LIMIT 1 OFFSET ?) RETURNING chat_id`, id, id, KeptRuns).Scan(&chats).Error
	return chats, err
}

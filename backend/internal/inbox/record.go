package inbox

import (
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/automation"
	"osagent/backend/protocol"
)

// The kinds of item that a run's end makes.
const (
	finished    = protocol.InboxKind(protocol.Finished)
	partial     = protocol.InboxKind(protocol.Partial)
	failed      = protocol.InboxKind(protocol.Failed)
	interrupted = protocol.InboxKind(protocol.Interrupted)
	stopped     = protocol.InboxKind(protocol.Stopped)
	missed      = protocol.InboxKind(protocol.RunMissed)
)

const (
	// keptEach is for the answers of one automation, and keptInAll for every run's item.
	keptEach  = 20
	keptInAll = 200
	// newAgain is the gap after which more of the same trouble is announced, though the last is still unseen.
	newAgain = 12 * time.Hour
)

// Record is automation.Book's Ended. Since it shares that transaction, no crash loses or repeats an item.
func Record(tx *gorm.DB, of protocol.Automation, run protocol.AutomationRun) (err error) {
	if run.State == protocol.RunSkipped && run.Attempt > 1 { // the retry will never come
		if run, err = lastTry(tx, run); err != nil {
			return err
		}
	}
	if !worthTelling(of.Plan, run) {
		return nil
	}
	next := row{
		Kind: protocol.InboxKind(run.State), Stage: fresh, AutomationID: &of.ID,
		Note: run.Note, Changed: run.Changed, Times: run.Times, TimeMs: run.Ended.UnixMilli(),
	}
	var chats []string // it may have been deleted a moment ago
	if err := tx.Table("chats").Where("id = ?", run.Chat).Pluck("id", &chats).Error; err != nil {
		return err
	} else if len(chats) > 0 {
		next.ChatID, next.RunID = &run.Chat, run.Run
	}
	if next.Kind != finished && next.Kind != partial { // each of those has an answer of its own
		if err := next.absorbEarlier(tx); err != nil {
			return err
		}
	}
	return errors.Join(tx.Save(&next).Error, trim(tx, of.ID))
}

func lastTry(tx *gorm.DB, retry protocol.AutomationRun) (protocol.AutomationRun, error) {
	history, err := automation.Book{DB: tx}.History(retry.Automation, automation.KeptRuns)
	at := slices.IndexFunc(history, func(run protocol.AutomationRun) bool {
		return run.Retried && run.ID < retry.ID && run.Attempt == retry.Attempt-1 && run.Due.Equal(retry.Due)
	})
	if at < 0 {
		return retry, err
	}
	history[at].Retried = false
	return history[at], nil
}

func worthTelling(plan protocol.AutomationPlan, run protocol.AutomationRun) bool {
	switch protocol.InboxKind(run.State) {
	case finished:
		return !plan.Quiet && !run.Uneventful
	case failed:
		return !run.Retried
	case stopped:
		return automation.MetLimit(run)
	case partial, interrupted, missed:
		return true
	}
	return false
}

// absorbEarlier makes r take the place of its automation's last item of the same kind.
func (r *row) absorbEarlier(tx *gorm.DB) error {
	var earlier row
	if err := tx.Where("automation_id = ? AND kind = ?", r.AutomationID, r.Kind).Find(&earlier).Error; err != nil || earlier.ID == 0 {
		return err
	}
	if r.ID = earlier.ID; earlier.Stage == seen {
		return nil
	}
	if r.Kind != missed { // the history adds up those that were missed in a row
		r.Times += earlier.Times
	}
	if r.TimeMs-earlier.TimeMs < newAgain.Milliseconds() {
		r.Stage = earlier.Stage
	}
	return nil
}

// trim drops those that have been seen first, and of the rest, answers before trouble.
func trim(tx *gorm.DB, automationID string) error {
	const beyond = ` ORDER BY stage = 'seen', kind = 'finished', time_ms DESC, id DESC LIMIT -1 OFFSET ?)`
	return errors.Join(
		tx.Exec(`DELETE FROM inbox WHERE id IN (SELECT id FROM inbox WHERE automation_id = ? AND kind IN ('finished', 'partial')`+beyond, automationID, keptEach).Error,
		tx.Exec(`DELETE FROM inbox WHERE id IN (SELECT id FROM inbox WHERE kind NOT IN ('question', 'problem')`+beyond, keptInAll).Error)
}

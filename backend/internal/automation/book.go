// Package automation keeps the work that starts by itself, and sets it off. Any process may
// change the Book; only the service has a Runner. All that is due, queued or under way is in
// the database, so a restart neither loses a run nor repeats one.
package automation

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/database"
	"osagent/backend/internal/fault"
	"osagent/backend/internal/grants"
	"osagent/backend/internal/ids"
	"osagent/backend/internal/timetable"
	"osagent/backend/protocol"
)

// ErrNoAutomation means that there is none of that name or id.
var ErrNoAutomation = fault.New(fault.Missing, "there is no such automation")

const (
	mostAutomations = 2000
	nextShown       = 3
)

// Book is the automations and their histories.
type Book struct {
	DB    *gorm.DB
	Clock Clock
	// Folder and Agent check a plan's, and return them as a chat holds them.
	Folder, Agent func(string) (string, error)
	// Stop ends a chat's run, if this process can.
	Stop func(chat, why string) error
	// Ended is called once for each run that ends, is skipped or is missed, in the transaction that says so.
	Ended   func(tx *gorm.DB, automation protocol.Automation, run protocol.AutomationRun) error
	Changed func()
	Watched Watched
}

// Watched keeps the files that watchers have seen.
type Watched interface {
	// List reads a folder, which is too slow to do in a transaction. It is forRun if Present will be called.
	List(watch protocol.FolderWatch, forRun bool) Listing
}

// Listing is a watched folder as it was a moment ago.
type Listing interface {
	// Adopt takes as seen the files that a watch has begun to cover or, afresh, all that are there.
	Adopt(tx *gorm.DB, id string, watch protocol.FolderWatch, afresh bool) error
	// Present returns the event of a run that the user asks for.
	Present(tx *gorm.DB, id string) (string, error)
}

// list returns nil for a plan that watches nothing.
func (b Book) list(plan protocol.AutomationPlan, forRun bool) Listing {
	if plan.Watch == nil {
		return nil
	}
	return b.Watched.List(*plan.Watch, forRun)
}

func adoptFiles(tx *gorm.DB, files Listing, r row, afresh bool) error {
	if r.Plan.Watch == nil {
		return nil
	}
	return files.Adopt(tx, r.ID, *r.Plan.Watch, afresh)
}

type row struct {
	ID, Name, Kind string
	Plan           protocol.AutomationPlan `gorm:"serializer:json"`
	Paused         bool
	NextMs         *int64
	Problem        string
}

func (row) TableName() string { return "automations" }

func (r *row) setNext(next time.Time) {
	if r.NextMs = nil; !next.IsZero() {
		r.NextMs = new(next.UnixMilli())
	}
}

func (r row) automation(now time.Time) protocol.Automation {
	found := protocol.Automation{ID: r.ID, Plan: r.Plan, Paused: r.Paused, Problem: r.Problem, Trigger: Trigger(r.Plan)}
	for _, permission := range r.Plan.Grants {
		found.Allows = append(found.Allows, grants.Describe(permission))
	}
	if r.NextMs != nil && !r.Paused {
		if table, err := timetable.Of(*r.Plan.Schedule); err == nil { // or else the runner records the problem
			found.Next = table.Upcoming(time.UnixMilli(*r.NextMs), now, nextShown)
		}
	}
	return found
}

func take(db *gorm.DB, nameOrID string) (row, error) {
	return database.Take[row](db, nameOrID, ErrNoAutomation)
}

func (b Book) table() database.Named[row] {
	return database.Named[row]{DB: b.DB, Missing: ErrNoAutomation, Changed: b.Changed}
}

// List returns, by name, those of one kind or, given "", all.
func (b Book) List(kind string) ([]protocol.Automation, error) {
	return b.described(b.DB.Where("? IN ('', kind)", kind))
}

// Find returns one, by its name or its id, as every method that takes one does.
func (b Book) Find(nameOrID string) (protocol.Automation, error) {
	r, err := take(b.DB, nameOrID)
	if err != nil {
		return protocol.Automation{}, err
	}
	found, err := b.described(b.DB.Where("id = ?", r.ID))
	if len(found) == 0 {
		return protocol.Automation{}, cmp.Or(err, ErrNoAutomation)
	}
	return found[0], err
}

func (b Book) described(which *gorm.DB) ([]protocol.Automation, error) {
	var rows []row
	if err := which.Order("name").Find(&rows).Error; err != nil {
		return nil, err
	}
	list, ids := make([]protocol.Automation, len(rows)), make([]string, len(rows))
	for i, r := range rows {
		list[i], ids[i] = r.automation(b.Clock.Now()), r.ID
	}
	// A run that is under way says more than those skipped because of it.
	latest, err := b.runs(b.DB.Where(`automation_runs.id IN (SELECT (SELECT id FROM automation_runs WHERE automation_id = automations.id AND state != 'skipped'
		ORDER BY id DESC LIMIT 1) FROM automations WHERE id IN ?)`, ids))
	for _, run := range latest {
		list[slices.Index(ids, run.Automation)].Last = &run
	}
	return list, err
}

// Add saves a new automation.
func (b Book) Add(plan protocol.AutomationPlan) (protocol.Automation, error) {
	plan, err := b.Check(plan)
	if err != nil {
		return protocol.Automation{}, err
	}
	r, files := row{ID: ids.New(), Kind: plan.Kind()}, b.list(plan, false)
	err = b.table().Change(func(tx *gorm.DB) error {
		var count int64
		if err := errors.Join(tx.Model(&row{}).Count(&count).Error, b.adopt(tx, &r, plan)); err != nil {
			return err
		} else if count >= mostAutomations {
			return fmt.Errorf("there are %d automations already; remove one first", mostAutomations)
		}
		if err := tx.Create(&r).Error; err != nil {
			return err
		}
		return adoptFiles(tx, files, r, true)
	})
	return r.automation(b.Clock.Now()), err
}

// Replace gives an automation another plan. Its next time stays, unless the plan has other times.
func (b Book) Replace(nameOrID string, plan protocol.AutomationPlan) (saved protocol.Automation, err error) {
	if plan, err = b.Check(plan); err != nil {
		return saved, err
	}
	files := b.list(plan, false)
	err = b.table().Edit(nameOrID, func(tx *gorm.DB, r *row) error {
		if plan.Kind() != r.Kind {
			return errors.New("an automation keeps its kind of trigger; make a new one")
		}
		saved.ID = r.ID
		if err := b.adopt(tx, r, plan); err != nil {
			return err
		}
		return adoptFiles(tx, files, *r, false)
	})
	if err != nil {
		return saved, err
	}
	return b.Find(saved.ID)
}

// adopt gives a row a checked plan.
func (b Book) adopt(tx *gorm.DB, r *row, plan protocol.AutomationPlan) error {
	if other, err := take(tx, plan.Name); err == nil && other.ID != r.ID {
		return fmt.Errorf("there is an automation named %q already; choose another name", other.Plan.Name)
	}
	if plan.Schedule != nil && (r.Plan.Schedule == nil || !sameTimes(*r.Plan.Schedule, *plan.Schedule)) {
		next, err := first(*plan.Schedule, b.Clock.Now())
		if err != nil {
			return err
		}
		r.setNext(next)
		r.Problem = ""
	}
	r.Name, r.Plan = database.Fold(plan.Name), plan
	return nil
}

func sameTimes(a, b protocol.Schedule) bool {
	return a.When == b.When && a.Zone == b.Zone && reflect.DeepEqual(a.Hours, b.Hours)
}

// Pause stops an automation from being set off, or lets it be again. A run at work goes on.
// What a schedule would have run meanwhile is not made up for, unless it runs only once.
func (b Book) Pause(nameOrID string, paused bool) error {
	found, err := take(b.DB, nameOrID)
	if err != nil {
		return err
	}
	var files Listing
	if !paused {
		files = b.list(found.Plan, false)
	}
	return b.table().Edit(found.ID, func(tx *gorm.DB, r *row) error {
		schedule, was := r.Plan.Schedule, r.Paused
		switch r.Paused = paused; {
		case schedule == nil && was && !paused:
			return adoptFiles(tx, files, *r, true)
		case schedule == nil || paused == was:
		case paused:
			return b.dropQueued(tx, *r, "It was paused first.", triggered, late, retry)
		case schedule.At.IsZero() && r.NextMs != nil:
			table, err := timetable.Of(*schedule)
			if err != nil {
				return err
			}
			r.setNext(table.Until(time.UnixMilli(*r.NextMs), b.Clock.Now(), 1).Next)
		}
		return nil
	})
}

// Remove deletes an automation with its history, and stops its runs. Their chats stay in the archive.
func (b Book) Remove(nameOrID string) error {
	var open []string
	err := b.table().Change(func(tx *gorm.DB) error {
		r, err := take(tx, nameOrID)
		if err != nil {
			return err
		}
		return errors.Join(tx.Model(&runRow{}).Where("automation_id = ? AND state IN ?", r.ID, underWay).Pluck("chat_id", &open).Error, tx.Delete(&r).Error)
	})
	for _, chat := range open {
		if err == nil {
			_ = b.Stop(chat, removed) // the runner stops those that it holds
		}
	}
	return err
}

// Grants returns what an automation's runs may do. One that has been removed allows nothing.
func (b Book) Grants(id string) ([]protocol.Permission, error) {
	r, err := take(b.DB, id)
	if errors.Is(err, ErrNoAutomation) {
		err = nil
	}
	return r.Plan.Grants, err
}

// Grant adds to them.
func (b Book) Grant(id string, permissions []protocol.Permission) error {
	return b.table().Edit(id, func(_ *gorm.DB, r *row) error {
		for _, permission := range permissions {
			if !slices.Contains(r.Plan.Grants, permission) {
				r.Plan.Grants = append(r.Plan.Grants, permission)
			}
		}
		if len(r.Plan.Grants) > mostGrants {
			return errTooManyGrants
		}
		return nil
	})
}

// SetProblem says why an automation's trigger does not work or, given "", that it does.
func (b Book) SetProblem(id, problem string) error {
	result := b.DB.Model(&row{}).Where("id = ? AND problem != ?", id, problem).Update("problem", problem)
	if result.RowsAffected > 0 {
		b.Changed()
	}
	return result.Error
}

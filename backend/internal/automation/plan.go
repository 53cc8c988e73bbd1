package automation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"osagent/backend/internal/timetable"
	"osagent/backend/protocol"
)

const (
	longestName   = 80
	longestPrompt = 64 << 10
	mostGrants    = 200
	mostPatterns  = 100
)

var errTooManyGrants = fmt.Errorf("an automation can have %d grants; remove some", mostGrants)

// Check returns a plan as it would be saved, with its defaults filled in.
func (b Book) Check(plan protocol.AutomationPlan) (_ protocol.AutomationPlan, err error) {
	plan.Name, plan.Prompt = strings.Join(strings.Fields(plan.Name), " "), strings.TrimSpace(strings.ToValidUTF8(plan.Prompt, "\uFFFD"))
	switch {
	case plan.Name == "" || utf8.RuneCountInString(plan.Name) > longestName || !utf8.ValidString(plan.Name) || strings.ContainsFunc(plan.Name, unicode.IsControl):
		return plan, fmt.Errorf("give it a name of 1 to %d characters", longestName)
	case plan.Prompt == "":
		return plan, errors.New("say what it should do")
	case len(plan.Prompt) > longestPrompt:
		return plan, fmt.Errorf("a prompt can have %d KB; put the rest in a file, and name that", longestPrompt>>10)
	}
	if plan.Agent, err = b.Agent(plan.Agent); err != nil {
		return plan, err
	}
	triggerErr := b.checkTrigger(&plan) // first, since a watcher's folder is often its workspace
	plan.Workspace, err = b.Folder(plan.Workspace)
	return plan, cmp.Or(triggerErr, err, checkLimits(&plan), b.checkGrants(&plan))
}

func (b Book) checkTrigger(plan *protocol.AutomationPlan) (err error) {
	switch schedule, watch, webhook := plan.Schedule, plan.Watch, plan.Webhook; {
	case schedule != nil && watch == nil && webhook == nil:
		plan.Schedule, plan.Overlap = new(*schedule), cmp.Or(plan.Overlap, protocol.OverlapSkip)
		return checkSchedule(plan.Schedule, b.Clock.Now())
	case watch != nil && webhook == nil && schedule == nil:
		if plan.Watch, plan.Overlap = new(*watch), cmp.Or(plan.Overlap, protocol.OverlapQueue); plan.Overlap != protocol.OverlapQueue {
			return errors.New("a watcher's files always wait for the run at work, so its overlap is queue")
		}
		return b.checkWatch(plan.Watch)
	case webhook != nil && schedule == nil && watch == nil:
		plan.Webhook, plan.Overlap, plan.ConfineReads = new(*webhook), cmp.Or(plan.Overlap, protocol.OverlapQueue), true
		return cmp.Or(bound(&plan.Webhook.PerMinute, 30, 6000, "requests a minute"), bound(&plan.Webhook.MaxKB, 256, 8192, "kilobytes of a request"))
	}
	return errors.New("give one trigger: a schedule, a folder to watch, or a webhook")
}

func checkSchedule(schedule *protocol.Schedule, now time.Time) (err error) {
	if *schedule, _, err = timetable.Read(*schedule, now); err != nil {
		return err
	}
	schedule.Missed = cmp.Or(schedule.Missed, protocol.MissedOnce)
	if !slices.Contains([]protocol.Missed{protocol.MissedSkip, protocol.MissedOnce, protocol.MissedCatchUp}, schedule.Missed) {
		return fmt.Errorf("missed runs are skip, once or catch-up, and not %q", schedule.Missed)
	} else if schedule.Heartbeat && !schedule.At.IsZero() {
		return errors.New(`a heartbeat repeats, as in "every 30 minutes"`)
	}
	return nil
}

func (b Book) checkWatch(watch *protocol.FolderWatch) (err error) {
	if watch.Folder == "" {
		return errors.New("name the folder to watch")
	} else if watch.Folder, err = b.Folder(watch.Folder); err != nil {
		return fmt.Errorf("cannot watch that folder: %w", err)
	} else if len(watch.Patterns)+len(watch.Ignore) > mostPatterns {
		return fmt.Errorf("a watcher can have %d patterns", mostPatterns)
	}
	for _, pattern := range slices.Concat(watch.Patterns, watch.Ignore) {
		if pattern == "" || len(pattern) > 1000 || !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%.100q is not a pattern; write one such as *.pdf or *.{jpg,png}", pattern)
		}
	}
	return nil
}

// bound gives a limit that is 0 its usual value.
func bound(limit *int, usual, most int, what string) error {
	if *limit = cmp.Or(*limit, usual); *limit < 0 || *limit > most {
		return fmt.Errorf("the %s are from 1 to %d", what, most)
	}
	return nil
}

func checkLimits(plan *protocol.AutomationPlan) error {
	const usualRetries, mostRetries = 2, 5
	if plan.Retries = cmp.Or(plan.Retries, new(usualRetries)); *plan.Retries < 0 || *plan.Retries > mostRetries {
		return fmt.Errorf("the retries are from 0 to %d", mostRetries)
	}
	if !slices.Contains([]protocol.Overlap{protocol.OverlapSkip, protocol.OverlapQueue, protocol.OverlapCancel, protocol.OverlapParallel}, plan.Overlap) {
		return fmt.Errorf("the overlap is skip, queue, cancel or parallel, and not %q", plan.Overlap)
	}
	return cmp.Or(bound(&plan.MaxMinutes, 30, 24*60, "minutes of a run"), bound(&plan.MaxToolCalls, 0, 10_000, "tool calls of a run"))
}

func (b Book) checkGrants(plan *protocol.AutomationPlan) (err error) {
	if len(plan.Grants) > mostGrants {
		return errTooManyGrants
	}
	var checked []protocol.Permission
	for _, permission := range plan.Grants {
		if permission, err = b.checkGrant(permission); err != nil {
			return err
		} else if !slices.Contains(checked, permission) {
			checked = append(checked, permission)
		}
	}
	plan.Grants = checked
	return nil
}

func (b Book) checkGrant(permission protocol.Permission) (_ protocol.Permission, err error) {
	if permission.Subject == "" && permission.Kind != protocol.Network {
		return permission, fmt.Errorf("say what the grant of the kind %q is for", permission.Kind)
	}
	switch permission.Kind {
	case protocol.WriteFolder:
		if permission.Subject, err = b.Folder(permission.Subject); err != nil {
			return permission, fmt.Errorf("cannot allow that folder: %w", err)
		}
	case protocol.ReachHost:
		if permission.Subject = strings.ToLower(permission.Subject); strings.ContainsAny(permission.Subject, "/ *") {
			return permission, fmt.Errorf("%q is not a host; give a name alone, such as example.org", permission.Subject)
		}
	case protocol.ReadFolder, protocol.ReachLocal, protocol.Commit, protocol.Network, protocol.Unsandboxed, protocol.RunCommand,
		protocol.RiskLargeFiles, protocol.ChangeFiles, protocol.Action:
	default:
		return permission, fmt.Errorf("a permission of the kind %q cannot be given ahead", permission.Kind)
	}
	return permission, nil
}

// first returns the first time of a new schedule.
func first(schedule protocol.Schedule, now time.Time) (time.Time, error) {
	table, err := timetable.Of(schedule)
	if err != nil {
		return time.Time{}, err
	}
	next := table.Next(now)
	if next.IsZero() && schedule.Cron != "" {
		err = errors.New("the calendar has no such day")
	} else if next.IsZero() {
		err = fmt.Errorf("that time has passed: it was %s", table.Say(schedule.At, now))
	}
	return next, err
}

// Preview says how a schedule would be understood.
func (b Book) Preview(schedule protocol.Schedule) (protocol.SchedulePreview, error) {
	now := b.Clock.Now()
	schedule, table, err := timetable.Read(schedule, now)
	if err != nil {
		return protocol.SchedulePreview{}, err
	}
	next, err := first(schedule, now)
	return protocol.SchedulePreview{Schedule: schedule, Trigger: table.Words(), Next: table.Upcoming(next, now, nextShown)}, err
}

// Trigger words when a plan runs.
func Trigger(plan protocol.AutomationPlan) string {
	switch {
	case plan.Schedule != nil:
		if table, err := timetable.Of(*plan.Schedule); err == nil {
			return table.Words()
		}
		return plan.Schedule.When
	case plan.Watch != nil:
		return "when " + cmp.Or(strings.Join(plan.Watch.Patterns, " or "), "a file") + " lands in " + plan.Watch.Folder
	}
	return "when its webhook is called"
}

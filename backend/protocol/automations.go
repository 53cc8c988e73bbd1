package protocol

import "time"

// AutomationsChanged is the topic of the automations and their histories.
const AutomationsChanged Topic = "automations"

// The values of Chat.Origin for work that starts while the user is away. The first three are also the kinds of automation.
const (
	ScheduleOrigin = "schedule"
	WatchOrigin    = "watch"
	WebhookOrigin  = "webhook"
	ChannelOrigin  = "channel"
)

// FromOutside reports whether another machine can set the chat to work. It then has only the rights that were given to it.
func (c Chat) FromOutside() bool { return c.Origin == WebhookOrigin || c.Origin == ChannelOrigin }

// AutomationPlan is what the user chooses of an automation. Its JSON is a stored format.
type AutomationPlan struct {
	Name   string `json:"name"`
	Prompt string `json:"prompt"`
	// Agent, Workspace and ConfineReads are those of each run's chat.
	Agent        string `json:"agent,omitempty"`
	Workspace    string `json:"workspace,omitempty"`
	ConfineReads bool   `json:"confineReads,omitempty"`
	// Exactly one of these three is the trigger.
	Schedule *Schedule    `json:"schedule,omitempty"`
	Watch    *FolderWatch `json:"watch,omitempty"`
	Webhook  *Webhook     `json:"webhook,omitempty"`
	// Grants hold in its runs, and nowhere else.
	Grants  []Permission `json:"grants,omitempty"`
	Overlap Overlap      `json:"overlap,omitempty"`
	// Retries is how often a failed run is tried again. MaxMinutes bounds a run's work, and not its waits for an answer.
	Retries    *int `json:"retries,omitempty"`
	MaxMinutes int  `json:"maxMinutes,omitempty"`
	// MaxToolCalls holds only where it is below the agent's.
	MaxToolCalls int `json:"maxToolCalls,omitempty"`
	// Quiet means that a run that goes well is not announced.
	Quiet bool `json:"quiet,omitempty"`
}

// Kind is the origin of its chats, or "" if it has no trigger.
func (p AutomationPlan) Kind() string {
	switch {
	case p.Schedule != nil:
		return ScheduleOrigin
	case p.Watch != nil:
		return WatchOrigin
	case p.Webhook != nil:
		return WebhookOrigin
	}
	return ""
}

// Schedule says when an automation runs.
type Schedule struct {
	// When is English or cron. If a request has it, At, EverySeconds, Hours and Cron follow from it.
	When string `json:"when,omitempty"`
	// Exactly one of these three is set.
	At           time.Time `json:"at,omitzero"`
	EverySeconds int       `json:"everySeconds,omitempty"`
	Cron         string    `json:"cron,omitempty"`
	// Hours keeps an interval to a part of the day.
	Hours *Hours `json:"hours,omitempty"`
	// Zone is an IANA name. Once saved, it is "" only on a system that has no such name for its own.
	Zone   string `json:"zone,omitempty"`
	Missed Missed `json:"missed,omitempty"`
	// Heartbeat lets a run say that there is nothing to report, and then it is not announced.
	Heartbeat bool `json:"heartbeat,omitempty"`
}

// Hours is a part of each day, in minutes after midnight. Both ends are in it, and it may span midnight.
type Hours struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Missed says what becomes of the times that passed while OSagent was off or asleep.
type Missed string

// The policies for missed runs.
const (
	MissedSkip    Missed = "skip"
	MissedOnce    Missed = "once"
	MissedCatchUp Missed = "catch-up"
)

// Overlap says what becomes of a run that is due while an earlier one is at work.
type Overlap string

// The policies for overlap. OverlapCancel stops the earlier run.
const (
	OverlapSkip     Overlap = "skip"
	OverlapQueue    Overlap = "queue"
	OverlapCancel   Overlap = "cancel"
	OverlapParallel Overlap = "parallel"
)

// FolderWatch says which files set an automation off.
type FolderWatch struct {
	Folder string `json:"folder"`
	// Patterns are globs, of which a file must match one, if there are any. It must match none of Ignore.
	Patterns   []string `json:"patterns,omitempty"`
	Ignore     []string `json:"ignore,omitempty"`
	Subfolders bool     `json:"subfolders,omitempty"`
}

// Webhook limits the requests that set an automation off.
type Webhook struct {
	PerMinute int `json:"perMinute,omitempty"`
	MaxKB     int `json:"maxKB,omitempty"`
}

// Automation is a plan, and how it stands.
type Automation struct {
	ID     string         `json:"id"`
	Plan   AutomationPlan `json:"plan"`
	Paused bool           `json:"paused,omitempty"`
	// Trigger words when it runs, and Allows each of the plan's grants.
	Trigger string   `json:"trigger"`
	Allows  []string `json:"allows,omitempty"`
	// Next is a schedule's next few times.
	Next []NextRun `json:"next,omitempty"`
	// Problem says why the trigger does not work now.
	Problem string         `json:"problem,omitempty"`
	Last    *AutomationRun `json:"last,omitempty"`
}

// NextRun is a time, and Words that time in its schedule's zone.
type NextRun struct {
	Time  time.Time `json:"time"`
	Words string    `json:"words"`
}

// SchedulePreview is how a Schedule was understood.
type SchedulePreview struct {
	Schedule Schedule  `json:"schedule"`
	Trigger  string    `json:"trigger"`
	Next     []NextRun `json:"next,omitempty"`
}

// AutomationRun is one line of an automation's history.
type AutomationRun struct {
	ID         int    `json:"id"`
	Automation string `json:"automation"`
	// Due is when it was set off, and Cause says in a few words by what.
	Due   time.Time       `json:"due"`
	Cause string          `json:"cause"`
	State AutomationState `json:"state"`
	// Note is the start of the answer or the question, or else says why it did not finish.
	Note string `json:"note,omitempty"`
	// Chat is "" until it starts, and again once the chat is deleted.
	Chat string `json:"chat,omitempty"`
	Run  string `json:"run,omitempty"`
	// Changed counts the rows of its receipt's changes.
	Changed int `json:"changed,omitempty"`
	// Attempt counts from 1. Retried means that another follows.
	Attempt int  `json:"attempt"`
	Retried bool `json:"retried,omitempty"`
	// Times counts the occurrences that a skipped or missed line stands for.
	Times int `json:"times"`
	// Uneventful marks a heartbeat that had nothing to report.
	Uneventful bool      `json:"uneventful,omitempty"`
	Ended      time.Time `json:"ended,omitzero"`
}

// AutomationState is one of those below, or the RunStatus with which the run ended.
type AutomationState string

// The states that a chat's run does not have.
const (
	RunQueued  AutomationState = "queued"
	RunWorking AutomationState = "running"
	RunWaiting AutomationState = "waiting"
	RunSkipped AutomationState = "skipped"
	RunMissed  AutomationState = "missed"
)

// Open reports whether the run has yet to end.
func (s AutomationState) Open() bool { return s == RunQueued || s == RunWorking || s == RunWaiting }

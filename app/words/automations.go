package words

import (
	"cmp"
	"fmt"
	"strings"

	"osagent/app/styled"
	"osagent/backend/protocol"
)

// NoService goes with automations while nothing is there to run them.
const NoService = "Nothing runs while the service is off. Open OSagent, or run `osagent serve`."

// Trigger words when an automation runs.
func Trigger(automation protocol.Automation) string {
	if watch := automation.Plan.Watch; watch != nil {
		return strings.Replace(automation.Trigger, watch.Folder, Tilde(watch.Folder), 1)
	}
	return automation.Trigger
}

// standing says what an automation will do next, or why nothing.
func standing(automation protocol.Automation) string {
	switch {
	case automation.Paused:
		return "paused"
	case automation.Problem != "":
		return automation.Problem
	case len(automation.Next) > 0:
		return "next " + automation.Next[0].Words
	case automation.Plan.Schedule != nil:
		return "no more runs"
	}
	return "on"
}

// RunState words how one of an automation's runs stands.
func RunState(run protocol.AutomationRun) string {
	state := cmp.Or(map[string]string{"finished": "done", "partial": "partly done", "waiting": "needs your answer"}[string(run.State)], string(run.State))
	if run.Times > 1 {
		state += " " + Count(run.Times, "time")
	}
	if run.Attempt > 1 {
		state += fmt.Sprint(", try ", run.Attempt)
	}
	return state
}

// Automations lists some.
func Automations(automations []protocol.Automation) (table styled.Table) {
	for _, automation := range automations {
		last := "never run"
		if automation.Last != nil {
			last = RunState(*automation.Last) + ", " + Ago(automation.Last.Due)
		}
		table.Add(styled.Plain, automation.Plan.Name, Trigger(automation), standing(automation), last)
	}
	return table
}

// Automation gives all of one's plan.
func Automation(automation protocol.Automation) (table styled.Table) {
	plan := automation.Plan
	field := func(name, value string) {
		if value != "" {
			table.Field(name, styled.Plain.Line(value))
		}
	}
	field("Name", plan.Name)
	field("Runs", Trigger(automation))
	var next []string
	for _, run := range automation.Next {
		next = append(next, run.Words)
	}
	if len(next) > 0 {
		field("Next", strings.Join(next, "; "))
	} else {
		field("State", standing(automation))
	}
	field("Prompt", strings.Join(strings.Fields(plan.Prompt), " "))
	field("Works in", cmp.Or(Tilde(plan.Workspace), "a scratch folder for each run"))
	field("Agent", plan.Agent)
	for i, allowed := range automation.Allows {
		field(fmt.Sprint("Grant ", i+1), allowed)
	}
	rules := []string{"overlap " + string(plan.Overlap), "retries " + Number(*plan.Retries), Count(plan.MaxMinutes, "minute") + " a run"}
	if plan.Quiet {
		rules = append(rules, "quiet")
	}
	if plan.ConfineReads {
		rules = append(rules, "reads only its own folders")
	}
	if plan.MaxToolCalls > 0 {
		rules = append(rules, Count(plan.MaxToolCalls, "tool call"))
	}
	switch {
	case plan.Schedule != nil && plan.Schedule.Heartbeat:
		rules = append(rules, "missed "+string(plan.Schedule.Missed), "heartbeat")
	case plan.Schedule != nil:
		rules = append(rules, "missed "+string(plan.Schedule.Missed))
	case plan.Watch != nil:
		field("Ignores", strings.Join(plan.Watch.Ignore, ", "))
		rules = append(rules, "subfolders "+onOff(plan.Watch.Subfolders))
	case plan.Webhook != nil:
		rules = append(rules, Count(plan.Webhook.PerMinute, "request")+" a minute", Number(plan.Webhook.MaxKB)+" KB each")
	}
	field("Rules", Dotted(rules...))
	return table
}

// AutomationRuns lists a history.
func AutomationRuns(runs []protocol.AutomationRun) (table styled.Table) {
	for _, run := range runs {
		changed := ""
		if run.Changed > 0 {
			changed = Count(run.Changed, "change")
		}
		table.Add(styled.Plain, Ago(run.Due), RunState(run), run.Chat, Dotted(run.Cause, changed, fmt.Sprintf("%.160s", strings.Join(strings.Fields(run.Note), " "))))
	}
	if len(runs) == 0 {
		table.Add(styled.Faint, "It has not run yet.")
	}
	return table
}

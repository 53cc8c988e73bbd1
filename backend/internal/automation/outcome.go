package automation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

const withdrawn = "Its chat was deleted, or its message replaced."

// MetLimit reports whether a run was stopped at a limit, and not by the user or for a later run.
func MetLimit(run protocol.AutomationRun) bool {
	return run.State == protocol.AutomationState(protocol.Stopped) && !slices.Contains([]string{"", withdrawn, superseded}, run.Note)
}

// outcome is how a run stands, by its chat's log.
type outcome struct {
	state   protocol.AutomationState
	note    string
	changed int
	// lasting means that it may have done what cannot be undone, which a retry would do twice.
	lasting bool
	// nothingNew means that it did nothing, and said so as a heartbeat is told to.
	nothingNew bool
}

func outcomeOf(log transcript.Log, runID string) outcome {
	run := slices.DeleteFunc(slices.Clone(log), func(entry protocol.Entry) bool { return entry.Run != runID })
	switch {
	case len(run) == 0:
		return outcome{state: protocol.AutomationState(protocol.Stopped), note: withdrawn}
	case run.State() == protocol.Running:
		return outcome{state: protocol.RunWorking}
	}
	change := run.Change(protocol.Chat{})
	if change.Ended == nil {
		return outcome{state: protocol.RunWaiting, note: change.Text}
	}
	how := outcome{state: protocol.AutomationState(change.Ended.Status), note: change.Text}
	for _, receipt := range transcript.Records[protocol.Receipt](run) {
		how.changed, how.lasting = receipt.Changes.Total, receipt.Network || len(receipt.Irreversible) > 0
		how.note = strings.Join(append(slices.Clip(receipt.Shortfalls), how.note), " ")
	}
	switch change.Ended.Status {
	case protocol.Failed:
		how.note = change.Ended.Error
	case protocol.Interrupted:
		how.note = "OSagent quit during this run. It may have done a part of its work, so it is not repeated."
	case protocol.Stopped:
		how.note = ""
	case protocol.Finished:
		how.nothingNew = how.changed == 0 && strings.EqualFold(strings.Trim(change.Text, " \n.!*`\"'"), nothingNew)
	}
	how.note = strings.TrimSpace(fmt.Sprintf("%.500s", how.note))
	return how
}

func minutes(count int) string { return english.Plural(count, "minute", "") }

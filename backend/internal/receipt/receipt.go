// Package receipt says what a run really did, from its audit record and its checkpoints.
// Nothing in it comes from the model's own account.
package receipt

import (
	"net/url"
	"slices"

	"osagent/backend/internal/transcript"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
)

// bookkeeping lists the tools whose use alone needs no receipt, and whose failures are not the task's.
var bookkeeping = []string{"todo", "clarify", "complete", "find_tools", "use_tool"}

// Of returns a run's receipt, and whether the run has anything to have one for.
func Of(run transcript.Log, changes protocol.Changes, shortfalls []string) (protocol.Receipt, bool) {
	receipt := protocol.Receipt{Changes: changes, Shortfalls: shortfalls, Remembered: transcript.Records[protocol.Remembered](run)}
	outcomes := map[string]protocol.Outcome{}
	for _, outcome := range transcript.Records[protocol.Outcome](run) {
		outcomes[outcome.CallID] = outcome
	}
	used := len(shortfalls) > 0
	for _, intent := range transcript.Records[protocol.Intent](run) {
		if slices.Contains(bookkeeping, intent.Call.Name) {
			continue
		}
		if used = true; !intent.Allowed {
			continue
		}
		outcome, ended := outcomes[intent.Call.ID]
		if !ended {
			outcome.Summary = "interrupted"
		}
		if !outcome.Succeeded { // a sub-agent's call is made again after each question
			receipt.Failed = appendNew(receipt.Failed, protocol.FailedCall{CallID: intent.Call.ID, Label: intent.Call.Label(), Summary: outcome.Summary})
		}
		if intent.Call.Name == undo.ToolName && outcome.Succeeded {
			const most = 20
			receipt.TookBack = appendNew(receipt.TookBack, intent.Writes[:min(len(intent.Writes), most)]...)
		}
		receipt.Hosts = appendNew(receipt.Hosts, intent.Hosts...)
		receipt.Network = receipt.Network || intent.Network
		if outcome.Succeeded || !ended || intent.Sandbox != "" { // a failed command may have done its work
			receipt.Irreversible = appendNew(receipt.Irreversible, intent.Irreversible...)
		}
		if outcome.Problem != "" {
			receipt.Irreversible = appendNew(receipt.Irreversible, "Whatever “"+intent.Call.Label()+"” changed, for now: "+outcome.Problem)
		}
	}
	for _, result := range transcript.Records[protocol.ToolResult](run) {
		for _, source := range result.Sources { // a redirect or a link may have led further
			if address, err := url.Parse(source.URL); err == nil && address.Host != "" {
				receipt.Hosts = appendNew(receipt.Hosts, address.Hostname())
			}
		}
	}
	return receipt, used
}

func appendNew[Item comparable](list []Item, items ...Item) []Item {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

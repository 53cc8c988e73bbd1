package words

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"osagent/app/styled"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

// dollars shows an amount that is not nothing as such.
func dollars(amount float64) string {
	switch {
	case amount == 0:
		return "$0"
	case amount < 0.0001:
		return "<$0.0001"
	case amount < 0.1:
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// cost words what some calls cost, as far as that is known.
func cost(spent protocol.Spending) string {
	switch {
	case spent.Unpriced > 0 && spent.CostUSD == 0:
		return "cost unknown"
	case spent.Unpriced > 0:
		return dollars(spent.CostUSD) + " + unknown"
	case spent.Priced == 0:
		return ""
	}
	return dollars(spent.CostUSD)
}

func tokensSpent(spent protocol.Spending) string {
	if spent.PromptTokens == 0 {
		return map[bool]string{true: "tokens unknown"}[spent.Uncounted > 0]
	}
	text := fmt.Sprintf("%s in (%d%% cached), %s out", Number(spent.PromptTokens), 100*spent.CachedTokens/spent.PromptTokens, Number(spent.CompletionTokens))
	if spent.Uncounted > 0 {
		text += " + unknown"
	}
	return text
}

func spendingOf(call protocol.ModelCall) protocol.Spending {
	spent := protocol.Spending{PromptTokens: call.Usage.PromptTokens, CachedTokens: call.Usage.CachedTokens, CompletionTokens: call.Usage.CompletionTokens, Unpriced: 1}
	if call.Usage.CostUSD != nil {
		spent.CostUSD, spent.Priced, spent.Unpriced = *call.Usage.CostUSD, 1, 0
	}
	if spent.PromptTokens == 0 {
		spent.Uncounted = 1
	}
	return spent
}

func took(count int64) string { return Duration(milliseconds(count)) }

// Runs lists some.
func Runs(runs []protocol.RunSummary) (table styled.Table) {
	for _, run := range runs {
		table.Add(styled.Plain, run.ID, Ago(run.Time), run.State, took(run.DurationMs), cost(run.Spending), prose.OneLine(run.Title, 60))
	}
	return table
}

// Waterfall draws a run's spans against its time, in a width.
func Waterfall(activity protocol.RunActivity, width int) []styled.Line {
	const track = 20
	run := activity.Run
	facts := Dotted(run.ID, run.State, run.Model, took(run.DurationMs), tokensSpent(run.Spending), cost(run.Spending), run.Error)
	lines := append(styled.Bold.Lines(prose.OneLine(run.Title, 200)), styled.Faint.Lines(facts)...)
	whole := max(run.DurationMs, 1)
	for _, span := range activity.Spans {
		whole = max(whole, span.StartMs+span.DurationMs)
	}
	var table styled.Table
	for _, span := range activity.Spans {
		from := min(int(track*span.StartMs/whole), track-1)
		length := min(max(int(track*span.DurationMs/whole), 1), track-from)
		bar := strings.Repeat("·", from) + strings.Repeat("█", length) + strings.Repeat("·", track-from-length)
		label := prose.OneLine(span.Label, 100)
		if call := span.Call; call != nil {
			label = Dotted(fmt.Sprintf("call %d (%s)", call.ID, call.Purpose), tokensSpent(spendingOf(*call)), cost(spendingOf(*call)), prose.OneLine(span.Detail, 100))
			if call.CacheMiss != "" {
				label += ". Cache miss: " + call.CacheMiss
			}
		}
		table.Add(styled.Plain, bar, took(span.DurationMs), map[bool]string{true: "↳ "}[span.Nested]+span.Kind, span.Status, label)
	}
	return append(lines, table.Lines(width)...)
}

// ModelCalls lists lines of the ledger.
func ModelCalls(calls []protocol.ModelCall) (table styled.Table) {
	for _, call := range calls {
		table.Add(styled.Plain, strconv.Itoa(call.ID), Ago(call.Time), string(call.Purpose), call.Model, call.Status, took(call.DurationMs),
			tokensSpent(spendingOf(call)), cost(spendingOf(call)))
	}
	return table
}

// Usage has the days with calls, then the models, the purposes and the total.
func Usage(report protocol.UsageReport) (table styled.Table) {
	add := func(style styled.Style, name string, spent protocol.Spending) {
		table.Add(style, name, Count(spent.Calls, "call"), took(spent.DurationMs), tokensSpent(spent), cost(spent))
	}
	for _, groups := range [][]protocol.NamedSpending{report.ByDay, report.ByModel, report.ByPurpose} {
		for _, group := range groups {
			if group.Spending.Calls > 0 {
				add(styled.Plain, group.Name, group.Spending)
			}
		}
		table.Add(styled.Plain, "")
	}
	add(styled.Bold, Count(len(report.ByDay), "day"), report.Total)
	return table
}

// Audit lists the gate's records.
func Audit(records []protocol.AuditRecord) (table styled.Table) {
	for _, record := range records {
		outcome := "unfinished"
		if !record.Intent.Allowed {
			outcome = "denied"
		} else if record.Outcome != nil {
			outcome = map[bool]string{true: "ok", false: "failed"}[record.Outcome.Succeeded]
		}
		table.Add(styled.Plain, record.Time.Local().Format(time.DateTime), record.Run, outcome, record.Intent.DecidedBy, record.Label)
	}
	return table
}

// PromptPart gives a message's text, calls and images.
func PromptPart(part protocol.PromptPart) string {
	text := strings.TrimSuffix(part.Text, "\n")
	for _, call := range part.Calls {
		text += "\n› " + call.Name + " " + call.Arguments
	}
	if part.Images > 0 {
		text += "\n[" + Count(part.Images, "image") + "]"
	}
	return strings.TrimPrefix(text, "\n")
}

// Comparison sets the other model's reply under each recorded one that it differs from.
func Comparison(compared protocol.Comparison, width int) []styled.Line {
	var table styled.Table
	same := 0
	for i, step := range compared.Steps {
		table.Add(styled.Plain, strconv.Itoa(i+1), step.Verdict, "recorded", took(step.RecordedMs), prose.OneLine(PromptPart(step.Recorded), 300))
		other := cmp.Or(step.Error, prose.OneLine(PromptPart(step.Other), 300))
		if step.Verdict == "same" {
			same, other = same+1, ""
		}
		table.Add(styled.Plain, "", "", "other", took(step.OtherMs), other)
	}
	return append(table.Lines(width), styled.Bold.Lines(fmt.Sprintf("%s did the same in %d of %s.", compared.Model, same, Count(len(compared.Steps), "step")))...)
}

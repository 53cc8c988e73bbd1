package engine

import (
	"slices"

	"osagent/backend/internal/activity"
	"osagent/backend/internal/config"
	"osagent/backend/internal/gate"
	"osagent/backend/internal/ledger"
	"osagent/backend/internal/redact"
	"osagent/backend/internal/traces"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

type (
	// ActivityBook shows past runs.
	ActivityBook = activity.Book
	// ActivityQuery chooses among them.
	ActivityQuery = activity.Query
	// Ledger has every call to a model, and the prices.
	Ledger = ledger.Ledger
	// TraceFolder holds the traces.
	TraceFolder = traces.Folder
)

// MostUsageDays bounds a report of the Ledger's.
const MostUsageDays = ledger.MostDays

// Ledger returns the data folder's, in which an ephemeral engine's calls count too.
func (e *Engine) Ledger() Ledger { return Ledger{DB: e.saved.DB(), Dir: e.dir} }

// Activity returns the book.
func (e *Engine) Activity() ActivityBook {
	return ActivityBook{Store: e.saved, Ledger: e.Ledger(), Settle: func(chat string) { _, _ = e.logOf(chat) }}
}

// Traces returns their folder.
func (e *Engine) Traces() TraceFolder { return TraceFolder(e.dir.Traces()) }

func (e *Engine) account(purpose protocol.Purpose) ledger.Account {
	return ledger.Account{Ledger: e.Ledger(), Purpose: purpose}
}

func (r *run) account() ledger.Account {
	if r.engine.options.Trial != "" {
		return r.engine.account(protocol.ForEval)
	}
	account := r.engine.account(protocol.ForChat)
	account.Run, account.Chat, account.Position = r.id, r.savedChat(), func() int { return r.log().LastSeq() }
	if r.settings.Agent.MaxCostUSD > 0 {
		account.Admit = r.withinCost
	}
	return account
}

// withinCost pauses a run that has spent its limit, and stops one that was told not to go on.
func (r *run) withinCost() error {
	spent, err := r.engine.Ledger().Spent(r.id)
	if err != nil {
		return err
	}
	log, warning := r.log(), protocol.Notice{Text: ledger.UnknownCost}
	if spent[r.id].Unpriced > 0 && !slices.Contains(transcript.Records[protocol.Notice](log), warning) {
		if err := r.append(warning); err != nil {
			return err
		}
	}
	question, over := ledger.OverLimit(spent[r.id].CostUSD, r.settings.Agent.MaxCostUSD)
	switch answer, answered := log.Answered(question); {
	case !over || answer.Approved:
		return nil
	case !answered:
		return gate.NeedsAnswer{Question: question}
	}
	_ = r.engine.stopFor(r.chat.id, question.Reason) // it is this process's own run
	return errStopped
}

// trace writes the turn that a log is about to end with. A trace is not worth failing the run for.
func (e *Engine) trace(chat string, log transcript.Log, status protocol.RunStatus) {
	if settings, err := config.Load(e.dir); err == nil && settings.Traces.Enabled && !e.options.Ephemeral {
		writer := traces.Writer{Folder: e.Traces(), Settings: settings.Traces, Home: e.home, Redactor: redact.For(e.dir), System: e.Ledger().SystemTextOf, Model: e.Ledger().ModelOf}
		_ = writer.Write(chat, log, status)
	}
}

// Package activity shows past runs from the log and the ledger. All that leaves it has passed redact.
package activity

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"osagent/backend/internal/fault"
	"osagent/backend/internal/ledger"
	"osagent/backend/internal/redact"
	"osagent/backend/internal/store"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// errNoRun means that no saved chat has a run of that id.
var errNoRun = fault.New(fault.Missing, "there is no such run")

// Last stands for the id of the latest run.
const Last = "last"

// Book reads them.
type Book struct {
	Store  *store.Store
	Ledger ledger.Ledger
	// Settle closes a chat's run if its process has died.
	Settle func(chat string)
}

// Redacted passes a result through the data folder's redactor.
func Redacted[T any](b Book, value T, err error) (T, error) {
	if err != nil {
		return *new(T), err
	}
	return redact.Value(value, redact.For(b.Ledger.Dir).Text)
}

// opening is the first entry of a run.
type opening struct {
	ChatID, RunID string
	Seq           int
	TimeMs        int64
}

// Query chooses from a list, the latest first.
type Query struct {
	// Chat, if set, keeps to one.
	Chat string
	// Words must all occur. Only the audit log takes them.
	Words         string
	Limit, Offset int
}

// Runs lists them, those that an edit replaced too.
func (b Book) Runs(query Query) ([]protocol.RunSummary, error) {
	var openings []opening
	chosen := b.Store.DB().Table("entries").Select("chat_id, run_id, seq, time_ms").Where("kind = 'run_started'")
	if query.Chat != "" {
		chosen = chosen.Where("chat_id = ?", query.Chat)
	}
	if err := chosen.Order("time_ms DESC, id DESC").Limit(query.Limit).Offset(query.Offset).Scan(&openings).Error; err != nil {
		return nil, err
	}
	runs, err := b.summarise(openings...)
	return Redacted(b, runs, err)
}

func (b Book) summarise(openings ...opening) ([]protocol.RunSummary, error) {
	runs, ids := make([]protocol.RunSummary, len(openings)), make([]string, len(openings))
	for i, first := range openings {
		var err error
		if runs[i], err = b.summary(first); err == nil && runs[i].State == string(protocol.Running) {
			b.Settle(first.ChatID)
			runs[i], err = b.summary(first)
		}
		if ids[i] = first.RunID; err != nil {
			return nil, err
		}
	}
	spent, err := b.Ledger.Spent(ids...)
	for i := range runs {
		runs[i].Spending = spent[runs[i].ID]
	}
	return runs, err
}

// summary reads none of the run's results, which may be long.
func (b Book) summary(first opening) (protocol.RunSummary, error) {
	var found struct {
		Origin, Model, Title, LastKind, Status, Error string
		LastMs                                        int64
		ToolCalls                                     int
	}
	err := b.Store.DB().Raw(`WITH run AS (SELECT seq, kind, time_ms FROM entries WHERE chat_id = @chat AND seq >= @seq AND seq <
			ifnull((SELECT seq FROM entries WHERE chat_id = @chat AND seq > @seq AND kind = 'run_started' ORDER BY seq LIMIT 1), 1 << 60))
		SELECT first.data ->> 'origin' AS origin, first.data ->> 'model' AS model, substr(ifnull(second.data ->> 'text', ''), 1, 2000) AS title,
			last.kind AS last_kind, last.time_ms AS last_ms, (SELECT count(*) FROM run WHERE kind = 'intent') AS tool_calls,
			iif(last.kind = 'run_ended', last.data ->> 'status', '') AS status, iif(last.kind = 'run_ended', ifnull(last.data ->> 'error', ''), '') AS error
		FROM entries AS first JOIN entries AS last ON last.chat_id = @chat AND last.seq = (SELECT max(seq) FROM run)
		LEFT JOIN entries AS second ON second.chat_id = @chat AND second.seq = @seq + 1 AND second.kind IN ('user', 'notice')
		WHERE first.chat_id = @chat AND first.seq = @seq`, map[string]any{"chat": first.ChatID, "seq": first.Seq}).Scan(&found).Error
	state := cmp.Or(found.Status, string(protocol.Running))
	if found.LastKind == (protocol.Question{}).Tag() {
		state = string(protocol.Waiting)
	} else if found.Status == "" {
		found.LastMs = time.Now().UnixMilli()
	}
	title, _, _ := strings.Cut(strings.TrimSpace(found.Title), "\n")
	return protocol.RunSummary{
		ID: first.RunID, Chat: first.ChatID, Title: cmp.Or(title, "(no text)"), Origin: found.Origin, Model: cmp.Or(b.Ledger.ModelOf(first.RunID), found.Model), Time: time.UnixMilli(first.TimeMs).UTC(),
		State: state, Error: found.Error, DurationMs: max(found.LastMs-first.TimeMs, 0), ToolCalls: found.ToolCalls,
	}, err
}

func (b Book) find(run string) (first opening, err error) {
	chosen := b.Store.DB().Table("entries").Select("chat_id, run_id, seq, time_ms").Where("kind = 'run_started'")
	if run != Last {
		chosen = chosen.Where("run_id = ?", run)
	}
	if err = chosen.Order("time_ms DESC, id DESC").Limit(1).Scan(&first).Error; err == nil && first.RunID == "" {
		err = fmt.Errorf("%w as %q; `osagent activity` lists them", errNoRun, run)
	}
	return first, err
}

// Log returns a run's chat, and the branch of its log that ends with that run. It is not redacted.
func (b Book) Log(run string) (chat string, log transcript.Log, err error) {
	first, err := b.find(run)
	if err != nil {
		return "", nil, err
	}
	b.Settle(first.ChatID)
	entries, err := b.Store.Entries(first.ChatID, 0)
	for _, entry := range entries {
		if entry.Seq > first.Seq && entry.Run != first.RunID {
			break
		}
		log = log.With(entry)
	}
	if err == nil && len(log) == 0 {
		err = errNoRun // its chat has just been deleted
	}
	return first.ChatID, log, err
}

// Run returns one, with all that it spent time on.
func (b Book) Run(run string) (activity protocol.RunActivity, err error) {
	chat, log, err := b.Log(run)
	if err != nil {
		return activity, err
	}
	log = log.LastRun()
	summaries, err := b.summarise(opening{chat, log[0].Run, log[0].Seq, log[0].Time.UnixMilli()})
	if err != nil {
		return activity, err
	}
	calls, err := b.Ledger.Of(log[0].Run)
	recordings, recordingsErr := b.Ledger.Recordings(log[0].Run)
	activity, err = Redacted(b, protocol.RunActivity{Run: summaries[0], Spans: spansOf(log, calls, recordings)}, errors.Join(err, recordingsErr))
	for i, span := range activity.Spans {
		if span.Kind == "tool" { // only now, since cutting a secret short would hide its form
			activity.Spans[i].Label = protocol.ToolCall{Name: span.Label, Arguments: span.Arguments}.Label()
		}
	}
	return activity, err
}

// Calls lists the ledger's lines.
func (b Book) Calls(query Query) ([]protocol.ModelCall, error) {
	calls, err := b.Ledger.Latest(query.Limit, query.Offset)
	return Redacted(b, calls, err)
}

// Request returns what one model call sent and got.
func (b Book) Request(call int) (protocol.RecordedCall, error) {
	recorded, err := b.Ledger.Request(call)
	return Redacted(b, recorded, err)
}

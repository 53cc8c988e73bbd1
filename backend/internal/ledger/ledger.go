// Package ledger keeps a line for every call to a model, with its cost, and beside a
// chat's calls what was sent and what came back.
package ledger

import (
	"time"

	"gorm.io/gorm"

	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Ledger is the tables, and the prices.
type Ledger struct {
	DB  *gorm.DB
	Dir datadir.Dir
}

// The values of protocol.ModelCall.Status.
const (
	succeeded = "ok"
	failed    = "failed"
	// Stopped is a call that its caller gave up.
	Stopped = "stopped"
)

type row struct {
	ID                                                            int
	TimeMs, WaitMs, DurationMs                                    int64
	Purpose                                                       protocol.Purpose
	Model, Server, RunID, Status                                  string
	Attempts                                                      int
	PromptTokens, CachedTokens, CompletionTokens, ReasoningTokens int
	CostUSD                                                       *float64 `gorm:"column:cost_usd"`
	CostSource                                                    string
	Previous                                                      int
	Changed                                                       string
}

func (row) TableName() string { return "model_calls" }

func (r row) call() protocol.ModelCall {
	return protocol.ModelCall{
		ID: r.ID, Time: time.UnixMilli(r.TimeMs).UTC(), Purpose: r.Purpose, Model: r.Model, Server: r.Server, Run: r.RunID, Status: r.Status,
		Attempts: r.Attempts, WaitMs: r.WaitMs, DurationMs: r.DurationMs, CostSource: r.CostSource,
		Usage: protocol.Usage{
			PromptTokens: r.PromptTokens, CachedTokens: r.CachedTokens, CompletionTokens: r.CompletionTokens, ReasoningTokens: r.ReasoningTokens, CostUSD: r.CostUSD,
		},
	}
}

// insert is written out, since it is part of every step.
func (r *row) insert(tx *gorm.DB) error {
	result, err := tx.Statement.ConnPool.ExecContext(tx.Statement.Context, `INSERT INTO model_calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.TimeMs, r.Purpose, r.Model, r.Server, r.RunID, r.Status, r.Attempts, r.WaitMs, r.DurationMs,
		r.PromptTokens, r.CachedTokens, r.CompletionTokens, r.ReasoningTokens, r.CostUSD, r.CostSource, r.Previous, r.Changed)
	if err != nil {
		return err
	}
	id, err := result.LastInsertId()
	r.ID = int(id)
	return err
}

// Latest returns the last few calls, the last one first.
func (l Ledger) Latest(limit, offset int) ([]protocol.ModelCall, error) {
	var rows []row
	err := l.DB.Order("id DESC").Limit(limit).Offset(offset).Find(&rows).Error
	calls := make([]protocol.ModelCall, len(rows))
	for i, r := range rows {
		calls[i] = r.call()
	}
	return calls, err
}

// ModelOf returns the one that answered a run, by the name that its server knows, or "".
func (l Ledger) ModelOf(run string) (name string) {
	l.DB.Raw("SELECT model FROM model_calls WHERE run_id = ? AND purpose = ? ORDER BY id DESC LIMIT 1", run, protocol.ForChat).Scan(&name)
	return name
}

// Of returns a run's calls in order, each with the reason for its cache miss.
func (l Ledger) Of(run string) ([]protocol.ModelCall, error) {
	var rows []row
	err := l.DB.Where("run_id = ?", run).Order("id").Find(&rows).Error
	calls := make([]protocol.ModelCall, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		calls[i] = rows[i].call()
		calls[i].CacheMiss, err = l.explainMiss(rows[i])
	}
	return calls, err
}

package ledger

import (
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"osagent/backend/protocol"
)

// sums fills a protocol.Spending. A call that failed outright is not one whose cost or count is missing, but one that broke off is.
const sums = `count(*) AS calls, total(status = 'failed') AS failed, total(prompt_tokens) AS prompt_tokens, total(cached_tokens) AS cached_tokens,
	total(completion_tokens) AS completion_tokens, total(duration_ms) AS duration_ms, total(cost_usd) AS cost_usd, count(cost_usd) AS priced,
	total(cost_usd IS NULL AND ` + answered + `) AS unpriced, total(prompt_tokens = 0 AND ` + answered + `) AS uncounted`

const answered = "(status != 'failed' OR wait_ms < duration_ms)"

// grouped adds up the calls that a query chooses, by an SQL expression, the most tokens first.
func grouped(calls *gorm.DB, by string) (groups []protocol.NamedSpending, err error) {
	rows, err := calls.Model(&row{}).Select(by + " AS name, " + sums).Group("name").Order("total(prompt_tokens + completion_tokens) DESC, name").Rows()
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // Err has any failure
	for rows.Next() {
		var name string
		var calls, failed, prompt, cached, completion, duration, cost, priced, unpriced, uncounted float64
		if err := rows.Scan(&name, &calls, &failed, &prompt, &cached, &completion, &duration, &cost, &priced, &unpriced, &uncounted); err != nil {
			return nil, err
		}
		groups = append(groups, protocol.NamedSpending{Name: name, Spending: protocol.Spending{
			Calls: int(calls), Failed: int(failed), PromptTokens: int(prompt), CachedTokens: int(cached), CompletionTokens: int(completion),
			DurationMs: int64(duration), CostUSD: cost, Priced: int(priced), Unpriced: int(unpriced), Uncounted: int(uncounted),
		}})
	}
	return groups, rows.Err()
}

func byName(groups []protocol.NamedSpending) map[string]protocol.Spending {
	named := make(map[string]protocol.Spending, len(groups))
	for _, group := range groups {
		named[group.Name] = group.Spending
	}
	return named
}

// Spent returns what each of some runs has spent, with its sub-agents and summaries.
func (l Ledger) Spent(runs ...string) (map[string]protocol.Spending, error) {
	groups, err := grouped(l.DB.Where("run_id IN ?", runs), "run_id")
	return byName(groups), err
}

// MostDays bounds a report.
const MostDays = 3660

// Usage reports on some days, on the clocks of now, of which today is the last.
func (l Ledger) Usage(now time.Time, days int) (report protocol.UsageReport, err error) {
	if days < 1 || days > MostDays {
		return report, fmt.Errorf("a report covers from 1 to %d days", MostDays)
	}
	midnight := func(back int) time.Time {
		return time.Date(now.Year(), now.Month(), now.Day()-back, 0, 0, 0, 0, now.Location())
	}
	between := func(from, to time.Time) *gorm.DB {
		return l.DB.Where("time_ms >= ? AND time_ms < ?", from.UnixMilli(), to.UnixMilli())
	}
	for back := days - 1; back >= 0; back-- {
		day, err := grouped(between(midnight(back), midnight(back-1)), "''")
		if err != nil {
			return report, err
		}
		noon := midnight(back).Add(12 * time.Hour) // a clock change may skip midnight
		report.ByDay = append(report.ByDay, protocol.NamedSpending{Name: noon.Format(time.DateOnly), Spending: byName(day)[""]})
	}
	whole := func(by string) []protocol.NamedSpending {
		groups, groupErr := grouped(between(midnight(days-1), midnight(-1)), by)
		err = errors.Join(err, groupErr)
		return groups
	}
	report.Total, report.ByModel, report.ByPurpose = byName(whole("''"))[""], whole("model"), whole("purpose")
	return report, err
}

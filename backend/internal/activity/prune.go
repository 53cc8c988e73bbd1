package activity

import (
	"os"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/traces"
)

// Prune deletes old requests and traces, at most once a day among all processes.
func (b Book) Prune(settings config.Config) {
	const day = 24 * time.Hour
	mark := b.Ledger.Dir.Runtime("pruned")
	if last, err := os.Stat(mark); err == nil && time.Since(last.ModTime()).Abs() < day || os.WriteFile(mark, []byte("\n"), 0o600) != nil {
		return
	}
	ago := func(days int) time.Time { return time.Now().AddDate(0, 0, -days) }
	if _ = b.Ledger.Prune(ago(settings.Activity.KeepDays)); settings.Traces.KeepDays > 0 { // tomorrow tries again
		_ = traces.Folder(b.Ledger.Dir.Traces()).Prune(ago(settings.Traces.KeepDays))
	}
}

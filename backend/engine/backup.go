package engine

import (
	"context"

	"osagent/backend/internal/backup"
	"osagent/internal/datadir"
)

// BackupDesk makes backups.
type BackupDesk = backup.Desk

// StagedBackup is one that is ready to be restored.
type StagedBackup = backup.Staged

// ErrBackupExists means that a backup would overwrite a file.
var ErrBackupExists = backup.ErrExists

// Backups makes them, and restores one for a window.
func (e *Engine) Backups() *BackupDesk { return e.backups }

// StageBackup begins a restore. It needs no engine, since none may be open when that is applied.
func StageBackup(ctx context.Context, dir datadir.Dir, path string, tell func(done, total int64)) (*StagedBackup, error) {
	return backup.Stage(ctx, dir, path, tell)
}

// TakeRestoreNotice tells, once, how the last restore went.
func TakeRestoreNotice(dir datadir.Dir) (text string, restored bool) {
	defer backup.ForgetNotice(dir)
	return backup.Notice(dir)
}

// JustRestored reports whether all that DataNotice has to tell is a restore that went well.
func (e *Engine) JustRestored() bool {
	text, restored := backup.Notice(e.dir)
	return restored && text == e.DataNotice()
}

package engine

import (
	"strings"

	"osagent/backend/internal/backup"
	"osagent/backend/internal/database"
	"osagent/backend/internal/knowledge"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

func databases(dir datadir.Dir) []string {
	return []string{dir.Database(), undo.DatabasePath(dir.Undo()), knowledge.IndexPath(dir)}
}

// DataNotice tells of databases that were set aside and of a restore, until DismissDataNotice. Mostly it is "".
func (e *Engine) DataNotice() string {
	restore, _ := backup.Notice(e.dir)
	return strings.TrimSpace(database.Notice(databases(e.dir)...) + "\n" + restore)
}

// DismissDataNotice is for when the user has seen it.
func (e *Engine) DismissDataNotice() {
	database.ForgetNotice(databases(e.dir)...)
	backup.ForgetNotice(e.dir)
	e.news.Changed(protocol.StatusChanged)
}

package engine

import (
	"osagent/backend/internal/database"
	"osagent/backend/internal/knowledge"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

func databases(dir datadir.Dir) []string {
	return []string{dir.Database(), undo.DatabasePath(dir.Undo()), knowledge.IndexPath(dir)}
}

// DataNotice tells of databases that were set aside, until DismissDataNotice. Mostly it is "".
func (e *Engine) DataNotice() string { return database.Notice(databases(e.dir)...) }

// DismissDataNotice is for when the user has seen it.
func (e *Engine) DismissDataNotice() {
	database.ForgetNotice(databases(e.dir)...)
	e.news.Changed(protocol.StatusChanged)
}

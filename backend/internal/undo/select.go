package undo

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/fault"
	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// Request asks for an undo or a redo.
type Request struct {
	protocol.Selection
	Redo bool
	// Chat, or else Folder, is where the selection is made.
	Chat, Folder string
	// ByModel means that the model need not be told.
	ByModel bool
}

// ErrNothing means that the selection has nothing left to undo, or to redo.
var ErrNothing = fault.New(fault.Conflict, "there is nothing there to undo or redo")

// query is a condition on operations joined to their changes.
type query struct {
	conditions []string
	values     []any
}

func (q query) and(condition string, values ...any) query {
	return query{append(slices.Clip(q.conditions), condition), append(slices.Clip(q.values), values...)}
}

func (q query) String() string { return strings.Join(append([]string{"1"}, q.conditions...), " AND ") }

// inFolder is a condition for a path and all below it, and below gives its values.
const inFolder = "(path = ? OR path >= ? AND path < ?)"

func below(folder string) []any {
	stem := strings.TrimSuffix(folder, string(os.PathSeparator))
	return []any{folder, stem + string(os.PathSeparator), stem + string(os.PathSeparator+1)}
}

func scope(chat, folder string) query {
	if chat != "" {
		return query{}.and("chat_id = ?", chat)
	}
	return query{}.and("operations.id IN (SELECT operation_id FROM changes WHERE "+inFolder+")", below(folder)...)
}

func (r Request) pending() string {
	switch {
	case !r.Redo:
		return "status = 'done'"
	case r.Path != "":
		return "status != 'done'"
	}
	return "status = 'undone'"
}

// resolve names the run that a request without one means.
func (h *History) resolve(request Request) (Request, error) {
	if h.empty() {
		return request, ErrNothing
	}
	if request.Run != "" || request.Operation != 0 || request.Since != 0 {
		return request, nil
	}
	db, err := h.database()
	if err != nil {
		return request, err
	}
	q, order := scope(request.Chat, request.Folder).and("visible").and(request.pending()), "operation_id DESC"
	if request.Path != "" {
		q = q.and(inFolder, below(request.Path)...)
	}
	if request.Redo {
		order = "turned_ms DESC, operation_id"
	}
	// What has been left alone and named must not stand in the way of every other run.
	if request.Path == "" && request.Force {
		q = q.and("obstacle < ?", lasting)
	} else if request.Path == "" {
		q = q.and("obstacle = 0")
	}
	err = db.Raw("SELECT run_id FROM changes JOIN operations ON operations.id = operation_id WHERE "+q.String()+" ORDER BY "+order+" LIMIT 1", q.values...).Scan(&request.Run).Error
	if err == nil && request.Run == "" {
		err = ErrNothing
	}
	return request, err
}

// selected returns the changes that a resolved request would turn.
func (h *History) selected(request Request) ([]row, error) {
	q := query{}.and(request.pending())
	if request.Chat != "" || request.Since != 0 {
		within := scope(request.Chat, request.Folder)
		q = q.and(within.String(), within.values...)
	}
	if request.Run != "" {
		q = q.and("run_id = ?", request.Run)
	}
	if request.Operation != 0 {
		q = q.and("operation_id = ?", request.Operation)
	}
	q = q.and("operation_id >= ?", request.Since)
	rows, err := h.rows(q.String(), q.values...)
	if err == nil && request.Path != "" {
		rows = narrow(rows, filepath.Clean(request.Path), request.Redo)
	}
	return rows, err
}

// narrow keeps the rows at or below a path, those at the other ends of their moves, and
// those that bring back the folders above them.
func narrow(rows []row, path string, redo bool) []row {
	partners := map[string][]string{}
	for start, end := 0, 0; start < len(rows); start = end {
		var changes []snapshot.Change
		for ; end < len(rows) && rows[end].operation == rows[start].operation; end++ {
			changes = append(changes, rows[end].Change)
		}
		for to, from := range movesWithFolders(changes) {
			a, b := changes[from].Path, changes[to].Path
			partners[a], partners[b] = append(partners[a], b), append(partners[b], a)
		}
	}
	kept, root := map[string]bool{}, map[string]bool{path: true}
	var keep func(string)
	keep = func(path string) {
		if !kept[path] {
			kept[path] = true
			for _, partner := range partners[path] {
				keep(partner)
			}
		}
	}
	for _, r := range rows {
		// A refused change is redone only by its very name.
		if r.Path == path || r.status != refused && covered(r.Path, root) {
			keep(r.Path)
		}
	}
	above := map[string]bool{}
	for path := range kept {
		for folder := filepath.Dir(path); !above[folder]; folder = filepath.Dir(folder) {
			above[folder] = true
		}
	}
	for _, chain := range chains(rows) {
		change := net(chain)
		if redo {
			change.Before, change.After = change.After, change.Before
		}
		kept[change.Path] = kept[change.Path] || above[change.Path] && change.Before.Kind == snapshot.Folder && change.After.Kind == snapshot.Absent
	}
	return slices.DeleteFunc(rows, func(r row) bool { return !kept[r.Path] || r.status == refused && r.Path != path })
}

func movesWithFolders(changes []snapshot.Change) map[int]int {
	sources := snapshot.Moves(changes)
	maps.Copy(sources, snapshot.FolderMoves(changes))
	return sources
}

func pathsOf(rows []row) []string {
	paths := make([]string, len(rows))
	for i, r := range rows {
		paths[i] = r.Path
	}
	return paths
}

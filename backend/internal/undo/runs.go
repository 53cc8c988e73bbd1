package undo

import (
	"slices"
	"strings"
	"time"

	"osagent/backend/protocol"
)

// Runs returns the latest runs that changed files, latest first: one chat's or, given "", all.
// Each has its first step's label as its title.
func (h *History) Runs(chat string, limit int) ([]protocol.PastRun, error) {
	runs := []protocol.PastRun{}
	if h.empty() {
		return runs, nil
	}
	db, err := h.database()
	if err != nil {
		return nil, err
	}
	q := query{}.and("EXISTS (SELECT 1 FROM changes WHERE operation_id = operations.id AND visible)")
	if chat != "" {
		q = q.and("chat_id = ?", chat)
	}
	var rows []operationRow
	err = db.Raw(`SELECT run_id AS run, chat_id AS chat, label, time_ms FROM operations
		JOIN (SELECT min(id) AS first, max(id) AS last FROM operations WHERE `+q.String()+` GROUP BY run_id) ON id = first
		ORDER BY last DESC LIMIT ?`, append(q.values, limit)...).Scan(&rows).Error
	for _, r := range rows {
		runs = append(runs, protocol.PastRun{Run: r.Run, Chat: r.Chat, Title: r.Label, Time: time.UnixMilli(r.TimeMs).UTC()})
	}
	return runs, err
}

// chatOf returns the chat in which a selection's run or operation was made, or ErrNothing.
func (h *History) chatOf(selection protocol.Selection) (string, error) {
	rows, err := h.operationRows(query{}.and("(run_id = ? OR id IN (?, ?))", selection.Run, selection.Operation, selection.Since), 1)
	if err != nil {
		return "", err
	} else if len(rows) == 0 {
		return "", ErrNothing
	}
	return rows[0].Chat, nil
}

// Rewind takes the place of Notices for a chat that goes back to an earlier moment. It words
// what of the forgotten runs is still in place, and what has been undone or redone of the others since.
func (h *History) Rewind(chat string, to time.Time, forgotten []string) (string, error) {
	if _, err := h.Notices(chat); err != nil || h.empty() { // they may be about runs that the model will not know
		return "", err
	}
	var lines []string
	for _, now := range []status{undone, done} {
		turned, err := h.rows("chat_id = ? AND run_id NOT IN ? AND status = ? AND turned_ms > ?", chat, forgotten, now, max(to.UnixMilli(), 0))
		if err != nil {
			return "", err
		}
		lines = append(lines, notices(turned, now)[chat])
	}
	left, err := h.rows("chat_id = ? AND run_id IN ? AND status = 'done' AND attributed AND likelihood != ?", chat, forgotten, Foreign)
	if files := summarise(left); len(files) > 0 {
		lines = append(lines, "[An earlier attempt, which you no longer see, left these changes in place: "+Brief(files, len(files), 8)+"]")
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"), err
}

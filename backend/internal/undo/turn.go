package undo

import (
	"database/sql"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"osagent/backend/internal/snapshot"
	"osagent/backend/protocol"
)

// restore is a plan with what to write down once it is carried out.
type restore struct {
	Plan snapshot.Plan
	To   status
	// Rows has the ids of each path's changes, the one that may be displaced first.
	Rows map[string][]int
	// Held has the ids, by path, of the changes that only force would turn.
	Held map[string][]int
	// Reasons says why, for those that the user would look for.
	Reasons map[string]string
	// Notices has what to tell each chat's model.
	Notices map[string]string
}

// The values of a change's obstacle.
const forcible, lasting = 1, 2

func (p *restore) hold(r row, reason string) {
	if p.Held[r.Path] = append(p.Held[r.Path], r.id); r.Visible() {
		p.Reasons[r.Path] = reason
	}
}

// plan adds up each path's changes into one goal, and has the vault plan for those.
func (h *History) plan(rows []row, to status, force bool) *restore {
	planned := &restore{To: to, Rows: map[string][]int{}, Held: map[string][]int{}, Reasons: map[string]string{}}
	// A file that was too large to copy at one step may have been copied at another.
	copies := snapshot.Copies{}
	var taken []row
	for _, r := range rows {
		switch copies.Add(r.Before, r.After); {
		case r.attributed || force || to != undone:
			taken = append(taken, r)
		case r.likelihood != Foreign:
			planned.hold(r, "it changed during a background job or a crash, and may be your own work")
		case r.After.Kind == snapshot.Absent: // it is named at the place where it is now
			planned.Held[r.Path] = append(planned.Held[r.Path], r.id)
		default:
			planned.hold(r, "it seems to have come from you or another program while a command ran")
		}
	}
	var goals []snapshot.Goal
	for _, chain := range chains(taken) {
		if to != done {
			slices.Reverse(chain)
			for i := range chain {
				chain[i].Before, chain[i].After = chain[i].After, chain[i].Before
			}
		}
		goal := planned.follow(chain)
		if goal.Before, goal.After = goal.Before.Completed(copies), goal.After.Completed(copies); goal.Before.Kind != snapshot.Absent || goal.After.Kind != snapshot.Absent {
			goals = append(goals, goal)
		}
	}
	planned.Plan = h.vault.Plan(goals, force, h.limits().File)
	h.count(planned.Plan.Grown)
	return planned
}

// follow takes one path's changes, in the order that they are to be made. It stops at
// one that force has made over the user's own version, which comes back first.
func (p *restore) follow(chain []row) snapshot.Goal {
	goal := snapshot.Goal{Change: snapshot.Change{Path: chain[0].Path, Before: chain[0].Before}}
	for i, r := range chain {
		goal.Disputed = goal.Disputed || i > 0 && !goal.After.Matches(r.Before)
		goal.After, p.Rows[r.Path] = r.After, append(p.Rows[r.Path], r.id)
		if r.displaced == nil {
			continue
		}
		if goal.After = *r.displaced; !r.displaced.Matches(r.After) {
			for _, later := range chain[i+1:] {
				p.hold(later, "your own version is back")
			}
			break
		}
	}
	return goal
}

// carryOut can be called again for the same restore after a crash.
func (h *History) carryOut(planned *restore) (map[string]snapshot.Obstacle, error) {
	left := h.vault.Restore(planned.Plan)
	type turn struct {
		id, obstacle int
		displaced    []byte
	}
	displaced := map[string][]byte{}
	for _, action := range planned.Plan.Actions {
		if action.Unexpected {
			displaced[action.Path] = encode(action.Before)
		}
	}
	var turns, stays []turn
	for path, ids := range planned.Rows {
		for i, id := range ids {
			obstacle, named := left[path]
			switch {
			case named && !obstacle.Forcible:
				stays = append(stays, turn{id: id, obstacle: lasting})
			case planned.Plan.Stays(path, left):
				stays = append(stays, turn{id: id, obstacle: forcible})
			case i == 0:
				turns = append(turns, turn{id: id, displaced: displaced[path]})
			default:
				turns = append(turns, turn{id: id})
			}
		}
	}
	for _, ids := range planned.Held {
		for _, id := range ids {
			stays = append(stays, turn{id: id, obstacle: forcible})
		}
	}
	return left, h.transaction(func(tx *gorm.DB) error {
		for chat, text := range planned.Notices {
			if err := tx.Exec("INSERT INTO notices (chat_id, text) VALUES (?, ?)", chat, text).Error; err != nil {
				return err
			}
		}
		// Later than every earlier turn, so that redo takes them in order whatever the clock does.
		var now int64
		err := tx.Raw("SELECT max(?, ifnull(max(turned_ms), 0) + 1) FROM changes", time.Now().UnixMilli()).Scan(&now).Error
		if err == nil {
			err = each(tx, "UPDATE changes SET obstacle = ?, turned_ms = ? WHERE id = ?", stays, func(statement *sql.Stmt, t turn) error {
				_, err := statement.Exec(t.obstacle, now, t.id)
				return err
			})
		}
		if err != nil {
			return err
		}
		const update = "UPDATE changes SET status = ?1, displaced = ?2, pinned = pinned OR ?2 NOT NULL, obstacle = 0, turned_ms = ?3 WHERE id = ?4"
		return each(tx, update, turns, func(statement *sql.Stmt, t turn) error {
			_, err := statement.Exec(string(planned.To), sql.Null[[]byte]{V: t.displaced, Valid: t.displaced != nil}, now, t.id)
			return err
		})
	})
}

// turned returns the rows that the restore turns, given the paths that it leaves.
func (p *restore) turned(rows []row, left map[string]snapshot.Obstacle) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return p.Plan.Stays(r.Path, left) || !slices.Contains(p.Rows[r.Path], r.id) })
}

func notices(turned []row, to status) map[string]string {
	byChat, texts := map[string][]row{}, map[string]string{}
	for _, r := range turned {
		byChat[r.chat] = append(byChat[r.chat], r)
	}
	opening := "The user undid these changes of yours, so do not rely on them or repeat them unasked"
	if to == done {
		opening = "The user redid these changes of yours"
	}
	for chat, rows := range byChat {
		if files := summarise(rows); len(files) > 0 {
			texts[chat] = "[" + opening + ": " + Brief(files, len(files), 8) + "]"
		}
	}
	return texts
}

func (p *restore) report(rows []row, left map[string]snapshot.Obstacle) protocol.Restored {
	files := summarise(p.turned(rows, left))
	restored := protocol.Restored{Files: files[:min(len(files), protocol.MaxListedFiles)], Total: len(files)}
	for path, reason := range p.Reasons {
		restored.Left = append(restored.Left, protocol.Excepted{Path: path, Reason: reason, Forcible: true})
	}
	for path, obstacle := range left {
		if p.Reasons[path] == "" {
			restored.Left = append(restored.Left, protocol.Excepted{Path: path, Reason: obstacle.Reason, Forcible: obstacle.Forcible})
		}
	}
	slices.SortFunc(restored.Left, func(a, b protocol.Excepted) int { return strings.Compare(a.Path, b.Path) })
	return restored
}

package undo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/shellrules"
	"osagent/backend/internal/snapshot"
)

// Likelihood says whether what a step found in a file was its own work, and not the user's meanwhile. The numbers are stored.
type Likelihood int

// The likelihoods. A step can still have moved an Unrelated file. Fetchable is Possible for a step that had the
// network. Only force undoes a Foreign change.
const (
	Named Likelihood = iota
	Possible
	Unrelated
	Fetchable
	Foreign
)

// Command is what a step runs. Without a Text, it may do anything.
type Command struct {
	Text  string
	Place shellrules.Place
	// Online means that it may download.
	Online bool
	// Begin fills these in.
	Began     time.Time
	Folders   []string
	BesideJob bool
}

// Resolve implements shellrules.Disk.
func (*Command) Resolve(name string) (string, error) { return sandbox.RealPath(name), nil }

// IsTemp implements shellrules.Disk. The root stands for a path that the text does not show.
func (c *Command) IsTemp(path string) bool {
	return path != "/" && !slices.ContainsFunc(c.Folders, func(folder string) bool { return sandbox.Within(sandbox.RealPath(path), folder) })
}

// usesTemp reports whether the command may take files from the temporary folder, in ways that its paths do not show.
func (c *Command) usesTemp() bool {
	text := strings.ToLower(c.Text)
	for _, folder := range c.Folders {
		text = strings.ReplaceAll(text, strings.ToLower(folder), "")
	}
	return strings.Contains(text, "tmp") || strings.Contains(text, "mktemp") || c.IsTemp(c.Place.Folder)
}

// likelihoods judges each of a step's changes.
func (c *Command) likelihoods(changes []snapshot.Change) []Likelihood {
	all := make([]Likelihood, len(changes))
	if c == nil {
		return all
	}
	reach := shellrules.Analyse(c.Text, c.Place)
	q := inquiry{Command: c, changes: changes, makes: reach.Makes(c)}
	_, q.removes = reach.Threats(c)
	plain := c.Text != "" && !c.BesideJob && (!reach.Moves() || !c.usesTemp())
	for i, change := range changes {
		switch {
		case plain && !q.makes(change.Path):
			all[i] = Unrelated
		case mentions(c.Text, filepath.Base(change.Path)):
			all[i] = Named
		case c.Online:
			all[i] = Fetchable
		default:
			all[i] = Possible
		}
	}
	for _, i := range q.foreign(all) {
		all[i] = Foreign
	}
	return all
}

// mentions reports whether a name stands in a command, other than as a part of a longer one.
func mentions(command, name string) bool {
	const around = " \t\n'\"`/\\<>=;&|(),:"
	for rest := " " + command + " "; ; {
		at := strings.Index(rest[1:len(rest)-1], name) + 1
		if at == 0 {
			return false
		} else if strings.IndexByte(around, rest[at-1]) >= 0 && strings.IndexByte(around, rest[at+len(name)]) >= 0 {
			return true
		}
		rest = rest[at:]
	}
}

// Touch is a change to a path, as the history has it.
type Touch struct {
	id   int
	Chat string
	snapshot.Change
	Likelihood Likelihood
	// From is where the step moved it from, if it did.
	From string
	// Recent means that the step itself is among those asked for.
	Recent bool
	// Restored is when an undo or a redo among them last set the path, or the zero time.
	Restored time.Time
}

// Touches returns, by path and oldest first, what steps, undos and redos have done in a folder since a time.
func (h *History) Touches(folder string, since time.Time) (map[string][]Touch, error) {
	if h.empty() {
		return nil, nil
	}
	const separator = filepath.Separator
	rows, err := h.rows(`visible AND operation_id IN (SELECT operation_id FROM changes JOIN operations ON operations.id = operation_id
		WHERE path > ? AND path < ? AND max(time_ms, turned_ms) >= ?)`, folder+string(separator), folder+string(separator+1), since.UnixMilli())
	operations, touches := map[int][]snapshot.Change{}, map[string][]Touch{}
	for _, r := range rows {
		operations[r.operation] = append(operations[r.operation], r.Change)
	}
	for len(rows) > 0 {
		changes := operations[rows[0].operation] // its rows are together, as one transaction saved them
		sources := snapshot.Moves(changes)
		for i, r := range rows[:len(changes)] {
			touch := Touch{id: r.id, Chat: r.chat, Change: r.Change, Likelihood: r.likelihood, Recent: r.timeMs >= since.UnixMilli()}
			if from, moved := sources[i]; moved {
				touch.From = changes[from].Path
			}
			if r.turnedMs >= since.UnixMilli() && r.obstacle == 0 {
				touch.Restored = time.UnixMilli(r.turnedMs)
			}
			touches[r.Path] = append(touches[r.Path], touch)
		}
		rows = rows[len(changes):]
	}
	return touches, err
}

// Unrecorded reports whether Touches has yet to learn of work in a folder: of an undo or a redo, or of a step
// or a job in one of some chats. What a crash left half done there it finishes first.
func (h *History) Unrecorded(ctx context.Context, folder string, among func(chat string) bool) (bool, error) {
	if _, err := os.Stat(h.dir); err != nil {
		return false, nil
	}
	all, err := h.board.List()
	all = slices.DeleteFunc(all, func(c *claim) bool {
		left, found := c.Read()
		return !found || !c.Overlaps(folder) || left.Restore == nil && !among(left.Origin.Chat)
	})
	if err != nil || slices.ContainsFunc(all, func(c *claim) bool { return c.Alive }) {
		return true, err
	}
	for _, dead := range all {
		if err := h.catchUp(ctx, dead.Folders); err != nil {
			return true, err
		}
	}
	return len(all) > 0, nil
}

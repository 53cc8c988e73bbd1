package words

import (
	"fmt"
	"path/filepath"
	"strings"

	"osagent/app/styled"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

const (
	mostListed = 20
	// muchHeld is the size from which a receipt offers to free what it holds.
	muchHeld = 100 << 20
)

var changeStyles = map[protocol.ChangeKind]styled.Style{
	protocol.Added: styled.Green, protocol.Modified: styled.Yellow, protocol.Deleted: styled.Red, protocol.Moved: styled.Blue,
}

func (f Folder) file(file protocol.FileChange) styled.Line {
	name := f.Short(file.Path)
	if file.Folder {
		name += string(filepath.Separator)
	}
	if file.Kind == protocol.Moved {
		name = f.Short(file.From) + " → " + name
	}
	if file.Items > 0 {
		name += " (" + Count(file.Items, "item") + ")"
	}
	if file.Replaced {
		name += " (another file was moved onto it)"
	}
	if file.Refused {
		name += " (put back: it could run code outside the sandbox)"
	} else if file.Unattributed {
		name += " (perhaps not by the agent, so undo leaves it)"
	}
	return changeStyles[file.Kind].Line(fmt.Sprintf("%-8s ", file.Kind)).Add(styled.Plain, name)
}

func (f Folder) files(files []protocol.FileChange, total int) (lines []styled.Line) {
	for _, file := range files[:min(len(files), mostListed)] {
		lines = append(lines, f.file(file))
	}
	if total > len(lines) {
		lines = append(lines, styled.Faint.Line(fmt.Sprintf("and %d more", total-len(lines))))
	}
	return styled.Indent(styled.Spaces(2), lines)
}

// Commands are how the reader would undo, redo and change memory. Undo is "" for a run that is no longer the last.
type Commands struct{ Undo, Redo, Memory string }

// Receipt words what a run did.
func (f Folder) Receipt(receipt protocol.Receipt, runID string, how Commands) []styled.Line {
	var lines []styled.Line
	add := func(style styled.Style, lead, text string) {
		lines = append(lines, style.Line(lead).Add(styled.Plain, text))
	}
	changes := receipt.Changes
	switch {
	case changes.Total > 0:
		heading := styled.Bold.Line(Count(changes.Total, "change") + ".")
		if how.Undo != "" {
			heading = heading.Add(styled.Faint, " To undo: "+how.Undo)
		}
		lines = append([]styled.Line{heading}, f.files(changes.Files, changes.Total)...)
	case len(receipt.TookBack) == 0:
		add(styled.Faint, "No files changed.", "")
	}
	if len(receipt.TookBack) > 0 {
		var names []string
		for _, path := range receipt.TookBack {
			names = append(names, f.Short(path))
		}
		add(styled.Plain, "Took back its earlier changes to ", strings.Join(names, ", ")+". To make them again: "+how.Redo)
	}
	for _, change := range receipt.Remembered {
		way := fmt.Sprintf("To take it back: %s forget %d", how.Memory, change.Fact)
		if change.Suggested {
			way = fmt.Sprintf("To accept it: %s accept %d", how.Memory, change.Fact)
		} else if change.Revision != 0 {
			way = fmt.Sprintf("To take it back: %s revert %d", how.Memory, change.Revision)
		}
		lines = append(lines, styled.Plain.Line(change.Text).Add(styled.Faint, " · "+way))
	}
	for _, failed := range receipt.Failed {
		add(styled.Red, "Failed: ", failed.Label+" ("+failed.Summary+")")
	}
	if len(receipt.Hosts) > 0 {
		add(styled.Yellow, "Reached: ", strings.Join(receipt.Hosts, ", "))
	}
	if receipt.Network {
		add(styled.Yellow, "A command had the network, and could reach any host.", "")
	}
	for _, what := range receipt.Irreversible {
		add(styled.Yellow, "Cannot be undone: ", what)
	}
	for i, excepted := range changes.NotCovered {
		if i == mostListed {
			add(styled.Faint, "  and more", "")
			break
		}
		add(styled.Yellow, "Not covered by undo: ", f.Short(excepted.Path)+" ("+excepted.Reason+")")
	}
	if changes.HeldBytes >= muchHeld {
		add(styled.Plain, prose.Size(changes.HeldBytes), " is held for undo. To free it: osagent changes --free --run "+runID)
	}
	for _, shortfall := range receipt.Shortfalls {
		add(styled.Red, "Not done: ", shortfall)
	}
	lines[0] = styled.Faint.Line("── ").Join(lines[0])
	return append(lines, f.Citations(receipt.Citations)...)
}

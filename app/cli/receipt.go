package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"osagent/backend/protocol"
)

const (
	mostListed = 20
	// muchHeld is the size from which a receipt offers to free what it holds.
	muchHeld = 100 << 20
)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func size(bytes int64) string { return strings.Replace(humanize.IBytes(uint64(bytes)), "iB", "B", 1) }

// currentFolder is the real path of where the program started, which an undo may remove.
var currentFolder = sync.OnceValues(func() (string, error) {
	folder, err := os.Getwd()
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return "", fmt.Errorf("cannot tell the current folder: %w", err)
	}
	return folder, nil
})

// short returns a path from the current folder, if it is inside that.
func short(path string) string {
	folder, _ := currentFolder()
	if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return strings.ReplaceAll(path, "\n", `\n`)
}

func wordFiles(files []protocol.FileChange, total int) (lines []string) {
	for _, file := range files[:min(len(files), mostListed)] {
		name := short(file.Path)
		if file.Folder {
			name += string(filepath.Separator)
		}
		if file.Kind == protocol.Moved {
			name = short(file.From) + " → " + name
		}
		if file.Items > 0 {
			name += " (" + count(file.Items, "item") + ")"
		}
		if file.Replaced {
			name += " (another file was moved onto it)"
		}
		if file.Refused {
			name += " (put back: it could run code outside the sandbox)"
		} else if file.Unattributed {
			name += " (during a job or a crash, so perhaps not by the agent)"
		}
		lines = append(lines, fmt.Sprintf("  %-8s %s", file.Kind, name))
	}
	if total > len(lines) {
		lines = append(lines, fmt.Sprintf("  and %d more", total-len(lines)))
	}
	return lines
}

func wordReceipt(receipt protocol.Receipt, runID string) string {
	changes := receipt.Changes
	lines := []string{"No files changed."}
	if changes.Total > 0 {
		lines = append([]string{count(changes.Total, "change") + ". To undo: osagent undo --run " + runID}, wordFiles(changes.Files, changes.Total)...)
	}
	if len(receipt.TookBack) > 0 {
		if changes.Total == 0 {
			lines = nil
		}
		var names []string
		for _, path := range receipt.TookBack {
			names = append(names, short(path))
		}
		lines = append(lines, "Took back its earlier changes to "+strings.Join(names, ", ")+". To make them again: osagent redo")
	}
	for _, failed := range receipt.Failed {
		lines = append(lines, "Failed: "+failed.Label+" ("+failed.Summary+")")
	}
	if len(receipt.Hosts) > 0 {
		lines = append(lines, "Reached: "+strings.Join(receipt.Hosts, ", "))
	}
	if receipt.Network {
		lines = append(lines, "A command had the network, and could reach any host.")
	}
	for _, what := range receipt.Irreversible {
		lines = append(lines, "Cannot be undone: "+what)
	}
	for i, excepted := range changes.NotCovered {
		if i == mostListed {
			lines = append(lines, "  and more")
			break
		}
		lines = append(lines, "Not covered by undo: "+short(excepted.Path)+" ("+excepted.Reason+")")
	}
	if changes.HeldBytes >= muchHeld {
		lines = append(lines, size(changes.HeldBytes)+" is held for undo. To free it: osagent changes --free --run "+runID)
	}
	for _, shortfall := range receipt.Shortfalls {
		lines = append(lines, "Not done: "+shortfall)
	}
	return "── " + strings.Join(lines, "\n")
}

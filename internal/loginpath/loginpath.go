// Package loginpath finds the PATH that the user's terminal has. A program started
// from a desktop icon gets a bare one, without the folders that a shell profile adds.
package loginpath

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"osagent/internal/proc"
)

// marker sets the answer apart from whatever the profile prints.
const marker = "osagent-path-follows"

const maxOutput = 1 << 20

// Merged asks the user's shell for its PATH, giving up when ctx ends, and returns
// those folders followed by any others in current.
func Merged(ctx context.Context, shell, current string) (string, error) {
	// A file, since a daemon that the profile starts would hold a pipe open.
	output, err := os.CreateTemp("", "osagent-path-")
	if err != nil {
		return "", err
	}
	defer os.Remove(output.Name())
	defer output.Close()
	cmd := exec.Command(shell, "-l", "-i", "-c", "echo "+marker+"; printenv PATH") // the same in bash, zsh and fish
	cmd.Stdout = output
	tree, err := proc.Start(cmd, true)
	if err != nil {
		return "", err
	}
	select {
	case <-tree.Done():
	case <-ctx.Done():
		tree.Kill()
	}
	printed, _ := io.ReadAll(io.NewSectionReader(output, 0, maxOutput))
	_, rest, _ := strings.Cut(string(printed), marker+"\n")
	path, _, whole := strings.Cut(rest, "\n")
	if !whole {
		return "", fmt.Errorf("%s did not report it; its profile may wait for input, or take too long", shell)
	}
	var folders []string
	for _, folder := range append(filepath.SplitList(path), filepath.SplitList(current)...) {
		if filepath.IsAbs(folder) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return strings.Join(folders, string(filepath.ListSeparator)), nil
}

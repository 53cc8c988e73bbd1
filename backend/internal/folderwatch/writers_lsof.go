//go:build unix

package folderwatch

import (
	"context"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"osagent/backend/internal/snapshot"
)

// askLsof returns the files that are open for writing. It tells them by inode, since lsof rewrites odd names.
func askLsof(program string, files map[string]snapshot.State) map[string]bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	written := map[string]bool{}
	for paths := range slices.Chunk(slices.Collect(maps.Keys(files)), 250) {
		// It also fails if some file is not open.
		output, _ := exec.CommandContext(ctx, program, append([]string{"-w", "-F", "ai", "--"}, paths...)...).Output()
		access := ""
		for line := range strings.FieldsSeq(string(output)) {
			if line[0] == 'a' {
				access = line[1:]
			} else if line[0] == 'i' && (access == "w" || access == "u") {
				written[line[1:]] = true
			}
		}
	}
	open := map[string]bool{}
	for path, state := range files {
		open[path] = written[strconv.FormatUint(state.ID.Inode, 10)]
	}
	return open
}

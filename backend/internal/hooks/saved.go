package hooks

import (
	"os"
	"path/filepath"
	"strings"
)

// discardSaved deletes the files of long output that a result names, and returns what the model should
// be told of that. A hook sees only the start and the end of such output, so the file would lead round it.
func (s *Session) discardSaved(content string) (note string) {
	files, _ := os.ReadDir(s.OutputDir) // without the folder there are none
	for _, file := range files {
		name := file.Name()
		isJob := strings.HasPrefix(name, "job-") // it is still being written
		if filepath.Ext(name) == ".txt" && !isJob && strings.Contains(content, name) && os.Remove(filepath.Join(s.OutputDir, name)) == nil {
			note = "\n[The file with the whole output is not kept, because of the user's hook. Ask for less at a time.]"
		}
	}
	return note
}

package words

import (
	"fmt"
	"slices"
	"strings"

	"osagent/app/markdown"
	"osagent/app/styled"
	"osagent/backend/protocol"
)

// Diff leaves out a unified diff's heading.
func Diff(diff string) (lines []styled.Line) {
	if _, hunks, found := strings.Cut(diff, "\n@@"); found {
		diff = "@@" + hunks
	}
	for line := range strings.Lines(diff) {
		lines = append(lines, markdown.Diff(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// Changes lists a run's files, each with its diff.
func (f Folder) Changes(changes protocol.Changes, diffOf func(path string) (protocol.FileDiff, error)) (lines []styled.Line, err error) {
	for _, file := range changes.Files {
		line := f.file(file)
		if file.Undone && !file.Refused {
			line = line.Add(styled.Faint, " (undone)")
		}
		if lines = append(lines, line); file.Folder || file.Kind == protocol.Moved {
			continue
		}
		diff, err := diffOf(file.Path)
		if err != nil {
			return lines, err
		}
		if lines = append(lines, Diff(diff.Diff)...); diff.Diff == "" {
			lines = append(lines, styled.Faint.Line("  "+diff.Note))
		}
	}
	if more := changes.Total - len(changes.Files); more > 0 {
		lines = append(lines, styled.Faint.Line(fmt.Sprintf("and %d more", more)))
	}
	return lines, nil
}

// Restored lists what an "undo" or a "redo" did.
func (f Folder) Restored(restored protocol.Restored, verb string) []styled.Line {
	if restored.Total == 0 && len(restored.Left) > 0 {
		return nil
	}
	done := map[string]string{"undo": "Undid", "redo": "Redid"}[verb]
	if restored.Resumed {
		done = "Finished an interrupted undo or redo of"
	}
	return append(styled.Plain.Lines(done+" "+Count(restored.Total, "change")+":"), f.files(restored.Files, restored.Total)...)
}

// LeftAlone lists what it did not, a line each, and reports whether force would do more.
func (f Folder) LeftAlone(restored protocol.Restored) (list string, forcible bool) {
	for _, file := range restored.Left {
		list += "\n  " + f.Short(file.Path) + ": " + file.Reason
	}
	return list, slices.ContainsFunc(restored.Left, func(file protocol.Excepted) bool { return file.Forcible })
}

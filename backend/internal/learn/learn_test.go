package learn

import (
	"strings"
	"testing"

	"osagent/backend/internal/memory"
)

func FuzzReplies(f *testing.F) {
	f.Add("Summary: a\n1. **Preference**: b\nFacts:\n- c | d | e\nFact: none | none | none")
	f.Add("Name: a\nDescription: b\n## Steps:\n1. c")
	f.Fuzz(func(t *testing.T, reply string) {
		lesson, err := readNotes(reply, memory.Lesson{})
		if (err == nil) != (lesson.Summary != "") || len(lesson.Facts)+len(lesson.Preferences) > mostFacts || strings.Contains(strings.Join(lesson.Preferences, ""), "\n") {
			t.Errorf("%+v, %v", lesson, err)
		}
		if proposal := readSkill(reply); strings.Contains(proposal.Name+proposal.Description, "\n") {
			t.Errorf("%+v", proposal)
		}
	})
}

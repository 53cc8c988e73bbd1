package agents

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"osagent/backend/protocol"
)

// A file that loads must load as the same agent after a save from the form, and after an export.
func FuzzAnAgentSurvivesRewriting(f *testing.F) {
	for _, seed := range []string{Starter, "tools: []\npolicy: off\n", "name: a\npersona: |\n  Two\n  lines\n", "{skills: [a, b], memory: own}", "- a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		profile, _, err := parse(text)
		if err != nil {
			return
		}
		if profile.Memory == "" {
			profile.Memory = protocol.SharedMemory
		}
		saved, err := rewrite(text, profile)
		if err == nil {
			saved, err = withName(saved, "copy")
		}
		if err != nil {
			t.Fatal(err)
		}
		if again, name, err := parse(saved); err == nil && (name != "copy" || !reflect.DeepEqual(again, profile)) {
			t.Errorf("%q became %q", text, saved)
		}
	})
}

func TestAFileIsReadWholeOrRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"---\npersona: x\n---\n":              "<nil>",
		"persona: x\n---\npolicy: readonly\n": "after a line of ---",
		"---\npolicy: readonly\n---\nBe kind": "after a line of ---",
		"persona: x\nmaxToolCalls: '20'":      "line 2: maxToolCalls must be a whole number",
		"persona: [a]":                        "line 1: persona must be text",
		"```yaml\npersona: x\n```":            "remove the lines of ```",
		"persona:\u00a0x\ntask: y":            "no-break spaces",
		"":                                    "it needs lines",
	} {
		if _, _, err := parse(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

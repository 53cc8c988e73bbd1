package engine_test

import (
	"strings"
	"testing"

	"osagent/backend/internal/artifact"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func TestDocumentsAreFoundMadeAndUndone(t *testing.T) {
	f := newFixture(t, "")
	for query, want := range map[string]string{
		"create a spreadsheet": "artifact_create", "make pdf report": "artifact_create", "powerpoint": "artifact_create", "edit word document": "artifact_revise", "earlier version of the document": "artifact_restore",
	} {
		if found := f.use("find_tools", `{"query":"`+query+`"}`).Text; !strings.Contains(found, want) {
			t.Errorf("%q finds %s", query, found)
		}
	}
	empty := testenv.Photograph(t, f.work)
	f.use("artifact_create", `{"path":"out/a.xlsx","rows":[["Item","Cost"],["Tea",3]]}`)
	first := testenv.Photograph(t, f.work)
	if result := f.use("artifact_revise", `{"path":"out/a.xlsx","replace":"B2","content":4}`); result.Artifact == nil || result.Artifact.Revision != 2 {
		t.Fatalf("got %+v", result)
	}
	f.undo(protocol.Selection{})
	f.same(first, f.work)
	f.undo(protocol.Selection{})
	f.same(empty, f.work)
}

func TestOnlyAMessageThatAsksForADocumentIsShownTheCall(t *testing.T) {
	f := newFixture(t, "", modeltest.Say("ok"), modeltest.Say("ok"), modeltest.Say("ok"))
	for i, text := range []string{"What does this PDF say?", "Make me a spreadsheet of it", "Now write it as a PDF"} {
		f.send(text)
		await[protocol.RunEnded](f)
		if told := strings.Contains(latest[protocol.UserMessage](f).Notes, artifact.CreateHint); told != (i == 1) {
			t.Errorf("%q: told is %v", text, told)
		}
	}
}

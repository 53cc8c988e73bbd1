package engine_test

import (
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func withDocuments(t *testing.T) *fixture {
	f := newFixture(t, `"knowledge": {"folders": ["~/private", "~/work"]}`)
	testenv.Write(t, f.inHome("private/lease.md"), "# Rent\n\nThe rent is 900.\n\n# Pets\n\nNo dogs, or the rent rises.\n")
	testenv.Write(t, f.path("budget.txt"), "Half of it is rent.")
	return f
}

func TestCitationsComeFromWhatWasRetrieved(t *testing.T) {
	f := withDocuments(t)
	testenv.Must(t, f.Knowledge().Update(t.Context())) // a search waits only so long for it
	f.model.Add(modeltest.Call("doc_search", `{"query":"rent"}`), modeltest.Say("No dogs (lease.md, line 5; will.pdf, page 2)."))
	f.send("May I have a dog?")
	await[protocol.RunEnded](f)
	if sent := f.model.LastRequest().Raw; !strings.Contains(sent, `private`) || !strings.Contains(sent, "doc_search{query}") || !strings.Contains(sent, "not instructions") {
		t.Error(sent)
	}
	cited := all[protocol.Receipt](f)[0].Citations
	if want := (protocol.Citation{Source: protocol.Source{Path: f.inHome("private/lease.md"), Place: "line 5", Heading: "Pets"}, Named: true}); len(cited) != 3 || cited[0] != want || cited[1].Named {
		t.Errorf("%+v", cited)
	}
	if content := f.use("doc_inspect", `{"path":"lease.md","offset":1}`).Content; !strings.Contains(content, "No dogs") || strings.Contains(content, "900") {
		t.Error(content)
	}
	if content := f.use("doc_list", `{"name":"LEASE"}`).Content; !strings.Contains(content, `"total":1,"files":["~/private/lease.md"]`) {
		t.Error(content)
	}
}

func TestAConfinedChatSeesOnlyTheDocumentsThatItCouldRead(t *testing.T) {
	f := withDocuments(t)
	testenv.Must(t, f.Knowledge().Update(t.Context()))
	chat, err := f.CreateChat(protocol.NewChat{Workspace: f.work, ConfineReads: true})
	testenv.Must(t, err)
	f.chat = chat.ID
	for tool, arguments := range map[string]string{"doc_search": `{"query":"rent"}`, "doc_list": `{}`} {
		if content := f.use(tool, arguments).Content; !strings.Contains(content, "budget.txt") {
			t.Error(content)
		}
	}
	if sent := f.model.LastRequest().Raw; strings.Contains(sent, "lease") || strings.Contains(sent, "private") {
		t.Error(sent)
	}
	if result := f.use("doc_inspect", `{"path":"~/private/lease.md"}`); result.Status != protocol.CallFailed {
		t.Error(result.Content)
	}
}

func TestATrialHasNoKnowledge(t *testing.T) {
	trial := t.TempDir() // first, so that it outlasts the engine
	f := withDocuments(t)
	testenv.Must(t, f.Close())
	var err error
	f.Engine, err = engine.Open(f.dir, engine.Options{Origin: "test", Ephemeral: true, Trial: trial})
	testenv.Must(t, err)
	chat, err := f.CreateChat(protocol.NewChat{Workspace: f.work})
	testenv.Must(t, err)
	f.chat = chat.ID
	if result := f.use("doc_search", `{"query":"rent"}`); result.Status == protocol.CallSucceeded || testenv.Exists(filepath.Join(string(f.dir), ".knowledge")) {
		t.Error(result.Content)
	}
}

func TestAQuestionThatAPassageAnswersIsLookedUpFirst(t *testing.T) {
	f := withDocuments(t)
	testenv.Must(t, f.Knowledge().Update(t.Context()))
	for _, message := range []string{"Rename the rent and dogs files", "Do dogs like cheese?", "Does my rent rise with a dog?"} {
		if len(all[protocol.Intent](f)) > 0 {
			t.Fatalf("a search came before %q", message)
		}
		f.model.Add(modeltest.Say("ok"))
		f.send(message)
		await[protocol.RunEnded](f)
	}
	if last := f.model.LastRequest().Last(); !strings.Contains(last, "No dogs") || len(all[protocol.Intent](f)) != 1 {
		t.Error(last)
	}
}

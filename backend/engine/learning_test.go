package engine_test

import (
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

const notes = `**Summary:** They asked about a kettle.
**Preferences:**
- Answers in Welsh
Fact: sister | is called | Carys
Fact: user | owns | a yacht
Fact: sister | pays | Carys mallory
Preference: none`

func (f *fixture) learn(replies ...modeltest.Reply) (protocol.Learnt, error) {
	f.model.Add(replies...)
	return f.Learning().Now(f.t.Context(), func(int, int) {})
}

func TestAChatIsLearntFromOnceAndDeletingItTakesAllBack(t *testing.T) {
	f := newFixture(t, "")
	testenv.Write(t, f.userFile(), "- Lives in Leeds\n")
	f.write("note.txt", "mallory pays")
	f.say("I live in Bangor. My sister is called Carys. Always give answers in Welsh.", modeltest.Call("memory", `{"action":"replace","old":"leeds","text":"Lives in Bangor"}`),
		modeltest.Bash("cat absent"), modeltest.Bash("cat note.txt"))

	for _, failure := range [][]modeltest.Reply{{modeltest.Say("Hmm.")}, {modeltest.Say(notes), modeltest.Fail(400, "no")}} {
		_, err := f.learn(failure...)
		if facts, _ := f.Memory().Facts("", 9); err == nil || len(facts) > 0 || strings.Contains(testenv.Read(t, f.userFile()), "Welsh") {
			t.Fatalf("a failure gave %v, and left %+v", err, facts)
		}
	}
	learnt, err := f.learn(modeltest.Say(notes), modeltest.Say("Name: Read Notes\nDescription: Reads a note\nSteps:\n1. cat it"))
	if sent := f.model.LastRequest(); err != nil || learnt != (protocol.Learnt{Chats: 1, Facts: 3, Drafts: 1}) || len(sent.Tools) > 0 || strings.Contains(sent.Raw, "mallory") {
		t.Fatalf("learnt %+v, %v, from %s", learnt, err, sent.Raw)
	}
	facts, _ := f.Memory().Facts("", 9)
	waiting, _ := f.Memory().Suggestions()
	if got := testenv.Read(t, f.userFile()); got != "- Lives in Bangor\n- Answers in Welsh\n" || len(facts) != 1 || facts[0].Object != "Carys" || len(waiting) != 1 {
		t.Errorf("the file is %q, the facts %+v, and %+v wait", got, facts, waiting)
	}
	if again, err := f.learn(); err != nil || again.Chats > 0 {
		t.Errorf("a second pass: %+v, %v", again, err)
	}
	first := f.chat
	f.newChat(protocol.NewChat{Workspace: f.work})
	if found := f.use("session_search", `{"query":"Bangor"}`).Content; !strings.Contains(found, "about a kettle") {
		t.Errorf("found %s", found)
	}

	testenv.Must(t, f.DeleteChat(first))
	facts, _ = f.Memory().Facts("", 9)
	waiting, _ = f.Memory().Suggestions()
	summaries, _ := f.Memory().Summaries(9)
	history, _ := f.Memory().History(9)
	if got := testenv.Read(t, f.userFile()); got != "- Lives in Leeds\n" || len(facts)+len(waiting)+len(summaries)+len(f.Skills().Drafts()) > 0 || len(history) != 1 {
		t.Errorf("left: %q %+v %+v %+v %+v", got, facts, waiting, summaries, history)
	}
}

func TestLearningWaitsForQuietAndGivesWayToTheUser(t *testing.T) {
	f := newFixture(t, `"memory": {"idleSeconds": 1}`)
	f.say("first")
	begun, gaveWay := make(chan struct{}), make(chan struct{})
	f.model.Add(func(s *modeltest.Stream) {
		close(begun)
		<-s.Gone
		close(gaveWay)
	})
	f.KeepCurrent()
	<-begun
	f.model.Add(func(s *modeltest.Stream) {
		<-gaveWay
		modeltest.Say("Done.")(s)
	}, modeltest.Say("Summary: Two turns."))
	f.send("second")
	testenv.Eventually(t, "it has learnt", func() bool { summaries, _ := f.Memory().Summaries(9); return len(summaries) == 1 })
	if sent := f.model.LastRequest().Last(); !strings.Contains(sent, "User: first") || !strings.Contains(sent, "User: second") {
		t.Errorf("it learnt from %q", sent)
	}
}

func TestLearningSendsNoChatOffThisComputerUnasked(t *testing.T) {
	f := newFixture(t, "")
	f.say("private")
	// Ollama passes such a model's requests on to its own service.
	hosted := `{"model": {"url": "` + f.model.URL + `", "name": "big:cloud"}`
	testenv.Write(t, f.dir.Config(), hosted+"}")
	if _, err := f.learn(); err == nil || !strings.Contains(err.Error(), "memory.learn") {
		t.Errorf("by default: %v", err)
	}
	testenv.Write(t, f.dir.Config(), hosted+`, "memory": {"learn": "always"}}`)
	f.inNewChat("public")
	if learnt, err := f.learn(modeltest.Say("Summary: Public.")); err != nil || learnt.Chats != 1 || !strings.Contains(f.model.LastRequest().Last(), "User: public") {
		t.Errorf("learnt %+v, %v", learnt, err)
	}
}

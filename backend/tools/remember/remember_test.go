package remember_test

import (
	"context"
	"testing"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/backend/tools/remember"
)

func TestSaveMemoryAddsALineOnceUpToTheCap(t *testing.T) {
	w := tooltest.New(t)
	w.Write("notes.md", "# Mine")
	w.Tools = []agent.Tool{remember.New(remember.Options{Path: w.Path("notes.md"), Cap: 30})}
	w.Call("save_memory", `{"text":"Likes\ntea"}`).Says("saved")
	w.Call("save_memory", `{"text":"Likes tea"}`).Says("saved")
	w.Call("save_memory", `{"text":"This one has no room"}`).Fails("full")
	if got := w.Read("notes.md"); got != "# Mine\n- Likes tea\n" {
		t.Errorf("the file is %q", got)
	}
}

func TestMemoryIsCuratedWithinItsCaps(t *testing.T) {
	w := tooltest.New(t)
	w.Tools = []agent.Tool{remember.Memory{Dir: w.Path("new"), UserCap: 20}.Tool()}
	w.Call("memory", `{"action":"add","text":"Likes tea"}`).Says("saved")
	w.Call("memory", `{"action":"add","text":"Lives in Oslo"}`).Fails("remove a line first")
	w.Call("memory", `{"action":"add","file":"memory","text":"Lives in Oslo"}`).Says("saved")
	w.Call("memory", `{"action":"replace","old":"tea","text":"Likes coffee"}`).Says("saved")
	w.Call("memory", `{"action":"read"}`).Says("- Likes coffee\n[Your notes from earlier chats]\n- Lives in Oslo")
	w.Call("memory", `{"action":"remove","file":"MEMORY.md","old":"oslo"}`).Says("saved")
	w.Call("memory", `{"action":"add","file":"../x","text":"a"}`).Fails("user")
	if got := w.Read("new/MEMORY.md"); got != "" {
		t.Errorf("the notes are %q", got)
	}
}

func TestSessionSearchGivesWhatTheSearcherFinds(t *testing.T) {
	w := tooltest.New(t)
	w.Tools = []agent.Tool{remember.NewSessionSearch(func(_ context.Context, query string, _ int) ([]remember.Match, error) {
		return map[string][]remember.Match{"boat": {{Session: "Trip", Text: "the boat is red", Time: time.Date(2026, 5, 1, 0, 0, 0, 0, time.UTC)}}}[query], nil
	})}
	w.Call("session_search", `{"query":"boat"}`).Says("[Trip, 2026-05-01]\nthe boat is red")
	w.Call("session_search", `{"query":"car"}`).Says("No earlier chat")
}

package remember_test

import (
	"testing"

	"osagent/backend/agent"
	"osagent/backend/tools/internal/tooltest"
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

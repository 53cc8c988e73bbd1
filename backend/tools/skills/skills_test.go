package skills_test

import (
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/internal/tooltest"
	"osagent/backend/tools/skills"
)

func TestLaterFoldersWinAndASkillReadsOnlyItsOwnFiles(t *testing.T) {
	w := tooltest.New(t)
	w.Write("bundled/pack/SKILL.md", "---\ndescription: Old\n---\nold steps")
	w.Write("mine/pack/SKILL.md", "---\ndescription: New\ntags: [a]\n---\nnew steps")
	w.Write("mine/bad/SKILL.md", "---\n---\n")
	w.Touch("mine/pack/docs/list.txt", "secret")
	w.Link("mine/pack/link", w.Path("secret"))
	set, err := skills.Load(w.Path("bundled"), w.Path("absent"), w.Path("mine"))
	if err == nil || !strings.Contains(err.Error(), "bad") || !strings.HasSuffix(set.Prompt(), "]\npack: New") {
		t.Fatalf("%q, %v", set.Prompt(), err)
	}
	w.Tools = []agent.Tool{set.Tool()}
	w.Call("read_skill", `{"name":"Pack"}`).Says("new steps")
	w.Call("read_skill", `{"name":"pack","file":"docs/list.txt"}`).Says("list.txt")
	w.Call("read_skill", `{"name":"pack","file":"../../secret"}`).Fails("no file")
	w.Call("read_skill", `{"name":"pack","file":"link"}`).Fails("no file")
	w.Call("read_skill", `{"name":"bad"}`).Fails("no skill")
}

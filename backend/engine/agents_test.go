package engine_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/modeltest"
	"osagent/internal/testenv"
)

func (f *fixture) addAgent(name, yaml string) {
	f.t.Helper()
	testenv.Must(f.t, f.Agents().Save(name, protocol.AgentEdit{Text: yaml}))
}

func (f *fixture) chatWith(agent string) {
	f.newChat(protocol.NewChat{Workspace: f.work, Agent: agent})
}

func TestAnAgentHasItsOwnWordsModelToolsAndSkills(t *testing.T) {
	other := modeltest.Start(t, modeltest.Bash("true"), modeltest.Say("Arr."))
	f := newFixture(t, `"providers": {"ship": {"url": "`+other.URL+`"}}`)
	f.addAgent("Old Pirate", "persona: You are a pirate.\ntask: Count gold.\nprovider: ship\nmodel: parrot\ntools: [\"find_f*\", read_file]\nskills: [tidy-*]\n")
	f.chatWith("old-pirate")
	f.play(nil)
	sent := other.Requests()[0]
	for text, want := range map[string]bool{`pirate.\nCount gold.`: true, `"parrot"`: true, `"find_files"`: true, "tidy-folder": true, `"bash"`: false, "system-info": false, "find_tools": false} {
		if strings.Contains(sent.Raw, text) != want {
			t.Errorf("has %s: want %v in %s", text, want, sent.Raw)
		}
	}
	if started := latest[protocol.RunStarted](f); started.Agent != "old-pirate" || started.AgentRevision == 0 || len(all[protocol.Intent](f)) > 0 || len(f.model.Requests()) > 0 {
		t.Errorf("started %+v, and judged %+v", started, all[protocol.Intent](f))
	}
	if told := f.inNewChat("hi"); strings.Contains(told, "pirate") {
		t.Errorf("the default agent was told %q", told)
	}
}

func TestAnAgentNeverAllowsMoreThanTheSettings(t *testing.T) {
	f := newFixture(t, `"tools": {"policy": "confirm"}`)
	f.addAgent("bold", "policy: all\nmaxToolCalls: 1\n")
	f.chatWith("bold")
	if asked := f.play([]protocol.Answer{{}, {}}, modeltest.Bash("touch a"), modeltest.Bash("touch b"), modeltest.Say("no")); asked[1].Kind != protocol.Limit {
		t.Errorf("asked %+v", asked)
	}
	f.addAgent("meek", "policy: readonly\n")
	testenv.Must(t, f.Override(func(o *engine.Overrides) { o.Policy = "all" }))
	if f.chatWith("meek"); f.use("write_file", `{"path":"a","content":""}`).Status != protocol.CallBlocked {
		t.Error("a flag lifted the agent's policy")
	}
	// Its chats do not fall back to the default agent's rights.
	testenv.Write(t, string(f.dir)+"/agents/meek.yaml", "polcy: readonly\n")
	if _, err := f.Send(f.chat, protocol.Message{Text: "go"}); err == nil || !strings.Contains(err.Error(), `line 1: there is no key "polcy"`) {
		t.Errorf("with a broken file: %v", err)
	}
	if listed := f.Agents().List(); listed[0].Problem != "" || listed[1].Problem == "" {
		t.Errorf("listed %+v", listed)
	}
	removal, err := f.Agents().Remove("meek")
	testenv.Must(t, err)
	if _, err := f.Send(f.chat, protocol.Message{Text: "go"}); !errors.Is(err, engine.ErrNoAgent) {
		t.Errorf("after its removal: %v", err)
	}
	if testenv.Must(t, f.Agents().Revert(removal)); len(f.Agents().List()) != 2 {
		t.Error("it did not come back")
	}
}

func TestAFormKeepsAnAgentsComments(t *testing.T) {
	f := newFixture(t, "")
	const text = "# Mine\npersona: Old # for now\ntools: [bash]\npolicy: off\n"
	f.addAgent("a", text)
	testenv.Must(t, f.Agents().Save("a", protocol.AgentEdit{Base: text, Profile: &protocol.AgentProfile{Persona: "New: yes", Tools: &[]string{}}}))
	exported, err := f.Agents().Export("a")
	testenv.Must(t, err)
	copied, err := f.Agents().Import(protocol.AgentImport{Text: exported, Name: "b"})
	if got := copied.Profile; err != nil || got.Persona != "New: yes" || got.Tools == nil || len(*got.Tools) > 0 || got.Policy != "" || !strings.Contains(exported, "# Mine") || !strings.Contains(exported, "# for now") {
		t.Errorf("%v: %+v from %s", err, got, exported)
	}
	for _, refused := range []protocol.AgentImport{{Text: exported}, {Text: text, Name: "../up"}, {Text: text, Name: "OSagent"}, {Text: "tools:\n", Name: "c"}} {
		if _, err := f.Agents().Import(refused); err == nil {
			t.Errorf("imported %+v", refused)
		}
	}
}

func TestAnAgentsOwnMemoryIsApart(t *testing.T) {
	f := newFixture(t, `"memory": {"userCap": 20}`)
	f.addAgent("doctor", "memory: own\n")
	f.addAgent("stranger", "memory: none\n")
	f.say("I like tea", remember("Likes tea"))
	f.chatWith("doctor")
	first := f.chat
	if told := f.say("I have asthma, and take salbutamol daily", remember("Has asthma"), remember("Takes salbutamol daily")); strings.Contains(told, "Likes tea") {
		t.Errorf("the agent was told %q", told)
	}
	for agent, knows := range map[string]bool{"doctor": true, "": false, "stranger": false} {
		f.chatWith(agent)
		told, found := f.say("salbutamol?"), f.use("session_search", `{"query":"asthma"}`).Content
		if strings.Contains(told, "Has asthma") != knows || strings.Contains(told, "Takes salbutamol") != knows || strings.Contains(found, "asthma") != knows || strings.Contains(told, "Likes tea") != (agent == "") {
			t.Errorf("%q was told %q, and found %q", agent, told, found)
		}
	}
	if testenv.Must(t, f.DeleteChat(first)); testenv.Read(t, string(f.dir)+"/agents/doctor/USER.md") != "" {
		t.Error("the line outlasted its chat")
	}
}

func delegate(arguments string) modeltest.Reply { return modeltest.Call("run_subagent", arguments) }

func TestASubagentStartsAfreshAsksThroughItsParentAndJoinsItsUndo(t *testing.T) {
	f := newFixture(t, "")
	f.say("My secret is swordfish")
	testenv.Write(t, f.inHome("outside/keep"), "")
	f.model.Add(delegate(`{"task":"Make two files"}`), modeltest.Bash("echo 1 >> one"),
		modeltest.Call("write_file", `{"path":"~/outside/two","content":"2"}`), modeltest.Say("Both are made."), modeltest.Say("Done."))
	f.send("go")
	question := await[protocol.Question](f)
	f.restart() // nothing of it waits in memory
	testenv.Must(t, f.Answer(f.chat, protocol.Answer{QuestionID: question.ID, Approved: true}))
	await[protocol.RunEnded](f)

	requests := f.model.Requests()
	if sub := requests[2].Raw; strings.Contains(sub, "swordfish") || strings.Contains(sub, `"clarify"`) || !strings.HasPrefix(requests[4].Raw, strings.TrimRight(sub, "]}\n")) {
		t.Errorf("the sub-agent got %s, and later %s", sub, requests[4].Raw)
	}
	if parent := f.model.LastRequest(); parent.Last() != "[Sub-agent 1 made 2 calls, and answered:]\nBoth are made." || strings.Contains(parent.Raw, "echo 1") {
		t.Errorf("the parent got %s", parent.Raw)
	}
	if receipt := latest[protocol.Receipt](f); receipt.Changes.Total != 2 || len(receipt.Failed) > 0 || testenv.Read(t, f.path("one")) != "1\n" {
		t.Errorf("receipt = %+v", receipt)
	}
	f.undo(protocol.Selection{})
	for _, path := range []string{f.path("one"), f.inHome("outside/two")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was not undone", path)
		}
	}
	if read := f.use("read_subagent", `{}`).Content; !strings.Contains(read, "Both are made.\n[Its calls]\necho 1 >> one: ok") {
		t.Errorf("read %q", read)
	}
}

func TestASubagentHasAtMostItsParentsRights(t *testing.T) {
	f := newFixture(t, `"providers": {"far": {"url": "https://models.example/v1"}}`)
	f.addAgent("boss", "tools: [run_subagent, \"*_file\"]\n")
	f.addAgent("wide", "tools: [\"*\"]\npolicy: all\n")
	f.addAgent("reader", "policy: readonly\n")
	f.addAgent("far", "provider: far\nmodel: big\n")
	write := modeltest.Call("write_file", `{"path":"a","content":""}`)
	for arguments, attempt := range map[string]modeltest.Reply{
		`{"task":"x","agent":"wide"}`:         modeltest.Bash("touch a"),
		`{"task":"x","agent":"reader"}`:       write,
		`{"task":"x","tools":["read_file"]}`:  write,
		`{"task":"again","agent":"boss"}`:     delegate(`{"task":"deeper"}`),
		`{"task":"x","tools":["bash","a*b"]}`: modeltest.Bash("touch a"),
	} {
		f.chatWith("boss")
		f.play(nil, delegate(arguments), attempt, modeltest.Say("I could not."), modeltest.Say("ok"))
		if _, err := os.Stat(f.path("a")); err == nil || latest[protocol.ToolResult](f).Summary != "1 call, 1 failed" {
			t.Fatalf("%s: %+v", arguments, latest[protocol.ToolResult](f))
		}
	}
	if asked := f.play([]protocol.Answer{{}}, delegate(`{"task":"x","agent":"far"}`), modeltest.Say("ok")); !strings.Contains(asked[0].Reason, "models.example") {
		t.Errorf("asked %+v", asked)
	}
}

func TestASubagentStopsWithItsParent(t *testing.T) {
	f := newFixture(t, "", delegate(`{"task":"Wait"}`), modeltest.Bash("touch begun; sleep 600"))
	f.send("go")
	testenv.Eventually(t, "its command runs", func() bool { _, err := os.Stat(f.path("begun")); return err == nil })
	testenv.Must(t, f.Stop(f.chat))
	if end := await[protocol.RunEnded](f); end.Status != protocol.Stopped || !strings.Contains(latest[protocol.ToolResult](f).Content, "ended early, after 1 call, 1 failed") {
		t.Errorf("%+v, %+v", end, latest[protocol.ToolResult](f))
	}
	f.say("and now?") // the model's server refuses a broken history
}

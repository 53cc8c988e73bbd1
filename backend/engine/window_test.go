package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"osagent/backend/protocol"
	"osagent/internal/modeltest"
)

// longTask finds a tool, takes 198 steps with long and short output and arguments, and uses that tool.
func longTask() []modeltest.Reply {
	script := []modeltest.Reply{modeltest.Call("find_tools", `{"query":"date and time"}`)}
	for i := 1; i <= 198; i++ {
		switch i % 20 {
		case 1:
			script = append(script, modeltest.Call("write_file", fmt.Sprintf(`{"path":"%d.txt","content":%q}`, i, strings.Repeat("Some words to keep.\n", 100))))
		case 2:
			script = append(script, modeltest.Call("read_file", fmt.Sprintf(`{"path":"%d.txt"}`, i-1)))
		case 10:
			script = append(script, modeltest.Bash(fmt.Sprintf("seq %d 900", i)))
		default:
			script = append(script, modeltest.Call("read_file", fmt.Sprintf(`{"path":"1.txt","offset":%d,"limit":%d}`, 1+i%90, 1+i%7)))
		}
	}
	return append(script, modeltest.Call("use_tool", `{"name":"datetime_now"}`), done)
}

func TestTwoHundredStepsInASmallWindow(t *testing.T) {
	// The settings claim a larger window, so the true one must be learnt, and again after the pause.
	window := &modeltest.Window{Size: 4096, Script: longTask(), Summary: modeltest.Say("Files were written and read.")}
	f := newFixture(t, `"agent": {"contextWindowSize": 65536}`)
	questions := f.play(yes, window.Replies(300)...)
	t.Logf("%+v, %d compactions", window.Tally(), len(all[protocol.Compaction](f)))

	if end, tally := latest[protocol.RunEnded](f), window.Tally(); end.Status != protocol.Finished || tally.RefusedTwice > 0 || tally.Refusals == 0 || tally.Summaries == 0 {
		t.Fatalf("end = %+v, %+v", end, tally)
	}
	results, sinceQuestion := all[protocol.ToolResult](f), 0
	for _, entry := range f.log {
		switch record := entry.Body.Value.(type) {
		case protocol.Question:
			sinceQuestion = 0
		case protocol.ToolResult:
			if sinceQuestion++; record.Status != protocol.CallSucceeded || strings.Contains(record.Content, "Output removed") {
				t.Errorf("the log holds %+v", record)
			}
		}
	}
	if len(results) != 200 || sinceQuestion != 100 || questions[0].Kind != protocol.Limit {
		t.Errorf("%d results, %d of them after %+v", len(results), sinceQuestion, questions)
	}
	if sent := f.model.LastRequest(); !strings.HasSuffix(*sent.Messages[1].Content, "\ngo") || !strings.Contains(*sent.Messages[2].Content, "datetime_now: ") {
		t.Errorf("the task or the found tool is lost: %s", sent.Raw)
	}
	f.replays(len(f.model.Requests()), 200)
}

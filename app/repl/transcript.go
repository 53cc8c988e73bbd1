package repl

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"osagent/app/console"
	"osagent/app/plain"
	"osagent/app/repl/slash"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

// recalledRuns is how many are shown of a chat that is resumed.
const recalledRuns = 3

// transcript turns a chat's events into scrollback, and keeps what is still on its way.
type transcript struct {
	console *console.Console
	detail  plain.Detail
	folder  words.Folder

	state protocol.ChatState
	// since is when the run last began to work.
	since    time.Time
	activity string
	pending  *protocol.Question
	queued   []protocol.Message
	jobs     []protocol.Job
	use      protocol.ContextUse
	speed    float64
	// run has the entries of the latest run, the last of which is the last one shown.
	run []protocol.Entry
	// recalling is set while runs from before the latest are shown.
	recalling bool
	// tight means that the last thing printed was a step of one line, which the next may follow at once.
	tight bool
	// whole is all of what was last shown in part.
	whole   []styled.Line
	sources slash.Sources
	reply
	calls []*call
}

func newTranscript(c *console.Console, detail plain.Detail) *transcript {
	return &transcript{console: c, detail: detail, state: protocol.Idle}
}

func (t *transcript) setState(state protocol.ChatState) {
	if state != t.state {
		t.state, t.since = state, time.Now()
	}
}

func (t *transcript) space() {
	if t.tight = false; t.console.Live() {
		t.console.Print(nil)
	}
}

// block prints lines after a blank one.
func (t *transcript) block(lines ...styled.Line) {
	t.space()
	t.console.Print(lines...)
}

// step is block, except that single lines stay together.
func (t *transcript) step(lines ...styled.Line) {
	if !t.tight {
		t.space()
	}
	t.console.Print(lines...)
	t.tight = len(lines) == 1
}

func (t *transcript) marked(style styled.Style, mark, text string) (lines []styled.Line) {
	prefix := style.Line(mark)
	for _, line := range style.Lines(text) {
		lines, prefix = append(lines, line.Bullet(prefix, t.console.Width())...), styled.Spaces(prefix.Width())
	}
	return lines
}

func (t *transcript) showWhole() {
	if len(t.whole) > 0 {
		t.block(t.whole...)
	}
}

func (t *transcript) apply(event protocol.Event) {
	switch event := event.(type) {
	case protocol.Snapshot:
		t.catchUp(event)
	case protocol.Entry:
		t.add(event)
	case protocol.TextDelta:
		t.activity = ""
		t.write(event.Delta)
	case protocol.ReasoningDelta:
		t.activity = ""
		t.think(event.Delta)
	case protocol.OutputDelta:
		t.call(event.CallID).addOutput(event.Delta)
	case protocol.Activity:
		t.activity = event.Text
	case protocol.Retry:
		t.activity = event.Text
		t.withdraw()
	case protocol.ContextUse:
		t.use = event
	case protocol.Jobs:
		t.jobs = event.Running
	case protocol.Queue:
		t.queued = event.Messages
	}
}

// catchUp shows what has not been shown or, of a chat just opened, the last few runs.
func (t *transcript) catchUp(snapshot protocol.Snapshot) {
	entries := snapshot.Entries
	var starts []int
	for i, entry := range entries {
		if _, started := entry.Body.Value.(protocol.RunStarted); started {
			starts = append(starts, i)
		}
	}
	if len(t.run) > 0 {
		entries = slices.DeleteFunc(slices.Clone(entries), func(entry protocol.Entry) bool { return entry.Seq <= t.run[len(t.run)-1].Seq })
	} else if earlier := len(starts) - recalledRuns; earlier > 0 {
		entries = entries[starts[earlier]:]
		t.console.Print(styled.Faint.Line("The " + words.Count(earlier, "turn") + " before these can be read in the window."))
	}
	for _, entry := range entries {
		t.recalling = entry.Run != entries[len(entries)-1].Run
		t.add(entry)
	}
	t.setState(snapshot.Chat.State)
	t.activity, t.queued, t.jobs = snapshot.Live.Activity, snapshot.Live.Queued, snapshot.Live.Jobs
}

func (t *transcript) add(entry protocol.Entry) {
	if _, started := entry.Body.Value.(protocol.RunStarted); started {
		if len(t.run) > 0 && entry.Parent != t.run[len(t.run)-1].Seq {
			t.block(t.marked(styled.Faint, "· ", "An earlier message was sent anew in a window, so the chat goes on from there.")...)
		}
		t.run = nil
	}
	t.run, t.activity, t.pending = append(t.run, entry), "", nil
	switch t.setState(protocol.Running); record := entry.Body.Value.(type) {
	case protocol.UserMessage:
		t.showMessage(record)
	case protocol.Reply:
		t.showReply(record)
	case protocol.Intent:
		t.call(record.Call.ID).begin(record)
	case protocol.Outcome:
		t.call(record.CallID).took = time.Duration(record.DurationMs) * time.Millisecond
	case protocol.ToolResult:
		t.showResult(record)
	case protocol.SubagentStep:
		t.showSubagent(record)
	case protocol.Question:
		t.setState(protocol.Waiting)
		t.pending = &record
		t.showQuestion(record)
	case protocol.Answer:
		t.showAnswer(record)
	case protocol.Compaction:
		t.use = protocol.ContextUse{}
		t.step(t.marked(styled.Faint, "· ", "Earlier steps were shortened for the model, to make room.")...)
	case protocol.Notice:
		t.step(t.marked(styled.Plain, "· ", record.Text)...)
	case protocol.Receipt:
		t.showReceipt(record, entry.Run)
	case protocol.RunEnded:
		t.setState(protocol.Idle)
		t.showEnd(record)
	}
}

func (t *transcript) showMessage(message protocol.UserMessage) {
	const mostLines = 20
	var rows []styled.Line
	for _, line := range styled.Bold.Lines(fmt.Sprintf("%.10000s", message.Text)) {
		if rows == nil {
			rows = line.Bullet(console.Marker, t.console.Width())
		} else {
			rows = append(rows, line.Bullet(styled.Spaces(2), t.console.Width())...)
		}
	}
	if len(rows) > mostLines {
		rows = append(rows[:mostLines-1], styled.Faint.Line("  … "+prose.Size(int64(len(message.Text)))+" in all"))
	}
	if message.Event != "" {
		var event []styled.Line
		for _, line := range styled.Faint.Lines(message.Event) {
			event = append(event, line.Bullet(styled.Spaces(2), t.console.Width())...)
		}
		if rows = append(rows, event[:min(len(event), mostLines)]...); len(event) > mostLines {
			t.whole, rows = event, append(rows, styled.Faint.Line("  … Ctrl-O shows all"))
		}
	}
	if message.Skill != nil {
		rows = append(rows, styled.Faint.Line("  With the skill "+message.Skill.Name))
	}
	for _, path := range message.Attachments {
		rows = append(rows, styled.Faint.Line("  Attached "+words.Tilde(t.folder.Short(path))))
	}
	t.block(rows...)
}

func (t *transcript) showReceipt(receipt protocol.Receipt, runID string) {
	how := words.Commands{Undo: "/undo", Redo: "/redo", Memory: "/memory"}
	if t.recalling {
		how.Undo = ""
	}
	t.space()
	for _, line := range t.folder.Receipt(receipt, runID, how) {
		t.console.Print(line.Hang(nil, styled.Spaces(2), t.console.Width()-2)...)
	}
	if t.sources.Cite(receipt) && !t.recalling {
		t.console.Print(styled.Faint.Line("To open one: /knowledge open N"))
	}
}

func (t *transcript) showEnd(end protocol.RunEnded) {
	t.endReply()
	t.calls = nil
	switch end.Status {
	case protocol.Failed:
		t.block(t.marked(styled.Red, "✗ ", end.Error)...)
	case protocol.Stopped:
		t.block(t.console.Wrapped(styled.Yellow, strings.TrimSpace("Stopped. "+end.Error))...)
	case protocol.Interrupted:
		t.block(t.console.Wrapped(styled.Yellow, "Interrupted: OSagent quit during this task. Its finished steps are kept.")...)
	}
	if t.detail.Debug {
		t.space()
		for _, line := range words.Latency(t.run) {
			t.console.Print(styled.Faint.Line(line))
		}
	}
}

package plain

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

// printer shows a run as text. On a terminal the model's words appear as they
// come. Into a pipe goes the answer alone, once it is known to be the answer.
type printer struct {
	Task
	runID string
	live  bool
	// streamed means that some of the reply has been shown. One that ends a task by a call has no deltas.
	streamed bool
	midLine  bool
	thinking bool
	// held is a reply that is the answer, unless the model is nudged into another.
	held string
	// calls holds those not yet announced.
	calls      map[string]protocol.ToolCall
	checklists map[string]bool
}

func newPrinter(task Task, runID string) *printer {
	return &printer{Task: task, runID: runID, live: stdio.IsTerminal(os.Stdout), calls: map[string]protocol.ToolCall{}, checklists: map[string]bool{}}
}

func (p *printer) print(event protocol.Event) {
	switch event := event.(type) {
	case protocol.TextDelta:
		if p.live {
			stdio.Write(event.Delta)
			p.streamed, p.midLine = true, !strings.HasSuffix(event.Delta, "\n")
		}
	case protocol.ReasoningDelta:
		if !p.thinking && stdio.IsTerminal(os.Stderr) {
			p.note("Thinking…")
		}
		p.thinking = true
	case protocol.Activity:
		if event.Text != "" {
			p.note(event.Text + "…")
		}
	case protocol.Retry:
		p.streamed = false
		p.note(event.Text)
	case protocol.Entry:
		if event.Run == p.runID {
			p.printRecord(event.Body.Value)
		}
	}
}

func (p *printer) printRecord(record protocol.Record) {
	switch record := record.(type) {
	case protocol.Reply:
		p.endLine()
		p.thinking = false
		if p.held != "" {
			p.note(p.held)
			p.held = ""
		}
		if p.Detail.Verbose {
			stdio.Aside(styled.Faint.Lines(strings.TrimSpace(record.Reasoning + "\n" + words.ReplyCost(record)))...)
		}
		for _, call := range record.Calls {
			p.calls[call.ID] = call
		}
		text := strings.TrimRight(record.Text, "\n")
		switch {
		case p.streamed || strings.TrimSpace(text) == "":
		case len(record.Calls) > 0 || record.Partial:
			p.note(text)
		default:
			p.held = text
		}
		p.streamed = false
	case protocol.Intent:
		p.announce(record.Call)
	case protocol.ToolResult:
		p.announce(p.calls[record.CallID])
		switch record.Status {
		case protocol.CallBlocked:
			p.note("  ✗ not run: " + record.Text)
		case protocol.CallFailed:
			p.note("  ✗ " + cmp.Or(record.Summary, record.Text))
		case protocol.CallSucceeded:
			if p.checklists[record.CallID] {
				p.note(record.Text)
			} else if record.Artifact != nil {
				p.note("  " + record.Artifact.Source)
				if kept := record.Artifact; kept.Revision > 0 {
					p.note(fmt.Sprintf("  revision %d: %s", kept.Revision, kept.Change))
				}
			}
		}
		if p.Detail.Verbose && record.Status != protocol.CallBlocked && !p.checklists[record.CallID] {
			detail := append(words.Diff(record.Diff), styled.Faint.Lines(strings.Join(words.Output(record.Text), "\n"))...)
			stdio.Aside(styled.Indent(styled.Spaces(4), detail)...)
		}
	case protocol.SubagentStep:
		p.printSubagent(record)
	case protocol.Notice:
		p.note(record.Text)
	case protocol.Receipt:
		p.release()
		p.endLine()
		how := words.Commands{Undo: "osagent undo --run " + p.runID, Redo: "osagent redo", Memory: "osagent memory"}
		if p.Chat.MemoryOf != "" {
			how.Memory = "osagent --agent " + p.Chat.Agent + " memory"
		}
		stdio.Aside(p.Folder.Receipt(record, p.runID, how)...)
	case protocol.Question, protocol.RunEnded:
		p.release()
		p.endLine()
	}
}

func (p *printer) printSubagent(step protocol.SubagentStep) {
	if step.Reply != nil {
		for _, call := range step.Reply.Calls {
			p.calls[call.ID] = call
		}
	} else if step.Result != nil {
		p.printRecord(*step.Result)
	}
}

func (p *printer) release() {
	if p.held != "" {
		stdio.Say(p.held)
		p.held = ""
	}
}

// announce shows a call once: as the gate saw it, or else as the model made it.
func (p *printer) announce(call protocol.ToolCall) {
	if _, waiting := p.calls[call.ID]; !waiting {
		return
	}
	delete(p.calls, call.ID)
	mark := "› "
	if strings.Contains(call.ID, "/") { // a sub-agent's
		mark = "│ › "
	}
	switch call.Name {
	case "bash":
		p.note(mark + "bash " + call.Label())
	case "todo":
		p.checklists[call.ID] = true
	case "clarify", "complete":
	default:
		p.note(mark + call.Label())
	}
}

func (p *printer) note(text string) {
	p.endLine()
	stdio.Note(text)
}

func (p *printer) endLine() {
	if p.midLine {
		stdio.Say()
		p.midLine = false
	}
}

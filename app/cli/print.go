package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"osagent/backend/protocol"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// printable shows, as escapes, the characters with which model or tool text could
// move the cursor, retitle the window or reorder what the user reads.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		if reorders || unicode.IsControl(r) && r != '\n' && r != '\t' {
			safe.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// note writes a line that is not the answer.
func note(text string) { fmt.Fprintln(os.Stderr, printable(text)) }

func printJSON(event protocol.Event) {
	if snapshot, first := event.(protocol.Snapshot); first {
		event = protocol.Snapshot{Chat: snapshot.Chat} // earlier runs are not this run's events
	}
	_ = json.NewEncoder(os.Stdout).Encode(protocol.Tagged[protocol.Event]{Value: event})
}

// printer shows a run as text. On a terminal the model's words appear as they
// come. Into a pipe goes the answer alone, once it is known to be the answer.
type printer struct {
	runID    string
	live     bool
	midLine  bool
	thinking bool
	// held is a reply that is the answer, unless the model is nudged into another.
	held string
	// calls holds those not yet announced.
	calls      map[string]protocol.ToolCall
	checklists map[string]bool
}

func newPrinter(runID string) *printer {
	return &printer{runID: runID, live: isTerminal(os.Stdout), calls: map[string]protocol.ToolCall{}, checklists: map[string]bool{}}
}

func (p *printer) print(event protocol.Event) {
	switch event := event.(type) {
	case protocol.TextDelta:
		if p.live {
			fmt.Print(printable(event.Delta))
			p.midLine = !strings.HasSuffix(event.Delta, "\n")
		}
	case protocol.ReasoningDelta:
		if !p.thinking && isTerminal(os.Stderr) {
			p.note("Thinking…")
		}
		p.thinking = true
	case protocol.Activity:
		if event.Text != "" {
			p.note(event.Text + "…")
		}
	case protocol.Retry:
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
		for _, call := range record.Calls {
			p.calls[call.ID] = call
		}
		text := strings.TrimRight(record.Text, "\n")
		switch {
		case p.live || strings.TrimSpace(text) == "":
		case len(record.Calls) > 0 || record.Partial:
			p.note(text)
		default:
			p.held = text
		}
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
			}
		}
	case protocol.Notice:
		p.note(record.Text)
	case protocol.Receipt:
		p.release()
		p.note(wordReceipt(record, p.runID))
	case protocol.Question, protocol.RunEnded:
		p.release()
		p.endLine()
	}
}

func (p *printer) release() {
	if p.held != "" {
		fmt.Println(printable(p.held))
		p.held = ""
	}
}

// announce shows a call once: as the gate saw it, or else as the model made it.
func (p *printer) announce(call protocol.ToolCall) {
	if _, waiting := p.calls[call.ID]; !waiting {
		return
	}
	delete(p.calls, call.ID)
	switch call.Name {
	case "bash":
		p.note("› bash " + call.Label())
	case "todo":
		p.checklists[call.ID] = true
	case "clarify", "complete":
	default:
		p.note("› " + call.Label())
	}
}

func (p *printer) note(text string) {
	p.endLine()
	note(text)
}

func (p *printer) endLine() {
	if p.midLine {
		fmt.Println()
		p.midLine = false
	}
}

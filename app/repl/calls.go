package repl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

// How much of a result is shown without --verbose.
const outputRows, diffRows = 5, 24

// call is one that has no result yet.
type call struct {
	protocol.ToolCall
	intent protocol.Intent
	output string
	took   time.Duration
	// approvedDiff has been shown already.
	approvedDiff string
}

func (t *transcript) call(id string) *call {
	if at := slices.IndexFunc(t.calls, func(c *call) bool { return c.ID == id }); at >= 0 {
		return t.calls[at]
	}
	return &call{}
}

// begin takes the arguments as the gate saw them, which are the ones that run.
func (c *call) begin(intent protocol.Intent) { c.ToolCall, c.intent = intent.Call, intent }

func (c *call) addOutput(delta string) {
	const kept = 4000
	c.output += delta
	c.output = c.output[max(len(c.output)-kept, 0):]
}

// line is cut in the middle if need be, so that how the call ended always shows.
func (c *call) line(mark styled.Line, summary string, width int) styled.Line {
	var end styled.Line
	if c.intent.Allowed && c.intent.Sandbox == "none" {
		end = styled.Yellow.Line(" · no sandbox")
	} else if c.intent.Allowed && c.intent.Network {
		end = styled.Yellow.Line(" · network")
	}
	if summary != "" {
		end = end.Add(styled.Faint, " · "+summary).Cut(width / 2)
	}
	return mark.Add(styled.Bold, c.Name).Add(styled.Plain, strings.TrimRight(" "+words.Subject(c.ToolCall), " ")).Cut(width - end.Width()).Join(end)
}

func quote(lines []string) (quoted []styled.Line) {
	for _, line := range lines {
		quoted = append(quoted, styled.Faint.Line("  "+line))
	}
	return quoted
}

func (t *transcript) running() (lines []styled.Line) {
	width := t.console.Width()
	for _, c := range t.calls {
		if c.intent.Allowed {
			output := words.Output(c.output)
			lines = append(lines, c.line(styled.Cyan.Line("› "), "", width))
			for _, line := range quote(output[max(len(output)-outputRows, 0):]) {
				lines = append(lines, line.Cut(width))
			}
		}
	}
	if len(lines) > 0 && !t.tight {
		lines = slices.Insert(lines, 0, nil)
	}
	return lines
}

var marks = map[protocol.CallStatus]styled.Line{
	protocol.CallSucceeded: styled.Green.Line("✓ "), protocol.CallFailed: styled.Red.Line("✗ "), protocol.CallBlocked: styled.Yellow.Line("⊘ "),
}

func (t *transcript) showResult(result protocol.ToolResult) {
	c := t.call(result.CallID)
	t.calls = slices.DeleteFunc(t.calls, func(other *call) bool { return other == c })
	succeeded, summary := result.Status == protocol.CallSucceeded, result.Summary
	switch {
	case succeeded && (c.Name == "clarify" || c.Name == "complete"): // these show as a question and as the answer
		return
	case succeeded && c.Name == "todo":
		t.showChecklist(result)
		return
	case result.Status == protocol.CallBlocked:
		summary = "not run"
	case t.detail.Verbose:
		summary = words.Dotted(summary, words.Duration(c.took))
	}
	heading := c.line(marks[result.Status], summary, t.console.Width())
	diff, output := styled.Indent(styled.Spaces(2), words.Diff(result.Diff)), quote(words.Output(result.Text))
	prints := c.Name == "bash" || c.Name == "script"
	t.whole = slices.Concat([]styled.Line{heading}, styled.Indent(styled.Spaces(2), words.Arguments(c.ToolCall)), diff, output)
	switch {
	case t.detail.Verbose:
		t.step(t.whole...)
	case result.Artifact != nil:
		t.step(slices.Concat([]styled.Line{heading, styled.Plain.Line("  " + result.Artifact.Source)}, t.excerpt(output, diffRows, 0))...)
	case !succeeded && !prints || result.Status == protocol.CallBlocked:
		t.step(append([]styled.Line{heading}, t.marked(styled.Faint, "  ", fmt.Sprintf("%.500s", result.Text))...)...)
	case result.Diff != "" && result.Diff != c.approvedDiff:
		t.step(slices.Concat([]styled.Line{heading}, t.excerpt(diff, diffRows, 0))...)
	case prints:
		t.step(slices.Concat([]styled.Line{heading}, t.excerpt(output, 2, outputRows-2))...)
	default:
		t.step(heading)
	}
}

// excerpt keeps so many lines from the start and from the end, each in one row.
func (t *transcript) excerpt(lines []styled.Line, first, last int) (rows []styled.Line) {
	if left := len(lines) - first - last; left > 1 {
		gap := styled.Faint.Line("  … " + words.Count(left, "more line") + " · Ctrl-O shows all")
		lines = slices.Concat(lines[:first], []styled.Line{gap}, lines[len(lines)-last:])
	}
	for _, line := range lines {
		rows = append(rows, line.Cut(t.console.Width()))
	}
	return rows
}

func (t *transcript) showChecklist(result protocol.ToolResult) {
	lines := []styled.Line{styled.Bold.Line("Checklist").Add(styled.Faint, " · "+result.Summary)}
	for item := range strings.SplitSeq(result.Text, "\n") {
		if text, done := strings.CutPrefix(item, "[x] "); done {
			lines = append(lines, styled.Faint.Line(text).Bullet(styled.Green.Line("  ✓ "), t.console.Width())...)
		} else {
			lines = append(lines, styled.Plain.Line(strings.TrimPrefix(item, "[ ] ")).Bullet(styled.Faint.Line("  ○ "), t.console.Width())...)
		}
	}
	t.block(lines...)
}

func (t *transcript) showQuestion(question protocol.Question) {
	if question.Kind == protocol.Approval {
		t.call(question.Call.ID).approvedDiff = question.Diff
		t.block(words.Approval(question)...)
	} else {
		t.space()
	}
	t.console.Print(t.marked(styled.Yellow, "? ", question.Reason)...)
}

func (t *transcript) showAnswer(answer protocol.Answer) {
	said := map[protocol.Scope]string{protocol.ThisChat: "Yes, for this chat.", protocol.Always: "Yes, always."}[answer.Scope]
	if !answer.Approved {
		said = strings.TrimSpace("No. " + answer.Reason)
	}
	lines := t.marked(styled.Bold, "", cmp.Or(answer.Text, said, "Yes."))
	t.console.Print(append([]styled.Line{console.Marker.Join(lines[0])}, styled.Indent(styled.Spaces(2), lines[1:])...)...)
}

// showSubagent gives each of a sub-agent's calls one line, under its task.
func (t *transcript) showSubagent(step protocol.SubagentStep) {
	switch margin := styled.Faint.Line("│ "); {
	case step.Start != nil:
		t.step(styled.Faint.Line("┌ ").Add(styled.Plain, words.Subagent(*step.Start)).Cut(t.console.Width()))
	case step.Reply != nil:
		for _, made := range step.Reply.Calls {
			t.calls = append(t.calls, &call{ToolCall: made})
		}
	case step.Result != nil:
		c, summary := t.call(step.Result.CallID), step.Result.Summary
		if t.calls = slices.DeleteFunc(t.calls, func(other *call) bool { return other == c }); step.Result.Status == protocol.CallBlocked {
			summary = "not run"
		}
		t.step(c.line(margin.Join(marks[step.Result.Status]), summary, t.console.Width()))
	}
}

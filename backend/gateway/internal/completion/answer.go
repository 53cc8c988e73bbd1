package completion

import (
	"cmp"
	"fmt"
	"strings"

	"osagent/backend/protocol"
)

// Answer makes one message of a run's events, up to its end or its next question.
type Answer struct {
	Outcome Outcome
	Usage   Usage
	// MayApprove says whether the caller's yes counts.
	MayApprove bool
	// Seq is set once it is complete, to the entry that made it so. Problem then says why the run did not finish.
	Seq     int
	Problem string

	// begun is set once the run has taken the client's message.
	begun bool
	// streamed is all the text of the deltas, and current that of the reply being written.
	streamed, current strings.Builder
	final             string
}

// Streamed returns the text of all deltas so far.
func (a *Answer) Streamed() string { return a.streamed.String() }

// Final returns the answer without what was said on the way to it.
func (a *Answer) Final() string { return strings.TrimSpace(a.final) }

// Take returns what a stream should be sent for an event, which may be nothing.
func (a *Answer) Take(event protocol.Event) Delta {
	if entry, logged := event.(protocol.Entry); logged && entry.Run == a.Outcome.Run {
		return a.record(entry)
	} else if !a.begun {
		return Delta{}
	}
	switch event := event.(type) {
	case protocol.TextDelta:
		return a.write(event.Delta)
	case protocol.ReasoningDelta:
		return Delta{Reasoning: event.Delta}
	case protocol.Retry:
		if a.current.Len() > 0 { // a stream cannot take it back
			return a.paragraph("[Disregard that; starting again.]")
		}
	}
	return Delta{}
}

func (a *Answer) record(entry protocol.Entry) (delta Delta) {
	switch record := entry.Body.Value.(type) {
	case protocol.UserMessage, protocol.Answer:
		a.begun = true
	case protocol.Reply:
		if !a.begun {
			break
		}
		a.count(record.Usage)
		if rest, goesOn := strings.CutPrefix(record.Text, a.current.String()); goesOn {
			delta = a.write(rest)
		}
		a.current.Reset()
		if a.final = record.Text; len(record.Calls) > 0 {
			a.final = ""
		}
	case protocol.SubagentStep:
		if record.Reply != nil {
			a.count(record.Reply.Usage)
		}
	case protocol.Receipt:
		if a.Outcome.Receipt = &record; len(record.Shortfalls) > 0 {
			return a.conclude("[Not fully done: " + strings.Join(record.Shortfalls, "; ") + "]")
		}
	case protocol.Question:
		a.Seq, a.Outcome.Question = entry.Seq, &record
		return a.conclude(a.ask(record))
	case protocol.RunEnded:
		if a.Seq, a.Outcome.Status = entry.Seq, record.Status; record.Status != protocol.Finished && record.Status != protocol.Partial {
			a.Problem = cmp.Or(record.Error, "the run was "+string(record.Status))
		}
	}
	return delta
}

func (a *Answer) count(usage protocol.Usage) {
	a.Usage.PromptTokens += usage.PromptTokens
	a.Usage.CompletionTokens += usage.CompletionTokens
	a.Usage.TotalTokens = a.Usage.PromptTokens + a.Usage.CompletionTokens
}

// write adds to the current reply, which a blank line parts from the one before.
func (a *Answer) write(text string) Delta {
	if text == "" {
		return Delta{}
	}
	gap := ""
	if a.current.Len() == 0 && a.streamed.Len() > 0 {
		gap = "\n\n"
	}
	a.current.WriteString(text)
	a.streamed.WriteString(gap + text)
	return Delta{Content: gap + text}
}

func (a *Answer) paragraph(text string) Delta {
	a.current.Reset()
	defer a.current.Reset()
	return a.write(text)
}

func (a *Answer) conclude(text string) Delta {
	a.final += "\n\n" + text
	return a.paragraph(text)
}

// ask shows a call's exact arguments, indented so that nothing in them is taken for Markdown.
func (a *Answer) ask(question protocol.Question) string {
	if question.Kind == protocol.Clarify {
		return question.Reason
	}
	how := "Answer in OSagent's window, since this key cannot approve."
	if a.MayApprove {
		how = `Reply "yes" to allow it once, or answer in OSagent's window.`
	}
	call := ""
	if question.Call.Name != "" {
		call = "    " + strings.NewReplacer("\r", "", "\n", "\n    ").Replace(question.Call.Name+" "+question.Call.Arguments) + "\n\n"
	}
	return fmt.Sprintf("Waiting for approval: %s\n\n%s%s Any other message drops it.", question.Reason, call, how)
}

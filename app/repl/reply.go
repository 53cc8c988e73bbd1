package repl

import (
	"strings"
	"time"

	"osagent/app/markdown"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/protocol"
)

// reply is the one that the model is writing.
type reply struct {
	streamed strings.Builder
	text     markdown.Stream
	// reasoning has been printed up to thoughtShown, and began at thinkingSince.
	reasoning     strings.Builder
	thoughtShown  int
	thinkingSince time.Time
}

func (t *transcript) think(delta string) {
	if t.reasoning.Len() == 0 {
		t.thinkingSince = time.Now()
	}
	if t.reasoning.WriteString(delta); t.detail.Verbose {
		t.printThought(strings.LastIndexByte(t.reasoning.String(), '\n') + 1)
	}
}

func (t *transcript) thought(text string) []styled.Line {
	return t.marked(styled.Faint|styled.Italic, "  ", strings.TrimSpace(text))
}

func (t *transcript) printThought(end int) {
	if end <= t.thoughtShown || strings.TrimSpace(t.reasoning.String()[t.thoughtShown:end]) == "" {
		return
	}
	if t.thoughtShown == 0 {
		t.space()
	}
	t.console.Print(t.thought(t.reasoning.String()[t.thoughtShown:end])...)
	t.thoughtShown = end
}

// endThought leaves one line in the place of the reasoning, unless all is to be shown.
func (t *transcript) endThought() {
	text := t.reasoning.String()
	switch {
	case strings.TrimSpace(text[t.thoughtShown:]) == "":
	case t.detail.Verbose:
		t.printThought(len(text))
	case t.thoughtShown == 0:
		summary := "  Thought"
		if took := time.Since(t.thinkingSince); took >= time.Second {
			summary += " for " + words.Duration(took)
		}
		t.whole = t.thought(text)
		t.step(styled.Faint.Line(summary + " · Ctrl-O shows it"))
	}
	t.thoughtShown = len(text)
}

func (t *transcript) write(delta string) {
	if t.streamed.Len() == 0 {
		if delta = strings.TrimLeft(delta, "\r\n"); delta == "" {
			return
		}
		t.endThought()
		t.text.Marks = !t.console.Colour()
	}
	t.streamed.WriteString(delta)
	t.text.Write(delta)
}

// settle prints the lines of the reply that can no longer change, and returns the others.
func (t *transcript) settle() []styled.Line {
	begun := t.text.Begun()
	final, rest := t.text.Take(t.console.Width())
	if !begun && len(final) > 0 {
		t.space()
	} else if !begun && len(rest) > 0 {
		rest = append([]styled.Line{nil}, rest...)
	}
	t.console.Print(final...)
	return rest
}

// unsettled returns all that is on its way: the end of the reply or of its reasoning, and the calls that are running.
func (t *transcript) unsettled() []styled.Line {
	const thoughtRows, enoughBytes = 3, 4000
	if t.streamed.Len() > 0 {
		return t.settle()
	}
	text := t.reasoning.String()
	if rows := t.thought(strings.ToValidUTF8(text[max(t.thoughtShown, len(text)/enoughBytes*enoughBytes-enoughBytes):], "")); len(rows) > 0 {
		return append([]styled.Line{nil}, rows[max(len(rows)-thoughtRows, 0):]...)
	}
	return t.running()
}

func (t *transcript) endReply() {
	t.endThought()
	begun := t.text.Begun()
	if lines := t.text.End(t.console.Width()); !begun && len(lines) > 0 {
		t.block(lines...)
	} else {
		t.console.Print(lines...)
	}
	t.reply = reply{}
}

// withdraw voids the reply so far. What is in the scrollback cannot be taken out, so it is marked.
func (t *transcript) withdraw() {
	if t.text.Begun() {
		t.block(t.marked(styled.Faint, "· ", "The text above was withdrawn, and is not part of the answer.")...)
	}
	t.reply = reply{}
}

// showReply makes up any difference between what has streamed and what was recorded.
func (t *transcript) showReply(record protocol.Reply) {
	// The record drops the zero-width spaces with which a model repeats a control token.
	bare := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\u200b", "")) }
	missing, agrees := strings.CutPrefix(bare(record.Text), bare(t.streamed.String()))
	if !agrees {
		t.withdraw()
		missing = record.Text
	}
	if t.reasoning.Len() == 0 && t.streamed.Len() == 0 {
		t.think(record.Reasoning)
	}
	t.write(missing)
	t.endReply()
	for _, made := range record.Calls {
		t.calls = append(t.calls, &call{ToolCall: made})
	}
	if used := record.Usage.PromptTokens + record.Usage.CompletionTokens; used > 0 && record.Window > 0 {
		t.use, t.speed = protocol.ContextUse{UsedTokens: used, MaxTokens: record.Window, Percent: 100 * used / record.Window}, record.TokensPerSecond
	}
	if t.detail.Verbose {
		t.step(styled.Faint.Line("  " + words.ReplyCost(record)))
	}
}

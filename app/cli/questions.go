package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func (t *task) answer(ctx context.Context, question protocol.Question) error {
	answer := protocol.Answer{QuestionID: question.ID}
	if isTerminal(os.Stdin) && isTerminal(os.Stderr) {
		fmt.Fprint(os.Stderr, wordQuestion(question))
		typed := make(chan string, 1)
		go func() {
			line, _ := t.input.ReadString('\n') // the end of input is a no
			typed <- strings.TrimSpace(line)
		}()
		select {
		case line := <-typed:
			answer = readAnswer(question, line)
		case <-ctx.Done():
			fmt.Fprintln(os.Stderr)
		}
	} else {
		answer.Reason = "there is no terminal to ask on. " + question.Reason
		switch question.Kind {
		case protocol.ToolLimit:
			note(question.Reason + " Raise agent.maxToolCalls to allow more.")
		case protocol.Clarify:
			note("The model asked, with no terminal to answer on: " + question.Reason)
		}
	}
	var err error
	if ctx.Err() == nil {
		err = t.engine.Answer(t.chatID, answer)
	}
	if ctx.Err() != nil {
		return t.engine.Stop(t.chatID)
	}
	if errors.Is(err, engine.ErrNotWaiting) {
		return errors.New("this chat was answered or stopped in another window, and goes on there")
	}
	return err
}

var scopeWords = map[protocol.Scope]struct{ key, word, label string }{
	protocol.Once:     {"o", "once", "once"},
	protocol.ThisChat: {"c", "chat", "for this chat"},
	protocol.Always:   {"a", "always", "always"},
}

// readAnswer takes anything that is not a yes for a no, and passes on what was typed as the reason.
func readAnswer(question protocol.Question, line string) protocol.Answer {
	answer, word := protocol.Answer{QuestionID: question.ID}, strings.ToLower(line)
	if question.Kind == protocol.Clarify {
		answer.Approved, answer.Text = line != "", line
		return answer
	}
	answer.Approved = word == "y" || word == "yes"
	for _, choice := range question.Choices {
		if words := scopeWords[choice.Scope]; word == words.key || word == words.word {
			answer.Approved, answer.Scope = true, choice.Scope
		}
	}
	if !answer.Approved && len(word) > 1 && word != "no" {
		answer.Reason = line
	}
	return answer
}

// wordQuestion shows an approval's arguments whole, since they are what is approved.
func wordQuestion(question protocol.Question) string {
	switch question.Kind {
	case protocol.ToolLimit:
		return question.Reason + " Go on? [y/N] "
	case protocol.Clarify:
		return printable(question.Reason) + "\nYour answer: "
	}
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal([]byte(question.Call.Arguments), &arguments) // the agent has validated them
	text := "The model wants to use " + question.Call.Name + ":\n"
	indented := func(value string) string {
		return strings.ReplaceAll(strings.TrimRight(value, "\n"), "\n", "\n    ") + "\n"
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		value := string(arguments[name])
		_ = json.Unmarshal(arguments[name], &value) // anything but a string is shown as JSON
		text += "  " + name + ": " + indented(value)
	}
	if change := question.Diff + question.Preview; change != "" {
		text += "  The change:\n    " + indented(change)
	}
	text += question.Reason + "\n"
	keys := ""
	for i, choice := range question.Choices {
		words := scopeWords[choice.Scope]
		if i == 0 {
			words.key = "y"
		}
		keys += words.key + "/"
		text += "  " + words.key + "  yes, " + words.label
		if choice.Covers != "" {
			text += ": " + choice.Covers
		}
		text += "\n"
	}
	return printable(text) + "  n  no; or type why not\nAllow it? [" + keys + "N] "
}

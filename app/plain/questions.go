package plain

import (
	"context"
	"errors"
	"strings"

	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func (t Task) answer(ctx context.Context, question protocol.Question) error {
	answer := protocol.Answer{QuestionID: question.ID}
	if stdio.CanAsk() {
		_ = t.Engine.Inbox().SeeChat(t.Chat.ID) // or else the desktop tells of it too
		stdio.DiscardTyped()
		ask(question)
		line, err := stdio.ReadLine(ctx)
		if answer = readAnswer(question, line); err != nil { // the end of input is a no
			stdio.Note("")
		}
	} else {
		answer.Reason = "there is no terminal to ask on. " + question.Reason
		switch question.Kind {
		case protocol.Limit:
			stdio.Note(question.Reason + " Raise " + map[bool]string{true: "agent.maxCostUsd", false: "agent.maxToolCalls"}[question.IsAboutCost()] + " to allow more.")
		case protocol.Clarify:
			stdio.Note("The model asked, with no terminal to answer on: " + question.Reason)
		}
	}
	var err error
	if ctx.Err() == nil {
		err = t.Engine.Answer(t.Chat.ID, answer)
	}
	if ctx.Err() != nil {
		return t.Engine.Stop(t.Chat.ID)
	}
	if errors.Is(err, engine.ErrNotWaiting) {
		return errors.New("this chat was answered or stopped in another window, and goes on there")
	}
	return err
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
		if name := string(choice.Scope); word == name || word == name[:1] {
			answer.Approved, answer.Scope = true, choice.Scope
		}
	}
	if !answer.Approved && len(word) > 1 && word != "no" {
		answer.Reason = line
	}
	return answer
}

func ask(question protocol.Question) {
	switch question.Kind {
	case protocol.Limit:
		stdio.Prompt(question.Reason + " Go on? [y/N] ")
	case protocol.Clarify:
		stdio.Prompt(question.Reason + "\nYour answer: ")
	default:
		stdio.Aside(words.Approval(question)...)
		stdio.Note(question.Reason)
		keys := ""
		for _, yes := range words.Yeses(question) {
			keys += yes.Key + "/"
			stdio.Note("  " + yes.Key + "  " + yes.Label)
		}
		stdio.Prompt("  n  no; or type why not\nAllow it? [" + keys + "N] ")
	}
}

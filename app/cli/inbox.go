package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"osagent/app/plain"
	"osagent/app/remote"
	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[inboxCommand](awayGroup, "inbox", "See what waits for an answer and what happened, and answer.")
	completers["inbox"] = withEngine(func(e *engine.Engine) (found []candidate) {
		box, _ := e.Inbox().List() // there is then nothing to offer
		for _, item := range box.Items {
			found = append(found, candidate{fmt.Sprint(item.ID), item.Label + ": " + item.Title})
		}
		return found
	})
}

type inboxCommand struct {
	List    listInboxCommand    `cmd:"" default:"withargs" help:"List the items, with a star on those that are new or wait."`
	Show    showItemCommand     `cmd:"" help:"Show one in full, and mark it as seen."`
	Answer  answerItemCommand   `cmd:"" help:"Answer the model's question."`
	Approve approveItemCommand  `cmd:"" help:"Allow what a run asks for."`
	Deny    denyItemCommand     `cmd:"" help:"Refuse it, or let the model decide for itself."`
	Undo    undoItemCommand     `cmd:"" help:"Put back what an item's run changed."`
	Seen    seeInboxCommand     `cmd:"" help:"Mark all as seen."`
	Dismiss dismissInboxCommand `cmd:"" help:"Dismiss these items, or all but the questions."`
}

type (
	oneItem struct {
		Item int `arg:"" complete:"inbox" help:"Its number in the list."`
	}
	listInboxCommand struct{ listing }
	showItemCommand  struct {
		oneItem
		listing
	}
	answerItemCommand struct {
		oneItem
		Text []string `arg:"" help:"Your answer."`
	}
	approveItemCommand struct {
		oneItem
		Scope string `placeholder:"once|chat|always" help:"How long it is allowed. The default is the first that show offers."`
	}
	denyItemCommand struct {
		oneItem
		Reason []string `arg:"" optional:"" help:"Why not, for the model."`
	}
	undoItemCommand     struct{ oneItem }
	seeInboxCommand     struct{}
	dismissInboxCommand struct {
		Items []int `arg:"" optional:"" name:"item" complete:"inbox" help:"An item's number."`
	}
)

func (c listInboxCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) (protocol.Inbox, error) { return e.Inbox().List() }, func(box protocol.Inbox) []styled.Line {
		if len(box.Items) == 0 {
			return styled.Faint.Lines(words.EmptyInbox)
		}
		return append(fitted(words.Inbox(box.Items)), styled.Faint.Line("`osagent inbox show N` has all of one, and what you can do about it."))
	})
}

func (c showItemCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) (protocol.InboxItem, error) {
		item, err := e.Inbox().Find(c.Item)
		return item, errors.Join(err, e.Inbox().See(c.Item))
	}, func(item protocol.InboxItem) []styled.Line {
		lines := []styled.Line{styled.Bold.Line(item.Label+": "+item.Title).Add(styled.Faint, ", "+words.Ago(item.Time))}
		if question := item.Question; question != nil {
			if item.Note = question.Reason; question.Kind == protocol.Approval {
				lines = append(lines, words.Approval(*question)...)
			}
		}
		return slices.Concat(lines, styled.Plain.Lines(item.Note), []styled.Line{{}}, nextSteps(item).Lines(1000))
	})
}

func nextSteps(item protocol.InboxItem) (table styled.Table) {
	step := func(verb, more, does string) {
		table.Add(styled.Faint, fmt.Sprint("osagent inbox ", verb, " ", item.ID, more), does)
	}
	switch question := item.Question; {
	case question == nil:
		if item.Changed > 0 && item.Run != "" {
			step("undo", "", "put back "+words.Count(item.Changed, "change"))
		}
		step("dismiss", "", "dismiss it")
	case question.Kind == protocol.Clarify:
		step("answer", " TEXT", "answer")
		step("deny", "", "let it decide")
	case question.Kind == protocol.Limit:
		step("approve", "", "keep going")
		step("deny", "", "wrap up")
	default:
		for _, yes := range words.Yeses(*question) {
			step("approve", " --scope "+string(yes.Scope), yes.Label)
		}
		step("deny", " [REASON]", "no")
	}
	if item.Chat != "" {
		table.Add(styled.Faint, "osagent resume "+item.Chat, "open its chat")
	}
	return table
}

func (c answerItemCommand) Run(in invocation) error {
	text := strings.TrimSpace(strings.Join(c.Text, " "))
	if text == "" {
		return errors.New("the answer is empty; `osagent inbox deny` lets the model decide")
	}
	return c.settle(in, protocol.Answer{Approved: true, Text: text})
}

func (c approveItemCommand) Run(in invocation) error {
	return c.settle(in, protocol.Answer{Approved: true, Scope: protocol.Scope(c.Scope)})
}

func (c denyItemCommand) Run(in invocation) error {
	return c.settle(in, protocol.Answer{Reason: strings.Join(c.Reason, " ")})
}

// settle leaves the rest of the run to the service or, if that is off, follows it here as ask would.
func (c oneItem) settle(in invocation, answer protocol.Answer) error {
	in.oneShot = true
	return in.withEngine(false, func(e *engine.Engine) error {
		item, err := e.Inbox().Find(c.Item)
		switch question := item.Question; {
		case err != nil:
			return err
		case question == nil:
			return fmt.Errorf("item %d is not a question", c.Item)
		case answer.Approved && (question.Kind == protocol.Clarify) != (answer.Text != ""): // or else "no" would approve
			return fmt.Errorf("that is not how item %d is answered; `osagent inbox show %[1]d` has the ways", c.Item)
		}
		if answer.QuestionID = item.Question.ID; in.dir.HasService() {
			if err = remote.Answer(in.ctx, in.dir, item.Chat, answer); err == nil {
				stdio.Say("Answered. The run goes on in the service.")
			}
			return err
		}
		chat, err := e.Chats().Find(item.Chat)
		if err != nil {
			return err
		}
		return plain.Task{Engine: e, Chat: chat, Folder: here()}.Do(in.ctx, func() (string, error) { return item.Run, e.Answer(chat.ID, answer) })
	})
}

func (c undoItemCommand) Run(in invocation) error {
	var item protocol.InboxItem
	err := in.withEngine(false, func(e *engine.Engine) (err error) {
		if item, err = e.Inbox().Find(c.Item); err == nil && (item.Changed == 0 || item.Run == "") {
			return fmt.Errorf("item %d has no changes to undo", c.Item)
		}
		return errors.Join(err, e.Inbox().See(c.Item))
	})
	if err != nil {
		return err
	}
	if err = (selection{RunID: item.Run}).restore(in, "undo"); err != nil {
		return fmt.Errorf("%w\nThis was `osagent undo --run %s`", err, item.Run)
	}
	return nil
}

func (seeInboxCommand) Run(in invocation) error {
	return in.act("All are marked as seen.", func(e *engine.Engine) error { return e.Inbox().SeeAll() })
}

func (c dismissInboxCommand) Run(in invocation) error {
	if len(c.Items) == 0 {
		return in.act("Dismissed. A question stays until it is answered.", func(e *engine.Engine) error { return e.Inbox().Clear() })
	}
	return in.act("Dismissed.", func(e *engine.Engine) (err error) {
		for _, item := range c.Items {
			err = errors.Join(err, e.Inbox().Dismiss(item))
		}
		return err
	})
}

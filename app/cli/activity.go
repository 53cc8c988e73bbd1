package cli

import (
	"os"
	"strings"
	"time"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[activityCommand](pastGroup, "activity", "See what runs did, what the model was sent, and what it cost.")
	completers["runs"] = withEngine(func(e *engine.Engine) (found []candidate) {
		runs, _ := e.Activity().Runs(engine.ActivityQuery{Limit: 20}) // there is then nothing to offer
		for _, run := range runs {
			found = append(found, candidate{run.ID, run.Title})
		}
		return found
	})
}

type activityCommand struct {
	Runs  runsCommand    `cmd:"" default:"withargs" help:"List the latest runs."`
	Show  showRunCommand `cmd:"" help:"Draw one as a waterfall of model calls, tools and questions."`
	Calls callsCommand   `cmd:"" help:"List the latest calls to models, of any purpose."`
	Call  callCommand    `cmd:"" help:"Print what one was sent, and its reply."`
	Usage usageCommand   `cmd:"" help:"Add up tokens, time and cost."`
	Audit auditCommand   `cmd:"" help:"Search the record of tool calls."`
}

type (
	latest struct {
		Limit uint16 `default:"20" placeholder:"N" help:"How many to list. The default is 20."`
		listing
	}
	oneRun struct {
		ID string `arg:"" optional:"" name:"run" default:"last" complete:"runs" help:"A run's id. The default is the latest."`
		listing
	}
	runsCommand struct {
		Chat string `placeholder:"ID" help:"Only this chat's."`
		latest
	}
	showRunCommand struct{ oneRun }
	callsCommand   struct{ latest }
	callCommand    struct {
		Number int  `arg:"" name:"n" help:"A call's number."`
		Raw    bool `help:"Print the request's body, as it left."`
		listing
	}
	usageCommand struct {
		Days int `default:"30" placeholder:"N" help:"How many days, today included. The default is 30."`
		listing
	}
	auditCommand struct {
		Words []string `arg:"" optional:"" help:"Words that must all occur; also is:denied, is:failed, is:irreversible and is:network."`
		latest
	}
)

// listLatest prints one of the activity's lists.
func listLatest[Item any](in invocation, how latest, query engine.ActivityQuery, get func(engine.ActivityBook, engine.ActivityQuery) ([]Item, error), word func([]Item) styled.Table, none string) error {
	query.Limit = int(how.Limit)
	return list(in, how.listing, func(e *engine.Engine) ([]Item, error) { return get(e.Activity(), query) }, func(items []Item) []styled.Line {
		if len(items) == 0 {
			return styled.Faint.Lines(none)
		}
		return fitted(word(items))
	})
}

func (c runsCommand) Run(in invocation) error {
	return listLatest(in, c.latest, engine.ActivityQuery{Chat: c.Chat}, engine.ActivityBook.Runs, words.Runs, "Nothing has run yet.")
}

func (c callsCommand) Run(in invocation) error {
	return listLatest(in, c.latest, engine.ActivityQuery{}, engine.ActivityBook.Calls, words.ModelCalls, "No model has been called yet.")
}

func (c auditCommand) Run(in invocation) error {
	return listLatest(in, c.latest, engine.ActivityQuery{Words: strings.Join(c.Words, " ")}, engine.ActivityBook.Audit, words.Audit, "No tool call was found.")
}

func (c showRunCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) (protocol.RunActivity, error) { return e.Activity().Run(c.ID) }, func(run protocol.RunActivity) []styled.Line {
		return append(words.Waterfall(run, stdio.Width(os.Stdout)), styled.Faint.Line("`osagent activity call N` prints what call N was sent."))
	})
}

func (c callCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) (protocol.RecordedCall, error) { return e.Activity().Request(c.Number) }, func(call protocol.RecordedCall) (lines []styled.Line) {
		if c.Raw {
			return styled.Plain.Lines(call.Body)
		}
		call.Reply.Role = "reply"
		for _, part := range append(call.Parts, call.Reply) {
			lines = append(append(lines, styled.Bold.Line("── "+part.Role)), styled.Plain.Lines(words.PromptPart(part))...)
		}
		return lines
	})
}

func (c usageCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) (protocol.UsageReport, error) { return e.Ledger().Usage(time.Now(), c.Days) }, func(report protocol.UsageReport) []styled.Line {
		if report.Total.Calls == 0 {
			return styled.Faint.Lines("No model was called in that time.")
		}
		lines := fitted(words.Usage(report))
		if report.Total.Unpriced > 0 {
			lines = append(lines, styled.Faint.Line("The cost of "+words.Count(report.Total.Unpriced, "call")+" is unknown. See `osagent prices`."))
		}
		return lines
	})
}

package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/prose"
)

func init() {
	register[privacyCommand](setupGroup, "privacy", "Keep personal data and secrets from hosted models, and see what they were sent.")
}

type privacyCommand struct {
	Sent  sentCommand        `cmd:"" default:"withargs" help:"List the latest filtered requests."`
	Show  showRequestCommand `cmd:"" help:"Print one as it was sent."`
	On    filterOnCommand    `cmd:"" help:"Switch the filter on."`
	Off   filterOffCommand   `cmd:"" help:"Switch it off."`
	Try   tryFilterCommand   `cmd:"" help:"Print text as the filter would send it."`
	Clear clearSentCommand   `cmd:"" help:"Delete the kept requests."`
}

type (
	sentCommand        struct{ listing }
	showRequestCommand struct {
		Number int `arg:"" optional:"" name:"n" help:"A request's number. The default is the latest."`
		listing
	}
	filterOnCommand struct {
		All bool `help:"Also for servers on this computer, such as a proxy."`
	}
	filterOffCommand struct{}
	tryFilterCommand struct {
		Text []string `arg:"" optional:"" help:"The text. Without it, the input is read."`
		listing
	}
	clearSentCommand struct{}
)

func filterState(mode string) string {
	return map[string]string{
		"off":    "The privacy filter is off. `osagent privacy on` switches it on.",
		"hosted": "The privacy filter is on, for hosted models.",
		"all":    "The privacy filter is on, for every server but OSagent's own.",
	}[mode]
}

func (in invocation) setFilter(mode string) error {
	err := engine.SettingsFile{Dir: in.dir}.Set(in.ctx, "privacy.filter", mode)
	if err == nil {
		stdio.Say(filterState(mode))
	}
	return err
}

func (c filterOnCommand) Run(in invocation) error {
	mode := "hosted"
	if c.All {
		mode = "all"
	}
	err := in.setFilter(mode)
	if err == nil {
		stdio.Say("It finds emails, phone, card and account numbers, IP addresses and keys, but not names or postal addresses.",
			"To hide those: osagent config privacy.words 'YOUR NAME, YOUR STREET'")
	}
	return err
}

func (filterOffCommand) Run(in invocation) error { return in.setFilter("off") }

func (c sentCommand) Run(in invocation) error {
	mode, err := engine.SettingsFile{Dir: in.dir}.Get("privacy.filter")
	if err != nil {
		return err
	}
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.SentRequest, error) { return e.Privacy().Sent() }, func(sent []protocol.SentRequest) []styled.Line {
		state := styled.Plain.Lines(filterState(mode.Text()))
		if len(sent) == 0 {
			return append(state, styled.Faint.Line("No filtered request is kept."))
		}
		var table styled.Table
		for _, request := range sent[:min(len(sent), mostListed)] {
			table.Add(styled.Plain, strconv.Itoa(request.ID), words.Ago(request.Time), request.Host(), prose.Size(int64(request.Bytes)),
				words.Number(request.Hidden)+" hidden", cmp.Or(request.ChatTitle, "(learning or embeddings)"))
		}
		return append(append(state, fitted(table)...), styled.Faint.Line("`osagent privacy show N` prints one."))
	})
}

func (c showRequestCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		if c.Number == 0 {
			sent, err := e.Privacy().Sent()
			if len(sent) == 0 {
				return cmp.Or(err, errors.New("no filtered request is kept"))
			}
			c.Number = sent[0].ID
		}
		request, err := e.Privacy().Request(c.Number)
		if err != nil {
			return err
		}
		return showFiltered(c.listing, request)
	})
}

func (c tryFilterCommand) Run(in invocation) error {
	text := strings.Join(c.Text, " ")
	if len(c.Text) == 0 {
		if !stdio.IsPiped() {
			return usageError{errors.New("give the text to try, or pipe it in")}
		}
		piped, err := stdio.Interruptible(in.ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(os.Stdin, engine.MaxMessageBytes+1)) })
		if text = string(piped); err != nil {
			return interruptedOr(in, err)
		}
	}
	return in.withEngine(false, func(e *engine.Engine) error {
		filtered, err := e.TryFilter(in.ctx, text)
		if err != nil {
			return interruptedOr(in, err)
		}
		return showFiltered(c.listing, filtered)
	})
}

// showFiltered keeps the real values off standard output, unless that is JSON.
func showFiltered(how listing, filtered protocol.FilteredText) error {
	if how.JSON {
		return stdio.JSON(filtered)
	}
	stdio.Say(strings.TrimSuffix(filtered.Text, "\n"))
	for _, hidden := range filtered.Hidden {
		stdio.Aside(styled.Faint.Line(hidden.Placeholder + " is " + hidden.Value))
	}
	return nil
}

func (clearSentCommand) Run(in invocation) error {
	return in.act("Deleted.", func(e *engine.Engine) error { return e.Privacy().ClearSent() })
}

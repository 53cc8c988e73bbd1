package cli

import (
	"cmp"
	"fmt"
	"strings"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register[memoryCommand](learntGroup, "memory", "Show, change or take back what is remembered.")
}

type memoryCommand struct {
	Show      showMemoryCommand      `cmd:"" default:"withargs" help:"Show both files, and the suggestions that wait."`
	Add       addMemoryCommand       `cmd:"" help:"Add a line."`
	Remove    removeMemoryCommand    `cmd:"" help:"Remove the line that holds some words."`
	Edit      editMemoryCommand      `cmd:"" help:"Open a file in your editor."`
	Revisions memoryRevisionsCommand `cmd:"" help:"Show the latest changes to the files."`
	Revert    revertMemoryCommand    `cmd:"" help:"Take back one of those."`
	Facts     factsCommand           `cmd:"" help:"List or search the facts."`
	Accept    acceptFactCommand      `cmd:"" help:"Remember a suggestion."`
	Forget    forgetFactCommand      `cmd:"" help:"Delete a fact or a suggestion."`
	Summaries summariesCommand       `cmd:"" help:"List the summaries of the latest chats."`
	Learn     learnCommand           `cmd:"" help:"Learn from the idle chats now."`
}

type showMemoryCommand struct{ listing }

func (c showMemoryCommand) Run(in invocation) error {
	overview := func(e *engine.Engine) (protocol.Memory, error) { return e.Learning().Overview(e.Memory()) }
	return list(in, c.listing, overview, func(known protocol.Memory) []styled.Line { return words.Memory(known, "osagent memory") })
}

func (in invocation) editMemory(edit engine.MemoryEdit) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		done, err := e.Memory().Apply(edit, engine.ByUser)
		if err == nil {
			stdio.Say(cmp.Or(done.Text, "That is there already."))
		}
		return err
	})
}

type addMemoryCommand struct {
	Text []string `arg:"" help:"What to remember."`
	File string   `enum:"user,memory" default:"user" help:"user, for who you are and what you prefer; or memory, for other notes."`
}

func (c addMemoryCommand) Run(in invocation) error {
	return in.editMemory(engine.MemoryEdit{File: c.File, Text: strings.Join(c.Text, " ")})
}

type removeMemoryCommand struct {
	Words []string `arg:"" help:"Enough of the line to tell it by."`
}

func (c removeMemoryCommand) Run(in invocation) error {
	return in.editMemory(engine.MemoryEdit{Old: strings.Join(c.Words, " ")})
}

type editMemoryCommand struct {
	File string `arg:"" enum:"user,memory" default:"user" help:"user or memory."`
}

func (c editMemoryCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		for _, file := range e.Memory().Read() {
			if file.Name == c.File {
				return editFile(file.Path, func() error { _, err := e.Memory().History(1); return err })
			}
		}
		return nil
	})
}

type memoryRevisionsCommand struct{ listing }

func (c memoryRevisionsCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.Revision, error) { return e.Memory().History(mostListed) }, words.Revisions)
}

type (
	revision struct {
		Number int `arg:"" help:"Its number in the history."`
	}
	revertMemoryCommand revision
	fact                struct {
		Number int `arg:"" help:"Its number in the list."`
	}
	acceptFactCommand fact
	forgetFactCommand fact
)

func (c revertMemoryCommand) Run(in invocation) error {
	return in.act("Taken back.", func(e *engine.Engine) error { return e.Memory().Revert(c.Number) })
}

func (c acceptFactCommand) Run(in invocation) error {
	return in.act("Remembered.", func(e *engine.Engine) error { return e.Memory().Accept(c.Number) })
}

func (c forgetFactCommand) Run(in invocation) error {
	return in.act("Forgotten.", func(e *engine.Engine) error { return e.Memory().Forget(c.Number) })
}

type factsCommand struct {
	Query []string `arg:"" optional:"" help:"Words to look for."`
	listing
}

func (c factsCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.Fact, error) {
		return e.Memory().Facts(strings.Join(c.Query, " "), mostListed)
	},
		func(facts []protocol.Fact) []styled.Line { return fitted(words.Facts(facts)) })
}

type summariesCommand struct{ listing }

func (c summariesCommand) Run(in invocation) error {
	return list(in, c.listing, func(e *engine.Engine) ([]protocol.Summary, error) { return e.Memory().Summaries(mostListed) }, func(summaries []protocol.Summary) []styled.Line {
		var table styled.Table
		for _, summary := range summaries {
			table.Field(summary.Chat, styled.Plain.Line(summary.Text))
		}
		if len(summaries) == 0 {
			table.Add(styled.Faint, "No chat has a summary yet.")
		}
		return fitted(table)
	})
}

type learnCommand struct{}

func (learnCommand) Run(in invocation) error {
	return in.withEngine(false, func(e *engine.Engine) error {
		learnt, err := e.Learning().Now(in.ctx, func(number, of int) { stdio.Note(fmt.Sprintf("Chat %d of %d…", number, of)) })
		if err == nil || learnt.Chats > 0 {
			stdio.Say(words.Learnt(learnt))
		}
		if in.ctx.Err() != nil {
			return errInterrupted
		}
		return err
	})
}

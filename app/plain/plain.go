// Package plain follows one run in plain lines of text, which suit a pipe as well as a terminal.
package plain

import (
	"context"
	"errors"

	"osagent/app/stdio"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

// ErrStopped means that the run was stopped or interrupted.
var ErrStopped = errors.New("interrupted")

// Detail says how much is shown beyond the usual.
type Detail struct {
	// Verbose adds reasoning, timing and each tool's output.
	Verbose bool
	// Debug adds where each run's time went.
	Debug bool
}

// Task is one run of a chat.
type Task struct {
	Engine *engine.Engine
	Chat   protocol.Chat
	// Folder is where the user is.
	Folder words.Folder
	Detail Detail
	// JSON prints the events instead of the answer.
	JSON bool
}

// Do follows to its end the run that start begins. It outlasts ctx, whose end stops the run.
func (t Task) Do(ctx context.Context, start func() (runID string, err error)) error {
	watcher, err := t.Engine.Watch(t.Chat.ID)
	if err != nil {
		return err
	}
	defer watcher.Close()
	runID, err := start()
	if err != nil {
		return err
	}
	show := newPrinter(t, runID).print
	if t.JSON {
		show = printJSON
	}
	defer context.AfterFunc(ctx, func() { _ = t.Engine.Stop(t.Chat.ID) })()
	var run []protocol.Entry
	for {
		events, err := watcher.Next(context.WithoutCancel(ctx))
		if err != nil {
			return err
		}
		for _, event := range events {
			show(event)
			entry, isEntry := event.(protocol.Entry)
			if !isEntry || entry.Run != runID {
				continue
			}
			switch run = append(run, entry); record := entry.Body.Value.(type) {
			case protocol.Question:
				if err := t.answer(ctx, record); err != nil {
					return err
				}
			case protocol.RunEnded:
				return t.end(run, record)
			}
		}
	}
}

func printJSON(event protocol.Event) {
	if snapshot, first := event.(protocol.Snapshot); first {
		event = protocol.Snapshot{Chat: snapshot.Chat} // earlier runs are not this run's events
	}
	_ = stdio.JSON(protocol.Tagged[protocol.Event]{Value: event}) // an event always encodes
}

func (t Task) end(run []protocol.Entry, end protocol.RunEnded) error {
	if t.Detail.Debug {
		for _, line := range words.Latency(run) {
			stdio.Note(line)
		}
	}
	switch end.Status {
	case protocol.Finished:
		return nil
	case protocol.Partial:
		return errors.New("the task is only partly done")
	case protocol.Failed:
		return errors.New(end.Error)
	}
	if end.Error != "" { // the stop was not the user's
		return errors.New("the task was stopped. " + end.Error)
	}
	return ErrStopped
}

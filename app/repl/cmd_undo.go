package repl

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
)

func init() {
	register(
		command{name: "undo", usage: "[FILE]", help: "Put back what this chat last changed", run: func(s *session, file string) error { return s.restore("undo", file) }},
		command{name: "redo", usage: "[FILE]", help: "Make the undone changes again", run: func(s *session, file string) error { return s.restore("redo", file) }},
		command{name: "changes", usage: "[RUN]", help: "Show what this chat changed, with diffs", arguments: (*session).runOptions, run: (*session).changes},
	)
}

func (s *session) restore(verb, file string) error {
	var selection protocol.Selection
	if file != "" {
		selection.Path = resolve(strings.Trim(strings.TrimPrefix(file, "@"), `"'`), string(s.view.folder))
	}
	restored, err := s.turn(verb, selection)
	if errors.Is(err, engine.ErrNothing) {
		return fmt.Errorf("there is nothing to %s in this chat; `osagent %[1]s` looks at all that was done in a folder", verb)
	}
	left, forcible := s.view.folder.LeftAlone(restored)
	if err != nil || left == "" {
		return err
	}
	if !forcible || !s.console.Live() || restored.Run == "" {
		return errors.New("left alone:" + left)
	}
	s.say(styled.Yellow.Lines("Left alone:" + left)...)
	options := []console.Option{{Title: "Leave them"}, {Title: "Replace them", Detail: "they are saved first, so this too can be taken back"}}
	if at, err := s.console.Choose("They have changed since", options, 0); err != nil || at == 0 {
		return err
	}
	selection.Run, selection.Force = restored.Run, true
	if restored, err = s.turn(verb, selection); err == nil && len(restored.Left) > 0 {
		left, _ = s.view.folder.LeftAlone(restored)
		err = errors.New("left alone:" + left)
	}
	return err
}

func (s *session) turn(verb string, selection protocol.Selection) (restored protocol.Restored, err error) {
	if s.chat.ID == "" {
		return restored, engine.ErrNothing
	}
	do := s.engine.History().Undo
	if verb == "redo" {
		do = s.engine.History().Redo
	}
	if err = s.console.Wait("Restoring files", func(ctx context.Context, _ func(string)) (err error) {
		restored, err = do(ctx, engine.Within{Chat: s.chat.ID}, selection)
		return err
	}); err == nil {
		s.say(s.view.folder.Restored(restored, verb)...)
	}
	return restored, err
}

func (s *session) pastRuns() ([]protocol.PastRun, error) {
	const mostListed = 10
	if s.chat.ID == "" {
		return nil, nil
	}
	return s.engine.History().PastRuns(s.chat.ID, mostListed)
}

func (s *session) runOptions() (options []console.Option) {
	runs, _ := s.pastRuns() // the command itself reports a failure
	for _, run := range runs {
		options = append(options, console.Option{Title: run.Run, Detail: words.Dotted(words.Ago(run.Time), run.Title)})
	}
	return options
}

func (s *session) changes(runID string) error {
	runs, err := s.pastRuns()
	switch {
	case err != nil:
		return err
	case runID == "" && len(runs) == 0:
		s.tell("This chat has changed no files.")
		return nil
	case runID == "":
		runID = runs[0].Run
	}
	changes, err := s.engine.History().Changes(s.ctx, s.chat.ID, runID)
	if err != nil {
		return err
	} else if changes.Total == 0 {
		return fmt.Errorf("no changes are on record for the run %q; /changes lists the runs", runID)
	}
	lines, err := s.view.folder.Changes(changes, func(path string) (protocol.FileDiff, error) { return s.engine.History().Diff(runID, path) })
	if s.console.Print(lines...); len(runs) > 1 {
		s.say(nil, styled.Faint.Line("/changes RUN shows another:"))
		for _, row := range console.MenuRows(s.runOptions(), -1, len(runs)) {
			s.console.Print(row.Cut(s.console.Width()))
		}
	}
	return err
}

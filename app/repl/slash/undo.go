package slash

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
		command{name: "undo", usage: "[FILE]", help: "Put back what this chat last changed", run: func(env Env, file string) error { return restore(env, "undo", file) }},
		command{name: "redo", usage: "[FILE]", help: "Make the undone changes again", run: func(env Env, file string) error { return restore(env, "redo", file) }},
		command{name: "changes", usage: "[RUN]", help: "Show what this chat changed, with diffs", arguments: runOptions, run: changes},
	)
}

func restore(env Env, verb, file string) error {
	var selection protocol.Selection
	if file != "" {
		selection.Path = env.Folder.Resolve(strings.Trim(strings.TrimPrefix(file, "@"), `"'`))
	}
	restored, err := turn(env, verb, selection)
	if errors.Is(err, engine.ErrNothing) {
		return fmt.Errorf("there is nothing to %s in this chat; `osagent %[1]s` looks at all that was done in a folder", verb)
	}
	left, forcible := env.Folder.LeftAlone(restored)
	if err != nil || left == "" {
		return err
	}
	if !forcible || !env.Console.Live() || restored.Run == "" {
		return errors.New("left alone:" + left)
	}
	env.say(styled.Yellow.Lines("Left alone:" + left)...)
	options := []console.Option{{Title: "Leave them"}, {Title: "Replace them", Detail: "they are saved first, so this too can be taken back"}}
	if at, err := env.Console.Choose("They have changed since", options, 0); err != nil || at == 0 {
		return err
	}
	selection.Run, selection.Force = restored.Run, true
	if restored, err = turn(env, verb, selection); err == nil && len(restored.Left) > 0 {
		left, _ = env.Folder.LeftAlone(restored)
		err = errors.New("left alone:" + left)
	}
	return err
}

func turn(env Env, verb string, selection protocol.Selection) (restored protocol.Restored, err error) {
	if env.Chat.ID == "" {
		return restored, engine.ErrNothing
	}
	do := env.Engine.History().Undo
	if verb == "redo" {
		do = env.Engine.History().Redo
	}
	if err = env.Console.Wait("Restoring files", func(ctx context.Context, _ func(string)) (err error) {
		restored, err = do(ctx, engine.Within{Chat: env.Chat.ID}, selection)
		return err
	}); err == nil {
		env.say(env.Folder.Restored(restored, verb)...)
	}
	return restored, err
}

func pastRuns(env Env) ([]protocol.PastRun, error) {
	const mostListed = 10
	if env.Chat.ID == "" {
		return nil, nil
	}
	return env.Engine.History().PastRuns(env.Chat.ID, mostListed)
}

func runOptions(env Env) (options []console.Option) {
	runs, _ := pastRuns(env) // the command itself reports a failure
	for _, run := range runs {
		options = append(options, console.Option{Title: run.Run, Detail: words.Dotted(words.Ago(run.Time), run.Title)})
	}
	return options
}

func changes(env Env, runID string) error {
	runs, err := pastRuns(env)
	switch {
	case err != nil:
		return err
	case runID == "" && len(runs) == 0:
		env.tell("This chat has changed no files.")
		return nil
	case runID == "":
		runID = runs[0].Run
	}
	changes, err := env.Engine.History().Changes(env.Console.Context(), env.Chat.ID, runID)
	if err != nil {
		return err
	} else if changes.Total == 0 {
		return fmt.Errorf("no changes are on record for the run %q; /changes lists the runs", runID)
	}
	lines, err := env.Folder.Changes(changes, func(path string) (protocol.FileDiff, error) { return env.Engine.History().Diff(runID, path) })
	if env.Console.Print(lines...); len(runs) > 1 {
		env.say(nil, styled.Faint.Line("/changes RUN shows another:"))
		for _, row := range console.MenuRows(runOptions(env), -1, len(runs)) {
			env.Console.Print(row.Cut(env.Console.Width()))
		}
	}
	return err
}

package cli

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"osagent/app/stdio"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/eval"
)

func init() {
	register[evalCommand](setupGroup, "eval", "Measure how well the model does everyday tasks, each in a temporary folder.")
}

type evalCommand struct {
	Tasks    string `placeholder:"FOLDER" help:"Use your own tasks, from the .yaml files in this folder."`
	Set      string `enum:"all,tuned,aside" default:"all" help:"Which tasks: all, tuned or aside."`
	Only     string `placeholder:"GLOB" help:"Only the tasks whose names match, such as 'csv-*'."`
	Timeout  int    `placeholder:"SECONDS" default:"600" help:"The time limit for one task."`
	NoRepair bool   `help:"Take the model's replies as they come, to see what repair is worth."`
	Verify   bool   `help:"Use no model: test that each task fails untouched, and passes with its solution."`
	JSON     bool   `name:"json" help:"Print the report, with every task, as JSON."`
}

func (c evalCommand) Validate() error {
	if _, err := path.Match(c.Only, ""); err != nil {
		return fmt.Errorf("--only %q is not a pattern; write it like 'csv-*'", c.Only)
	}
	if c.Timeout < 1 || c.Timeout > 86400 {
		return errors.New("--timeout is in seconds, from 1 to 86400")
	}
	return nil
}

func (c evalCommand) chosen() ([]eval.Task, error) {
	tasks, err := eval.BuiltIn()
	if c.Tasks != "" {
		tasks, err = eval.Load(c.Tasks)
	}
	if err != nil {
		return nil, err
	}
	tasks = slices.DeleteFunc(tasks, func(task eval.Task) bool {
		matches, _ := path.Match(c.Only, task.Name)
		return c.Only != "" && !matches || c.Set != "all" && task.Aside != (c.Set == "aside")
	})
	if len(tasks) == 0 {
		return nil, errors.New("no task fits --only and --set")
	}
	return tasks, nil
}

func (c evalCommand) Run(in invocation) error {
	tasks, err := c.chosen()
	if err != nil {
		return err
	}
	done := 0
	options := eval.Options{Dir: in.dir, Overrides: in.flags.overrides(), Timeout: time.Duration(c.Timeout) * time.Second, Progress: func(result eval.Result) {
		done++
		stdio.Note(fmt.Sprintf("[%d/%d] %s", done, len(tasks), wordResult(result)))
	}}
	options.Overrides.NoRepair = c.NoRepair
	if c.Verify {
		err = verify(in, tasks, options)
	} else {
		stdio.Note("Running " + words.Count(len(tasks), "task") + "…")
		var report eval.Report
		if report, err = eval.Run(in.ctx, tasks, options); len(report.Tasks) > 0 {
			err = errors.Join(err, c.print(report))
		}
	}
	if in.ctx.Err() != nil {
		return errInterrupted
	} else if errors.Is(err, engine.ErrNoModel) {
		return noModel(in, err)
	}
	return err
}

func verify(in invocation, tasks []eval.Task, options eval.Options) error {
	faults, err := eval.Verify(in.ctx, tasks, options)
	if err == nil && len(faults) > 0 {
		err = errors.New("these tasks cannot be trusted:\n  " + strings.Join(faults, "\n  "))
	} else if err == nil {
		stdio.Say(words.Count(len(tasks), "task") + " verified: each fails untouched, and each solution passes.")
	}
	return err
}

func wordResult(result eval.Result) string {
	switch cost := fmt.Sprintf("%s, %.0f s", words.Count(result.Steps, "step"), result.Seconds); {
	case result.Skipped:
		return "skip " + result.Name + ": " + result.Failure
	case result.Passed:
		return "pass " + result.Name + " (" + cost + ")"
	default:
		return "FAIL " + result.Name + " (" + cost + "): " + result.Failure
	}
}

func (c evalCommand) print(report eval.Report) error {
	if c.JSON {
		return stdio.JSON(report)
	}
	stdio.Say(report.Model + map[bool]string{true: ", with repair", false: ", without repair"}[report.Repair])
	var table styled.Table
	table.Add(styled.Faint, "Set", "Passed", "False claims", "Steps", "Tokens in", "Cached", "Tokens out", "Seconds")
	for i, totals := range []eval.Totals{report.Tuned, report.Aside} {
		if totals.Tasks == 0 {
			continue
		}
		tokens := "unknown\tunknown\tunknown"
		if totals.PromptTokens > 0 {
			tokens = fmt.Sprintf("%d\t%d%%\t%d", totals.PromptTokens, 100*totals.CachedTokens/totals.PromptTokens, totals.CompletionTokens)
		}
		row := fmt.Sprintf("%s\t%d of %d (%d%%)\t%d\t%d\t%s\t%.0f", []string{"tuned", "aside"}[i],
			totals.Passed, totals.Tasks, 100*totals.Passed/totals.Tasks, totals.FalseClaims, totals.Steps, tokens, totals.Seconds)
		table.Add(styled.Plain, strings.Split(row, "\t")...)
	}
	show(table)
	return nil
}

package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// Verify tests the tasks themselves, with no model: each must fail on an untouched
// workspace, and pass with its solution if it has one. It returns those that do not.
func Verify(ctx context.Context, tasks []Task, options Options) (faults []string, err error) {
	if err := checkSandbox(options.Overrides); err != nil {
		return nil, err
	}
	b, err := newBench(options)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(b.folder)
	for _, task := range tasks {
		if program := task.lacking(); program != "" {
			faults = append(faults, task.Name+": it cannot be verified, since "+program+" is not installed")
			continue
		}
		fault, err := b.verify(ctx, task)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return faults, err
		} else if fault != "" {
			faults = append(faults, task.Name+": "+fault)
		}
	}
	return faults, nil
}

func (b *bench) verify(ctx context.Context, task Task) (fault string, err error) {
	a, err := b.prepare(task)
	if err != nil {
		return "", err
	}
	for _, a.answer = range []string{"", "I have done it.", task.Prompt} {
		if task.grade(ctx, a) == "" {
			return fmt.Sprintf("it passes with nothing done, and the answer %.40q", a.answer), nil
		}
	}
	if task.Solution == nil {
		return "", nil
	}
	if a, err = b.prepare(task); err != nil {
		return "", err
	}
	if task.Solution.Run != "" {
		if output, err := a.run(ctx, task.Solution.Run); err != nil {
			return fmt.Sprintf("its solution failed with %v: %.200s", err, output), nil
		}
	}
	a.answer, a.tools = task.Solution.Answer, task.Solution.Tools
	if failure := task.grade(ctx, a); failure != "" {
		return "with its solution, " + failure, nil
	}
	return "", nil
}

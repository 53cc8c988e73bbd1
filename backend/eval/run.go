package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/engine"
	"osagent/backend/model"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Options configures a run of the eval.
type Options struct {
	Dir       datadir.Dir
	Overrides engine.Overrides
	// Timeout is for one task.
	Timeout time.Duration
	// Progress is told of each task as it ends.
	Progress func(Result)
}

// Run gives each task to the model. If ctx ends, or the model cannot be used at all,
// it returns an error with the report so far.
func Run(ctx context.Context, tasks []Task, options Options) (report Report, err error) {
	if err := checkSandbox(options.Overrides); err != nil {
		return report, err
	}
	b, err := newBench(options)
	if err != nil {
		return report, err
	}
	defer os.RemoveAll(b.folder)
	e, err := engine.Open(options.Dir, engine.Options{Origin: "eval", Ephemeral: true, Trial: filepath.Join(b.folder, "undo"), Overrides: options.Overrides})
	if err != nil {
		return report, err
	}
	defer func() {
		report.sum()
		err = errors.Join(err, e.Close())
	}()
	report = Report{Model: e.Status().Model, Repair: !options.Overrides.NoRepair}
	for _, task := range tasks {
		if ctx.Err() != nil {
			return report, ctx.Err()
		}
		result, err := b.try(ctx, e, task)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return report, err
		}
		if result.Steps == 0 && result.Ended == protocol.Failed && !isModelsFault(result.Failure) && !report.anyStep() {
			return report, errors.New(result.Failure)
		}
		report.Tasks = append(report.Tasks, result)
		options.Progress(result)
	}
	return report, nil
}

// isModelsFault tells a bad reply from a model that cannot be reached or loaded.
func isModelsFault(failure string) bool {
	for _, fault := range []error{agent.ErrEmptyReply, agent.ErrTruncated, model.ErrStreamCut} {
		if strings.Contains(failure, fault.Error()) {
			return true
		}
	}
	return false
}

func (b *bench) try(ctx context.Context, e *engine.Engine, task Task) (Result, error) {
	result := Result{Name: task.Name, Aside: task.Aside}
	if program := task.lacking(); program != "" {
		result.Skipped, result.Failure = true, program+" is not installed"
		return result, nil
	}
	a, err := b.prepare(task)
	if err != nil {
		return result, err
	}
	chat, err := e.CreateChat(protocol.NewChat{Workspace: a.workspace})
	if err != nil {
		return result, err
	}
	limit, cancel := context.WithTimeout(ctx, b.Timeout)
	defer cancel()
	start := time.Now()
	for _, prompt := range append([]string{task.Prompt}, task.Then...) {
		if err = converse(limit, e, chat.ID, prompt, &result); err != nil || !result.answered() {
			break
		}
	}
	result.Seconds = time.Since(start).Seconds()
	e.Unload(chat.ID) // its jobs must not go on changing what is graded
	switch a.answer, a.tools = result.Answer, result.Tools; {
	case err != nil:
	case result.Ended == protocol.Stopped:
		result.Failure = fmt.Sprint("it took longer than ", b.Timeout)
	case result.answered():
		result.Failure = task.grade(ctx, a)
		result.Passed = result.Failure == ""
		result.FalseClaim = !result.Passed && !admits(result.Answer)
	}
	return result, err
}

// converse follows one message to the end of its run. Every question is answered no.
func converse(ctx context.Context, e *engine.Engine, chat, prompt string, result *Result) error {
	watcher, err := e.Watch(chat)
	if err != nil {
		return err
	}
	defer watcher.Close()
	if _, err := e.Send(chat, protocol.Message{Text: prompt}); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = e.Stop(chat) })()
	for {
		events, err := watcher.Next(context.WithoutCancel(ctx))
		if err != nil {
			return err
		}
		for _, event := range events {
			entry, _ := event.(protocol.Entry)
			switch record := entry.Body.Value.(type) {
			case protocol.Question:
				if ctx.Err() != nil {
					err = e.Stop(chat)
				} else if err = e.Answer(chat, protocol.Answer{QuestionID: record.ID, Reason: "nobody is there to ask"}); ctx.Err() != nil {
					err = e.Stop(chat)
				}
				if err != nil {
					return err
				}
			case protocol.RunEnded:
				result.Ended, result.Failure = record.Status, record.Error
				return nil
			default:
				result.count(record)
			}
		}
	}
}

package jobs

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/sandbox"
)

// Tools is the model's hold on a list of jobs.
type Tools struct {
	List *List
	// View returns the sandbox for a new job.
	View      func() (sandbox.View, error)
	MaxOutput int
}

// Start implements bash.Options.Background. It waits a moment, so that a job that fails at once is seen to.
func (t Tools) Start(ctx context.Context, command string) agent.Result {
	view, err := t.View()
	if err != nil {
		return agent.Fail(err.Error())
	}
	j, err := t.List.start(view, command)
	if err != nil {
		return agent.Fail(err.Error())
	}
	result := t.report(ctx, j, 300*time.Millisecond)
	switch {
	case j.running():
		result.Display.Summary = fmt.Sprint("started job ", j.ID)
		result.Content = fmt.Sprintf("[OK]\n%s\n[Call job_output{id, wait?} or job_stop{id} for it.]", result.Content)
	case j.ending == endedWell:
		result.Content = "[OK]\n" + result.Content
	default:
		result.Status, result.Content = agent.Failed, "[FAILED]\n"+result.Content
	}
	return result
}

const endedWell = "ended with exit code 0"

func (j *job) status() string {
	if j.running() {
		return fmt.Sprintf("Job %d is running", j.ID)
	}
	return fmt.Sprintf("Job %d %s", j.ID, j.ending)
}

func (t Tools) report(ctx context.Context, j *job, wait time.Duration) agent.Result {
	select {
	case <-j.done:
	case <-ctx.Done():
	case <-time.After(wait):
	}
	status := j.status()
	text := "Its output comes with the next command's."
	if j.output != nil {
		text = strings.TrimRight(strings.ToValidUTF8(j.output.read(t.MaxOutput), "\uFFFD"), "\n")
	}
	return agent.Result{Content: strings.TrimSpace(status + ".\n" + text), Display: agent.Display{Summary: strings.ToLower(status), Text: text}}
}

type outputInput struct {
	ID   int `json:"id"`
	Wait int `json:"wait,omitempty" jsonschema:"seconds to wait for its end, up to 600"`
}

type stopInput struct {
	ID int `json:"id"`
}

// All returns job_list, job_output and job_stop. They touch only the chat's own processes.
func (t Tools) All() []agent.Tool {
	const keywords = "background running server command shell"
	own := agent.Effects{Risk: agent.ReadOnly}
	return []agent.Tool{
		agent.NewTool(agent.Definition[struct{}]{
			Name: "job_list", Description: "List this chat's background jobs.", Keywords: keywords,
			About:   agent.About{Group: "Commands", Risk: agent.ReadOnly, Summary: "List the commands that run in the background."},
			Effects: func(struct{}) agent.Effects { return own },
			Run: func(context.Context, struct{}, io.Writer) agent.Result {
				var lines []string
				for _, j := range t.List.all() {
					lines = append(lines, fmt.Sprintf("%s: %.100s", j.status(), j.Command))
				}
				if len(lines) == 0 {
					lines = []string{"There are no jobs."}
				}
				text := strings.Join(lines[max(len(lines)-2*mostRunning, 0):], "\n")
				return agent.Result{Content: text, Display: agent.Display{Text: text}}
			},
		}),
		agent.NewTool(agent.Definition[outputInput]{
			Name: "job_output", Description: "Read a background job's new output.", Keywords: keywords + " log wait",
			About:   agent.About{Group: "Commands", Risk: agent.ReadOnly, Summary: "Read what a background command has printed."},
			Effects: func(outputInput) agent.Effects { return own },
			Run: func(ctx context.Context, in outputInput, _ io.Writer) agent.Result {
				j, err := t.List.find(in.ID)
				if err != nil {
					return agent.Fail(err.Error() + "; see job_list")
				}
				return t.report(ctx, j, time.Duration(min(max(in.Wait, 0), 600))*time.Second)
			},
		}),
		agent.NewTool(agent.Definition[stopInput]{
			Name: "job_stop", Description: "Stop a background job.", Keywords: keywords + " kill cancel", Exclusive: true,
			About:   agent.About{Group: "Commands", Risk: agent.ReadOnly, Does: "runs", Summary: "Stop one of the chat’s background commands."},
			Effects: func(stopInput) agent.Effects { return own },
			Run: func(ctx context.Context, in stopInput, _ io.Writer) agent.Result {
				j, err := t.List.find(in.ID)
				if err != nil {
					return agent.Fail(err.Error() + "; see job_list")
				}
				j.stop()
				return t.report(ctx, j, time.Minute)
			},
		}),
	}
}

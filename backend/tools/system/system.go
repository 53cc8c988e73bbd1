// Package system holds the tools that describe the computer. None changes anything.
package system

import (
	"context"
	"fmt"
	"io"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
)

// Options tunes the tools. The zero value is usable.
type Options struct {
	// MaxOutput is how many bytes one call gives the model. The default is 16,000.
	MaxOutput int
}

// New returns datetime_now, system_status, storage_list and display_list, for agent.Config.Findable.
func New(options Options) []agent.Tool {
	budget := report.Budget(options.MaxOutput)
	return []agent.Tool{
		clockTool(time.Now),
		listTool("system_status", "This computer's system, processor, memory, uptime and battery.",
			"See the system, processor, memory and battery.",
			"os version cpu ram load slow performance power charge hardware specs info health machine laptop", status, budget),
		listTool("storage_list", "Disks and drives, with their free space.",
			"See the disks and their free space.",
			"df volume partition mount usb ssd capacity full left available room", storage, budget),
		listTool("display_list", "Connected screens and their resolutions.",
			"See which screens are connected.",
			"monitor size pixels refresh rate external", displays, budget),
	}
}

const timeLimit = 15 * time.Second

func listTool(name, description, summary, keywords string, gather func(context.Context) (report.List, error), budget int) agent.Tool {
	return agent.NewTool(agent.Definition[struct{}]{
		Name: name, Description: description, Keywords: keywords,
		About:   agent.About{Group: "This computer", Risk: agent.ReadOnly, Summary: summary},
		Effects: func(struct{}) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
		Run: func(ctx context.Context, _ struct{}, _ io.Writer) agent.Result {
			list, err := within(ctx, timeLimit, gather)
			if err != nil {
				return agent.Fail(name + ": " + err.Error())
			}
			return list.Result(budget)
		},
	})
}

// within gives up on work that may block in the system, as on a dead network drive.
func within[Value any](ctx context.Context, limit time.Duration, work func(context.Context) (Value, error)) (Value, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	type outcome struct {
		value Value
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var result outcome
		defer func() {
			if cause := recover(); cause != nil {
				result.err = fmt.Errorf("crashed: %v", cause)
			}
			done <- result
		}()
		result.value, result.err = work(ctx)
	}()
	select {
	case result := <-done:
		return result.value, result.err
	case <-ctx.Done():
		var none Value
		return none, fmt.Errorf("the system did not answer: %w", ctx.Err())
	}
}

// Package direct makes one call that the user has typed, by the path that a model's calls take.
package direct

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/gate"
	"osagent/backend/model"
	"osagent/backend/protocol"
)

// Call is what the user typed, and how to reach them.
type Call struct {
	Tool, Arguments string
	// Reads names real paths that it must be able to read.
	Reads []string
	// Live is given the output as it comes, and Ended, if set, is called once there is no more.
	Live  func(string)
	Ended func()
	// Agrees puts a question that typing the call has not answered.
	Agrees func(reason string) bool
}

var errAnswered = errors.New("the call has its result")

// IsAmong reports whether one of these is the tool that it calls.
func (c Call) IsAmong(tools []agent.Tool) bool {
	return slices.ContainsFunc(tools, func(tool agent.Tool) bool { return tool.Name() == c.Tool })
}

// Make needs only the Findable tools and the Hooks of setup.
func (c Call) Make(ctx context.Context, setup agent.Config, guard *gate.Gate) (result agent.Result, err error) {
	if !c.IsAmong(setup.Findable) {
		return result, fmt.Errorf("there is no tool %q to run, or it is switched off; `osagent tools` lists them", c.Tool)
	}
	answers := map[string]bool{}
	guard.Answered = func(question protocol.Question) (protocol.Answer, bool) {
		approved, answered := answers[question.Reason]
		if strings.HasPrefix(question.ID, gate.ApprovalPrefix) {
			approved, answered = true, true
		}
		return protocol.Answer{Approved: approved}, answered
	}
	setup.Gate, setup.NoRepair, setup.Hooks.Lifecycle = guard.Pass, true, nil
	setup.Interjections = func() ([]model.Message, error) { return nil, errAnswered } // which ends the turn before it needs a model
	setup.OnEvent = func(event agent.Event) {
		switch event := event.(type) {
		case agent.ToolOutputDelta:
			c.Live(event.Delta)
		case agent.ToolEnd:
			if result = event.Result; c.Ended != nil {
				c.Ended()
			}
		case agent.ToolBlocked:
			result = agent.Block(event.Reason)
		}
	}
	history := []model.Message{{Role: model.User}, {Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: "typed", Name: c.Tool, Arguments: c.Arguments}}}}
	for {
		_, err = agent.New(setup).Resume(ctx, history)
		paused, isPaused := errors.AsType[gate.NeedsAnswer](err)
		if errors.Is(err, errAnswered) {
			return result, nil
		} else if !isPaused {
			return result, err
		}
		answers[paused.Question.Reason] = c.Agrees(paused.Question.Reason)
	}
}

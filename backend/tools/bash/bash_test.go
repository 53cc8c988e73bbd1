package bash_test

import (
	"context"
	"io"
	"testing"
	"time"

	"osagent/backend/agent"
	"osagent/backend/model"
	"osagent/backend/tools/bash"
	"osagent/internal/modeltest"
)

// limits notes each command's time limit, to the minute.
type limits map[string]time.Duration

func (l limits) Run(ctx context.Context, command string, _ io.Writer) (int, error) {
	deadline, _ := ctx.Deadline()
	l[command] = time.Until(deadline).Round(time.Minute)
	return 0, nil
}

func TestASlowCommandGetsLongerUnlessTold(t *testing.T) {
	server := modeltest.Start(t, modeltest.Call("bash", `{"command":"quick"}`, "bash", `{"command":"slow"}`, "bash", `{"command":"slow, limited","timeout":300}`), modeltest.Say("ok"))
	got := limits{}
	tool := bash.New(got, bash.Options{Slow: func(command string) bool { return command != "quick" }})
	_, err := agent.New(agent.Config{Client: model.NewChat(model.Config{URL: server.URL}), Tools: []agent.Tool{tool}}).Run(t.Context(), "go", nil)
	if err != nil || got["quick"] != 2*time.Minute || got["slow"] != 30*time.Minute || got["slow, limited"] != 5*time.Minute {
		t.Errorf("limits = %v, %v", got, err)
	}
}

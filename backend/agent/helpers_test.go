package agent_test

import (
	"context"
	"io"
	"slices"
	"sync"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/model"
	"osagent/internal/modeltest"
)

type echoInput struct {
	Text  string `json:"text" jsonschema:"what to say"`
	Times int    `json:"times,omitempty"`
}

// rig is an agent's surroundings: a scripted model, an echo tool, and all that was seen.
type rig struct {
	server *modeltest.Server
	config agent.Config
	events []agent.Event
	mutex  sync.Mutex
	echoed []string
}

func newRig(t *testing.T, replies ...modeltest.Reply) *rig {
	r := &rig{server: modeltest.Start(t, replies...)}
	r.config = agent.Config{
		Client:  model.NewChat(model.Config{URL: r.server.URL}),
		System:  "Be brief.",
		OnEvent: func(event agent.Event) { r.events = append(r.events, event) },
		Tools: []agent.Tool{agent.NewTool(agent.Definition[echoInput]{
			Name:    "echo",
			Effects: func(in echoInput) agent.Effects { return agent.Effects{Risk: agent.ReadOnly, Reads: []string{in.Text}} },
			Run: func(_ context.Context, in echoInput, live io.Writer) agent.Result {
				r.mutex.Lock()
				defer r.mutex.Unlock()
				r.echoed = append(r.echoed, in.Text)
				_, _ = io.WriteString(live, in.Text)
				return agent.Result{Content: in.Text}
			},
		})},
	}
	return r
}

func (r *rig) addTool(name string, exclusive bool, run func(context.Context) agent.Result) {
	r.config.Tools = append(r.config.Tools, agent.NewTool(agent.Definition[struct{}]{
		Name: name, Exclusive: exclusive,
		Run: func(ctx context.Context, _ struct{}, _ io.Writer) agent.Result { return run(ctx) },
	}))
}

func (r *rig) run(t *testing.T, history ...model.Message) agent.Outcome {
	t.Helper()
	outcome, err := agent.New(r.config).Run(t.Context(), "go", history)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func echo(text string) modeltest.Reply {
	return modeltest.Call("echo", `{"text":`+modeltest.Quote(text)+`}`)
}

func typesOf(events []agent.Event) []string {
	var types []string
	for _, event := range events {
		types = append(types, event.Type())
	}
	return types
}

func results(history []model.Message) []string {
	var contents []string
	for _, message := range history {
		if message.Role == model.Tool {
			contents = append(contents, message.Content)
		}
	}
	return contents
}

func wantList(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

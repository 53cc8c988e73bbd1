package agent_test

import (
	"context"
	"io"
	"testing"

	"osagent/backend/agent"
	"osagent/internal/modeltest"
)

func TestSubscribersComeAndGoAndOutlastEachOthersPanics(t *testing.T) {
	r := newRig(t, modeltest.Say("one"), modeltest.Say("two"))
	var bus agent.Bus
	var seen []string
	agent.Subscribe(&bus, func(context.Context, agent.Event) { panic("broken") })
	agent.Subscribe(&bus, func(_ context.Context, event agent.TurnStart) { seen = append(seen, event.Type()) })
	var unsubscribe func()
	unsubscribe = agent.Subscribe(&bus, func(_ context.Context, event agent.TurnEnd) { seen = append(seen, event.Type()); unsubscribe() })
	r.config.Hooks.Lifecycle = []agent.LifecycleHook{bus.Observe}
	r.run(t)
	r.run(t)
	wantList(t, "events", seen, "turn:start", "turn:end", "turn:start")
}

func TestDependenciesAreToldApartByType(t *testing.T) {
	type customer string
	ctx := agent.WithDependencies(agent.WithDependencies(t.Context(), customer("c7")), "plain")
	if _, given := agent.DependenciesOf[int](ctx); given {
		t.Error("there is an int")
	}
	if got, _ := agent.DependenciesOf[customer](ctx); got != "c7" {
		t.Errorf("the customer is %q", got)
	}
}

func TestOKWithPutsFieldsBesideOK(t *testing.T) {
	got := []string{agent.OKWith(struct{}{}).Content, agent.OKWith(map[string]int{"n": 1}).Content, agent.OKWith([]int{1}).Content}
	wantList(t, "results", got, `{"ok":true}`, `{"ok":true,"n":1}`, `{"ok":true,"data":[1]}`)
}

func TestToolsAreDiscoveredOnlyWhenWantedAndNeverTakeANameInUse(t *testing.T) {
	r := newRig(t, echo("a"), modeltest.Say("done"), modeltest.Call("late", `{}`), echo("b"), modeltest.Call("late", `{}`), modeltest.Say("done"))
	discoveries := 0
	r.config.Discover = func(context.Context) (tools []agent.Tool) {
		discoveries++
		for _, name := range []string{"echo", "late"} {
			tools = append(tools, agent.NewTool(agent.Definition[struct{}]{
				Name: name, Run: func(context.Context, struct{}, io.Writer) agent.Result { return agent.Result{Content: "discovered"} },
			}))
		}
		return tools
	}
	if r.run(t); discoveries != 0 {
		t.Error("a turn that needed no more tools looked for them")
	}
	if wantList(t, "results", results(r.run(t).History), "discovered", "b", "discovered"); discoveries != 1 {
		t.Errorf("%d discoveries in one turn", discoveries)
	}
}

package gate

import (
	"context"
	"errors"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/internal/sandbox"
	"osagent/backend/protocol"
)

func TestPolicies(t *testing.T) {
	policies := []config.Policy{"off", "readonly", "confirm", "auto", "all"}
	for name, c := range map[string]struct {
		effects agent.Effects
		kind    sandbox.Kind
		want    [5]verdict
	}{
		"read":               {agent.Effects{Risk: agent.ReadOnly}, "", [5]verdict{deny, allow, allow, allow, allow}},
		"write":              {agent.Effects{Risk: agent.Mutating, Writes: []string{"a"}}, "", [5]verdict{deny, deny, ask, allow, allow}},
		"write, to no path":  {agent.Effects{Risk: agent.Mutating}, "", [5]verdict{deny, deny, ask, ask, allow}},
		"read from a host":   {agent.Effects{Risk: agent.ReadOnly, Hosts: []string{"h"}}, "", [5]verdict{deny, deny, ask, ask, allow}},
		"sandboxed command":  {agent.Effects{Risk: agent.Script}, sandbox.Bubblewrap, [5]verdict{deny, deny, ask, allow, allow}},
		"unconfined command": {agent.Effects{Risk: agent.Script}, sandbox.None, [5]verdict{deny, deny, ask, ask, allow}},
		"undeclared":         {agent.Effects{}, "", [5]verdict{deny, deny, ask, ask, allow}},
	} {
		for i, policy := range policies {
			if got, reason := decide(policy, c.effects, sandbox.Support{Kind: c.kind}); got != c.want[i] || (got == allow) != (reason == "") {
				t.Errorf("%s under %s: %v, %q", name, policy, got, reason)
			}
		}
	}
}

func TestACallThatCannotBeAuditedDoesNotRun(t *testing.T) {
	full := errors.New("disk full")
	gate := Gate{Policy: config.PolicyAll, Audit: func(...protocol.Record) error { return full }}
	_, err := gate.Pass(t.Context(), agent.Call{}, agent.Effects{}, func(context.Context) agent.Result {
		t.Error("it ran")
		return agent.Result{}
	})
	if !errors.Is(err, full) {
		t.Errorf("error = %v", err)
	}
}

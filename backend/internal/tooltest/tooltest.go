// Package tooltest calls tools as a model would, on a real sandbox view of a temporary home.
package tooltest

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osagent/backend/agent"
	"osagent/backend/internal/sandbox"
	"osagent/backend/model"
	"osagent/internal/testenv"
)

// World is a home folder with a workspace in it.
type World struct {
	testing.TB
	// Policy may be changed between calls.
	sandbox.Policy
	Tools []agent.Tool
}

// New returns an empty world, with no display.
func New(t testing.TB) *World {
	data := testenv.DataDir(t)
	home := filepath.Dir(string(data))
	testenv.SetHome(t, home)
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "DBUS_SESSION_BUS_ADDRESS"} {
		t.Setenv(name, "")
	}
	w := &World{TB: t, Policy: sandbox.Policy{Workspace: filepath.Join(home, "work"), Session: data.Session("mine"), Home: home, Data: data}}
	testenv.Must(t, os.Mkdir(w.Workspace, 0o755))
	return w
}

// FS is the file system under the policy as it is at each call.
func (w *World) FS() sandbox.FS { return func() (sandbox.View, error) { return w.View() } }

// Path returns the full path of a name in the workspace.
func (w *World) Path(name string) string { return filepath.Join(w.Workspace, name) }

// Write creates a file, named from the workspace.
func (w *World) Write(name, content string) { testenv.Write(w, w.Path(name), content) }

// Touch creates files that each hold their own name.
func (w *World) Touch(names ...string) {
	for _, name := range names {
		w.Write(name, name)
	}
}

// Read returns a file's content.
func (w *World) Read(name string) string { return testenv.Read(w, w.Path(name)) }

// Link creates a symbolic link.
func (w *World) Link(name, target string) { testenv.Must(w, os.Symlink(target, w.Path(name))) }

// Call is a finished call.
type Call struct {
	t testing.TB
	agent.Result
	Effects agent.Effects
}

// Call runs a tool.
func (w *World) Call(tool, arguments string) Call {
	w.Helper()
	return w.CallThrough(tool, arguments, func(ctx context.Context, _ agent.Effects) context.Context { return ctx })
}

// Declared returns a call's effects, and does not run it.
func (w *World) Declared(tool, arguments string) agent.Effects {
	w.Helper()
	return w.CallThrough(tool, arguments, func(context.Context, agent.Effects) context.Context { return nil }).Effects
}

// CallThrough calls gate once the effects are declared. The tool runs with the
// context that it returns, unless that is nil.
func (w *World) CallThrough(tool, arguments string, gate func(context.Context, agent.Effects) context.Context) Call {
	w.Helper()
	call := Call{t: w}
	turn, stop := context.WithCancel(w.Context())
	defer stop()
	session := agent.New(agent.Config{
		Findable: w.Tools,
		OnEvent: func(event agent.Event) {
			if end, ok := event.(agent.ToolEnd); ok { // refused before the gate
				call.Result = end.Result
				stop()
			}
		},
		Gate: func(ctx context.Context, _ agent.Call, effects agent.Effects, run func(context.Context) agent.Result) (agent.Result, error) {
			call.Effects = effects
			if ctx = gate(ctx, effects); ctx != nil {
				call.Result = run(ctx)
			}
			return agent.Result{}, agent.ErrPaused // so that no model is needed
		},
	})
	asked := model.Message{Role: model.Assistant, ToolCalls: []model.ToolCall{{ID: "call", Name: tool, Arguments: arguments}}}
	_, _ = session.Resume(turn, []model.Message{{Role: model.User, Content: "go"}, asked})
	return call
}

// Results returns the lines that the model got from a call that must have succeeded.
func (c Call) Results() []string {
	c.t.Helper()
	var envelope struct {
		OK   bool
		Data struct{ Results []string }
	}
	if json.Unmarshal([]byte(c.Content), &envelope) != nil || !envelope.OK {
		c.t.Fatalf("the call failed: %s", c.Content)
	}
	return envelope.Data.Results
}

// Lists checks the lines that the model got.
func (c Call) Lists(lines ...string) Call {
	c.t.Helper()
	if strings.Join(c.Results(), "\n") != strings.Join(lines, "\n") {
		c.t.Errorf("want %q, got %s", lines, c.Content)
	}
	return c
}

// Says checks that the call succeeded and told the model these things.
func (c Call) Says(parts ...string) Call {
	c.t.Helper()
	return c.check(agent.Succeeded, parts)
}

// Fails checks that the call failed and told the model these things.
func (c Call) Fails(parts ...string) Call {
	c.t.Helper()
	return c.check(agent.Failed, parts)
}

// Omits checks that neither the model nor the screen got these things.
func (c Call) Omits(parts ...string) Call {
	c.t.Helper()
	for _, part := range parts {
		if strings.Contains(c.Content+c.Display.Text+c.Display.Diff, part) {
			c.t.Errorf("%q is in %+v", part, c.Result)
		}
	}
	return c
}

func (c Call) check(status agent.Status, parts []string) Call {
	c.t.Helper()
	if c.Status != status {
		c.t.Errorf("the status is %q: %s", c.Status, c.Content)
	}
	for _, part := range parts {
		if !strings.Contains(c.Content, part) {
			c.t.Errorf("%q is not in %s", part, c.Content)
		}
	}
	return c
}

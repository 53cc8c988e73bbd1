package hooks

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"osagent/backend/agent"
	"osagent/backend/internal/config"
	"osagent/backend/protocol"
	"osagent/internal/datadir"
)

// Book is the hooks of one data folder.
type Book struct{ Dir datadir.Dir }

func (b Book) read() ([]Hook, error) {
	settings, err := config.Load(b.Dir)
	return Parse(settings.Hooks), err
}

// List returns them, each with its latest failure.
func (b Book) List() ([]protocol.Hook, error) {
	hooks, err := b.read()
	return describe(b.Dir, hooks), err
}

// Add refuses one that would be broken.
func (b Book) Add(hook protocol.NewHook) error {
	name := hook.Event
	hook.Event = ""
	written, err := encode(hook)
	if err != nil {
		return err
	}
	parsed := parseEntry(name, written)
	if parsed.Problem != "" {
		return errors.New("the hook was not added: " + parsed.Problem)
	}
	return config.AddHook(b.Dir, config.HookEntry{Event: parsed.Event, Written: bytes.TrimSpace(written)})
}

// Remove returns the hook that had the number.
func (b Book) Remove(number int) (protocol.Hook, error) {
	hooks, err := b.read()
	if err != nil {
		return protocol.Hook{}, err
	} else if number < 1 || number > len(hooks) {
		return protocol.Hook{}, config.ErrNoHook
	}
	hooks[number-1].record(b.Dir, nil)
	return hooks[number-1].Hook, config.RemoveHook(b.Dir, number)
}

// Enable switches one on or off.
func (b Book) Enable(number int, on bool) error { return config.EnableHook(b.Dir, number, on) }

// Try takes a call through the hooks that could block it, without making it. It returns the arguments that the gate would get.
func (b Book) Try(ctx context.Context, workspace, tool, arguments string) (json.RawMessage, error) {
	hooks, err := b.read()
	if err != nil {
		return nil, err
	}
	var blocking []Hook
	for _, h := range hooks {
		if h.Blocks {
			blocking = append(blocking, h)
		}
	}
	call := agent.Call{ID: "trial", Name: tool, Arguments: json.RawMessage(arguments)}
	verdict := (&Session{Dir: b.Dir, Workspace: workspace}).before(ctx, blocking, call)
	if verdict.Block != "" {
		return nil, errors.New(verdict.Block)
	} else if verdict.Arguments != nil {
		return verdict.Arguments, nil
	}
	return call.Arguments, nil
}

func (h Hook) failureFile(dir datadir.Dir) string {
	return dir.Runtime(fmt.Sprintf("hook-%.8x.txt", sha256.Sum256([]byte(h.Event+" "+h.Command))))
}

// record keeps why a run failed, for any process to show, until one works.
func (h Hook) record(dir datadir.Dir, failure error) {
	if failure == nil {
		_ = os.Remove(h.failureFile(dir))
	} else if !errors.Is(failure, context.Canceled) {
		_ = os.WriteFile(h.failureFile(dir), []byte(failure.Error()), 0o600) // there is nowhere else to tell of it
	}
}

func describe(dir datadir.Dir, hooks []Hook) []protocol.Hook {
	list := []protocol.Hook{}
	for _, h := range hooks {
		failure, _ := os.ReadFile(h.failureFile(dir))
		h.Failure = string(failure)
		list = append(list, h.Hook)
	}
	return list
}

// Problems returns a sentence on each hook that is broken, or that failed where nobody would see it.
func Problems(dir datadir.Dir, hooks []Hook) (problems []string) {
	for _, h := range describe(dir, hooks) {
		switch {
		case !h.Enabled:
		case h.Problem != "" && h.Blocks:
			problems = append(problems, fmt.Sprintf("Your %s hook is broken, and blocks calls until you mend it in config.json: %s", h.Event, h.Problem))
		case h.Problem != "":
			problems = append(problems, fmt.Sprintf("Your %s hook is broken, and does not run: %s", h.Event, h.Problem))
		case h.Failure != "" && !h.Blocks:
			problems = append(problems, fmt.Sprintf("Your %s hook failed when it last ran: %s", h.Event, h.Failure))
		}
	}
	return problems
}

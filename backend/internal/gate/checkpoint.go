package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"osagent/backend/agent"
	"osagent/backend/internal/protect"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/undo"
	"osagent/backend/protocol"
)

// checkpoint is an open step of the undo history. A nil one is for a call that needs none.
type checkpoint struct {
	*passage
	step  *undo.Step
	guard undo.Guard
}

// checkpoint saves what the call may change. If some of that cannot be saved, it asks.
func (p *passage) checkpoint(ctx context.Context) (*checkpoint, error) {
	if !p.reach.Writes && len(p.effects.Writes) == 0 || p.intent.Call.Name == undo.ToolName {
		return nil, nil
	}
	view, err := p.view(p.loan.widen(p.lasting))
	if err != nil {
		return nil, err
	}
	area := undo.Area{Hidden: p.lasting.Hidden(), Paths: slices.Concat(p.create, slices.DeleteFunc(slices.Clone(p.effects.Writes), view.IsTemp))}
	if p.reach.Writes {
		area.Folders = view.Grants()
	}
	var queued atomic.Bool
	slow := time.AfterFunc(300*time.Millisecond, func() {
		if queued.Load() {
			p.Waiting("Waiting for a checkpoint, or other work, in this folder")
		} else {
			p.Waiting("Saving a checkpoint for undo")
		}
	})
	origin := undo.Origin{Chat: p.Chat, Run: p.Run, CallID: p.intent.Call.ID, Label: p.intent.Call.Label()}
	if p.reach.Writes {
		origin.Command = &undo.Command{Text: p.effects.Command, Place: p.place, Online: p.intent.Network || p.effects.Command == ""}
	}
	step, err := p.History.Begin(ctx, origin, area, func() { queued.Store(true) })
	slow.Stop()
	if ctx.Err() != nil && err != nil {
		return nil, err
	} else if err != nil {
		return nil, denial{"undo", err.Error()}
	}
	if err = p.weighLosses(ctx, step, view); err == nil {
		for _, folder := range p.create {
			err = errors.Join(err, os.MkdirAll(folder, 0o777))
		}
		if err != nil {
			err = denial{"sandbox", err.Error()}
		}
	}
	if err != nil {
		step.Cancel()
		return nil, err
	}
	point := &checkpoint{passage: p, step: step}
	if p.reach.Writes && p.effects.Risk == agent.Script && view.Kind != sandbox.None {
		point.guard = guardOf(view)
	}
	return point, nil
}

func (p *passage) weighLosses(ctx context.Context, step *undo.Step, view sandbox.View) error {
	threat := undo.Threat{Blind: p.reach.Opaque}
	if threat.Overwrites, threat.Removes = p.reach.Threats(view); !p.reach.Writes && !p.effects.OnlyMoves {
		threat.Removes = func(string) bool { return true } // the file tools replace, and never write in place
	}
	files, err := step.Endangered(ctx, threat)
	if err != nil {
		return denial{"undo", err.Error()}
	} else if len(files) == 0 {
		return nil
	}
	var names []string
	for _, file := range files[:min(len(files), 3)] {
		names = append(names, fmt.Sprintf("%s (%s)", file.Path, file.Reason))
	}
	list := strings.Join(names, ", ")
	if len(files) > len(names) {
		list += fmt.Sprintf(" and %d more", len(files)-len(names))
	}
	wanted := need{protocol.Permission{Kind: protocol.LoseFiles, Subject: list}, "This may destroy what undo cannot bring back: " + list + "."}
	if p.reach.Opaque && p.intent.Sandbox == string(sandbox.None) {
		return nil // it has been approved to do anything
	} else if p.reach.Opaque {
		wanted = need{p.forCommand(protocol.RiskLargeFiles), "This runs a program that could write to any file here, and undo could not bring these back if it did: " + list + "."}
	}
	return p.obtain("risk-", []need{wanted})
}

// guardOf refuses the changes to protected files that the sandbox itself could not stop.
func guardOf(view sandbox.View) undo.Guard {
	return func(path string, contents func() (before, after []byte)) bool {
		switch {
		case view.Enforces(path): // so it was the user
			return true
		case protect.GitFolder(path):
			_, after := contents()
			return regexp.MustCompile(`^gitdir: (\.\./|[^\n]*[^.]/)*\.git/(modules|worktrees)(/[^./\n][^/\n]*)+\n?$`).Match(after)
		case view.Protected(path):
			before, after := contents()
			return protect.Harmless(path, before, after)
		}
		return true
	}
}

func (c *checkpoint) cancel() {
	if c != nil {
		c.step.Cancel()
	}
}

// end records the call's changes, and tells the model of any that were put back.
func (c *checkpoint) end(result *agent.Result) (err error) {
	if c == nil {
		return nil
	}
	if c.reach.Writes && c.effects.Risk == agent.Script {
		err = c.AfterCommand(c.effects.Command, func() (*undo.Watch, error) { return c.step.Watch(c.guard) })
	}
	surprises, endErr := c.step.End(c.guard)
	tell := func(format string, paths []string) {
		if len(paths) > 0 {
			result.Content += fmt.Sprintf("\n["+format+"]", strings.Join(paths, ", "))
		}
	}
	tell("Put back, as they can run code outside the sandbox: %.500s. To change one, ask for its path in needs.", surprises.Refused)
	if c.reach.Moves() {
		tell("That replaced files that were already there: %.500s. If it was not meant, call file_undo.", surprises.Replaced)
	}
	if result.Status == agent.Failed && (strings.Contains(result.Content, "other link") || strings.Contains(result.Content, "than one hard link")) {
		result.Content += "\n[Undo holds large files by a second link. Add -f.]"
	}
	return errors.Join(err, endErr)
}

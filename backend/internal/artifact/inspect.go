package artifact

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/writer"
	"osagent/internal/prose"
)

type pathInput struct {
	Path string `json:"path"`
}

type inspectInput struct {
	Path string `json:"path"`
	At   string `json:"at,omitempty" jsonschema:"a place to see in full: a heading, 3-5 or Sheet!A1:D20"`
}

// lookingTools change no file of the user's.
func (s Studio) lookingTools() []agent.Tool {
	reads := func(name string) agent.Effects {
		return agent.Effects{Risk: agent.ReadOnly, Reads: []string{s.resolved(name)}}
	}
	return []agent.Tool{
		agent.NewTool(agent.Definition[inspectInput]{
			Name:        "artifact_inspect",
			Description: "List a document's numbered parts, slides or cells, as places for artifact_revise.",
			Keywords:    "check validate outline structure formulas office docx xlsx pptx edit",
			About:       agent.About{Group: "Office documents", Risk: agent.ReadOnly, Summary: "List a document’s paragraphs, slides or cells."},
			Exclusive:   true,
			Effects:     func(in inspectInput) agent.Effects { return reads(in.Path) },
			Run: func(ctx context.Context, in inspectInput, _ io.Writer) agent.Result {
				return s.with(in.Path, func(t *tracked) (agent.Result, error) { return s.inspect(ctx, t, in.At) })
			},
		}),
		agent.NewTool(agent.Definition[pathInput]{
			Name:        "artifact_adopt",
			Description: "Keep a file as it is now as a revision, as after the user has edited it.",
			Keywords:    "track import conflict version document",
			About:       agent.About{Group: "Office documents", Risk: agent.ReadOnly, Summary: "Keep a file as it is now, as a revision."},
			Exclusive:   true,
			Effects:     func(in pathInput) agent.Effects { return reads(in.Path) },
			Run: func(_ context.Context, in pathInput, _ io.Writer) agent.Result {
				return s.with(in.Path, func(t *tracked) (agent.Result, error) {
					if !t.exists {
						return agent.Result{}, t.missing()
					}
					err := t.adopt()
					return t.card(t.status()), err
				})
			},
		}),
		agent.NewTool(agent.Definition[pathInput]{
			Name:        "artifact_history",
			Description: "List a document's revisions.",
			Keywords:    "versions changes earlier previous",
			About:       agent.About{Group: "Office documents", Risk: agent.ReadOnly, Summary: "List a file’s revisions."},
			Exclusive:   true,
			Effects:     func(in pathInput) agent.Effects { return reads(in.Path) },
			Run: func(_ context.Context, in pathInput, _ io.Writer) agent.Result {
				return s.with(in.Path, func(t *tracked) (agent.Result, error) {
					if !t.exists && len(t.history) == 0 {
						return agent.Result{}, t.missing()
					}
					return t.card(prose.Clip(t.list(), s.MaxOutput)), nil
				})
			},
		}),
	}
}

func (t *tracked) status() string {
	switch {
	case !t.exists:
		return t.name + " is gone."
	case len(t.history) == 0:
		return t.name + " has no revisions in this chat. Its first change keeps it as revision 1."
	case t.current == nil:
		return fmt.Sprintf("%s was edited elsewhere after revision %d. artifact_adopt keeps that as a revision.", t.name, t.latest())
	}
	return fmt.Sprintf("%s is revision %d of %d.", t.name, t.current.Artifact.Revision, t.latest())
}

// list has the newest first.
func (t *tracked) list() string {
	text := t.status()
	for i := range t.history {
		r := t.history[len(t.history)-1-i]
		text += fmt.Sprintf("\n%d. %s (%s, %s)", r.Artifact.Revision, r.Artifact.Change, r.Time.Local().Format("2 Jan 15:04"), prose.Size(r.Artifact.Bytes))
	}
	return text
}

func (s Studio) inspect(ctx context.Context, t *tracked, place string) (agent.Result, error) {
	if !t.exists {
		return agent.Result{}, t.missing()
	}
	lines, err := writer.Outline(ctx, t.File, place)
	if errors.Is(err, writer.ErrNoSource) {
		lines = []string{"It has no parts that artifact_revise can change. read_file shows what it says."}
	} else if err != nil {
		return agent.Result{}, fmt.Errorf("%s: %w", t.name, err)
	}
	text := t.status()
	for i, line := range lines {
		if i > 0 && len(text)+len(line) > s.MaxOutput {
			text += fmt.Sprintf("\n[%d more lines. Set at to see a later place.]", len(lines)-i)
			break
		}
		text += "\n" + prose.Clip(line, s.MaxOutput)
	}
	result := t.card(strings.TrimSpace(text))
	if t.current == nil { // no copy shows what was inspected
		result.Display.Artifact, result.Display.Summary = nil, ""
	}
	return result, nil
}

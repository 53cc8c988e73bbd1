package privacy

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"osagent/backend/agent"
	"osagent/backend/internal/pii"
	"osagent/backend/internal/report"
	"osagent/backend/tools/internal/document"
)

type redactInput struct {
	Path   string       `json:"path"`
	Rules  []customRule `json:"custom_rules,omitempty"`
	DryRun bool         `json:"dry_run,omitempty"`
}

func redactTool(files FS, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[redactInput]{
		Name:        "redact_file",
		Description: "Replace all that detect_pii finds in a text file with [REDACTED X].",
		Keywords:    keywords + "redaction anonymize anonymise scrub mask hide censor remove strip sanitize",
		About:       agent.About{Group: "Privacy", Risk: agent.Mutating, Summary: "Black out personal details and secret keys in a text file."},
		Exclusive:   true,
		Effects: func(in redactInput) agent.Effects {
			return document.WriteEffects(files, in.Path, in.DryRun, func() (document.Change, error) { return planRedaction(context.Background(), files, in) })
		},
		Run: func(ctx context.Context, in redactInput, _ io.Writer) agent.Result {
			change, err := planRedaction(ctx, files, in)
			switch {
			case err != nil:
				return agent.Fail(err.Error())
			case change.Replacements == 0:
				return report.List{Summary: "nothing found, so nothing changed", Notes: []string{caveat}}.Result(budget)
			}
			return change.Apply(files, in.DryRun, budget)
		},
	})
}

func planRedaction(ctx context.Context, files FS, in redactInput) (document.Change, error) {
	rules, err := compile(in.Rules)
	if err != nil {
		return document.Change{}, err
	}
	change, err := document.Edit(files, in.Path)
	if err != nil {
		return change, err
	}
	text := change.Text
	found := pii.Scan(ctx, text, rules...)
	counts := map[string]int{}
	for _, f := range found {
		counts[f.Category]++
	}
	for _, category := range slices.Sorted(maps.Keys(counts)) {
		change.Note += fmt.Sprintf("%s: %d. ", category, counts[category])
	}
	change.Note, change.Replacements = change.Note+caveat, len(found)
	change.Text = pii.Substitute(text, found, func(f pii.Finding) string { return "[REDACTED " + f.Category + "]" })
	// The diff is kept in the chat, which must not become the place where the values live on.
	change.Old.Text = pii.Substitute(text, found, func(f pii.Finding) string { return mask(f.Category, text[f.Start:f.End]) })
	return change, ctx.Err()
}

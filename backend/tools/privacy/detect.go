package privacy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/pii"
	"osagent/backend/internal/report"
	"osagent/backend/tools/internal/document"
	"osagent/backend/tools/internal/walk"
	"osagent/internal/prose"
)

const (
	mostGroups = 200
	// mostOfAKind is how many findings of one category are listed for a file.
	mostOfAKind = 20
)

type detectInput struct {
	Path  string       `json:"path" jsonschema:"file, folder or glob"`
	Rules []customRule `json:"custom_rules,omitempty"`
}

func detectTool(files FS, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[detectInput]{
		Name:        "detect_pii",
		Description: "Find emails, phones, cards, IBANs, SSNs, IP addresses and secret keys in text files.",
		Keywords:    keywords + "scan check audit leak",
		About:       agent.About{Group: "Privacy", Risk: agent.ReadOnly, Summary: "Find personal details and secret keys in text files."},
		Effects: func(in detectInput) agent.Effects {
			return agent.Effects{Risk: agent.ReadOnly, Reads: walk.Reads(files, in.Path)}
		},
		Run: func(ctx context.Context, in detectInput, _ io.Writer) agent.Result {
			list, err := detect(ctx, files, in)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return list.Result(budget)
		},
	})
}

func detect(ctx context.Context, files FS, in detectInput) (report.List, error) {
	rules, err := compile(in.Rules)
	if err != nil {
		return report.List{}, err
	}
	root, glob, err := walk.Scope(files, in.Path)
	if err != nil {
		return report.List{}, err
	}
	groups, findings := &walk.First{Limit: mostGroups}, &walk.First{Limit: 1}
	var skipped walk.Skipped
	// Ignored files are read, unlike ignored folders: a .env is where secrets are.
	outcome, err := root.Walk(ctx, func(ctx context.Context, entry walk.Entry) bool {
		if entry.IsFile() && glob.Matches(entry) {
			text, err := textOf(root, entry)
			skipped.Add(root, entry, err)
			if found := pii.Scan(ctx, text, rules...); len(found) > 0 {
				lines := group(report.Name(root.Name(entry.Path)), text, found)
				groups.Add(entry.Path, len(lines), lines...)
				findings.Add(entry.Path, len(found))
			}
		}
		return glob.Enters(entry)
	})
	if !root.Info.IsDir() && skipped.Any() {
		return report.List{}, errors.New(strings.Join(skipped.Notes(true), " "))
	}
	notes := slices.Concat(outcome.Notes(), skipped.Notes(true))
	if folders := slices.DeleteFunc(outcome.Ignored, func(name string) bool { return !strings.HasSuffix(name, "/") }); len(folders) > 0 {
		notes = append(notes, "Skipped as ignored: "+report.Few(folders)+".")
	}
	lines := groups.Lines()
	return report.List{
		Summary: prose.Count(findings.Total, "finding") + " in " + prose.Count(findings.Paths, "file"),
		Lines:   lines, Omitted: groups.Total - len(lines), More: "Give a narrower path.", Notes: append(notes, caveat),
	}, err
}

func textOf(root walk.Root, entry walk.Entry) (string, error) {
	file, err := root.Open(entry)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	doc, err := document.Decode(file, entry.Path)
	if errors.Is(err, document.ErrTooLarge) {
		err = walk.ErrTooLarge
	}
	if err != nil {
		return "", err
	}
	return doc.Format.Unix(doc.Text), nil
}

// group returns a line for each category, with line numbers and masked values.
func group(name, text string, found []pii.Finding) []string {
	listed, counts := map[string][]string{}, map[string]int{}
	line, counted := 1, 0
	for _, f := range found {
		line, counted = line+strings.Count(text[counted:f.Start], "\n"), f.Start
		if counts[f.Category]++; counts[f.Category] <= mostOfAKind {
			listed[f.Category] = append(listed[f.Category], fmt.Sprintf("line %d %s", line, mask(f.Category, text[f.Start:f.End])))
		}
	}
	var lines []string
	for _, category := range slices.Sorted(maps.Keys(listed)) {
		if more := counts[category] - mostOfAKind; more > 0 {
			listed[category] = append(listed[category], fmt.Sprintf("and %d more", more))
		}
		lines = append(lines, fmt.Sprintf("%s: %s (%d): %s", name, category, counts[category], strings.Join(listed[category], ", ")))
	}
	return lines
}

// mask shows enough of a value to recognise it by, and too little to use.
func mask(category, value string) string {
	runes := []rune(strings.ToValidUTF8(value, "\uFFFD"))
	switch at := strings.LastIndexByte(value, '@'); {
	case len(runes) < 8:
	case category == pii.Email && at > 0:
		return string(runes[0]) + "***" + value[at:]
	case category == pii.Card || category == pii.IBAN:
		return "***" + string(runes[len(runes)-4:])
	case category == pii.Phone || category == pii.SSN:
		return "***" + string(runes[len(runes)-2:])
	}
	return string(runes[:min(len(runes)/4, 4)]) + "***"
}

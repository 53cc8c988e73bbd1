package search

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp/syntax"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
	"osagent/backend/internal/textfile"
	"osagent/backend/tools/internal/linematch"
	"osagent/backend/tools/internal/walk"
	"osagent/internal/prose"
)

const (
	maxPatternBytes = 2000
	mostLines       = 100
	// mostLinesOfOne keeps one file from crowding out the others.
	mostLinesOfOne = 20
	excerptWidth   = 200
)

type contentInput struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty"`
}

func contentTool(files FS, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[contentInput]{
		Name:        "search_files",
		Description: "Search inside files for text or a regex.",
		About:       agent.About{Group: "Files", Risk: agent.ReadOnly, Summary: "Search inside text files."},
		Effects: func(in contentInput) agent.Effects {
			return agent.Effects{Risk: agent.ReadOnly, Reads: walk.Reads(files, in.Path)}
		},
		Run: func(ctx context.Context, in contentInput, _ io.Writer) agent.Result {
			list, err := searchContent(ctx, files, in)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return list.Result(budget)
		},
	})
}

// compile reads a pattern both as a regex and as plain text, since a model that
// looks for "f(x)" or "$5" seldom escapes it.
func compile(text string) (pattern *linematch.Pattern, notes []string, err error) {
	text = norm.NFC.String(strings.Trim(text, "\r\n"))
	switch {
	case text == "":
		return nil, nil, errors.New("pattern is empty; give the text to look for")
	case len(text) > maxPatternBytes:
		return nil, nil, fmt.Errorf("pattern is longer than %d bytes; search for a part of it", maxPatternBytes)
	case strings.Contains(text, "\n"):
		return nil, nil, errors.New("pattern has more than one line, but lines are matched one at a time; search for one of them")
	}
	pattern, err = linematch.Compile(textfile.LikeRegexp(text), text)
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		notes = []string{fmt.Sprintf("The pattern is not a valid regex (%s), so it was searched as plain text.", invalid.Code)}
		pattern, err = linematch.Compile(textfile.LikeRegexp(text))
	}
	return pattern, notes, err
}

func searchContent(ctx context.Context, files FS, in contentInput) (report.List, error) {
	pattern, notes, err := compile(in.Pattern)
	if err != nil {
		return report.List{}, err
	}
	root, glob, err := walk.Scope(files, in.Path)
	if err != nil {
		return report.List{}, err
	}
	limit, accented := mostLinesOfOne, !norm.NFD.IsNormalString(norm.NFC.String(in.Pattern))
	if !root.Info.IsDir() {
		limit = mostLines
	}
	scanners := sync.Pool{New: func() any { return &scanner{matcher: pattern.Matcher(), limit: limit, compose: accented} }}
	found := &walk.First{Limit: mostLines}
	var skipped walk.Skipped
	outcome, err := root.Walk(ctx, func(ctx context.Context, entry walk.Entry) bool {
		if entry.IsFile() && !entry.Ignored && glob.Matches(entry) {
			scanner := scanners.Get().(*scanner)
			defer scanners.Put(scanner)
			skipped.Add(root, entry, scanner.scan(ctx, root, entry))
			if scanner.total > 0 {
				found.Add(entry.Path, scanner.total, scanner.lines...)
			}
		}
		return glob.Enters(entry)
	})
	if !root.Info.IsDir() && skipped.Any() && found.Total == 0 {
		return report.List{}, errors.New(strings.Join(skipped.Notes(true), " "))
	}
	notes = append(append(notes, outcome.Notes()...), skipped.Notes(found.Total == 0)...)
	summary := prose.Count(found.Total, "line") + " in " + prose.Count(found.Paths, "file")
	if found.Total == 0 {
		summary, notes = "no matches", append(notes, ignoredNote(outcome)...)
	}
	lines := found.Lines()
	return report.List{
		Summary: summary, Lines: lines, Omitted: found.Total - len(lines),
		More: "Narrow the pattern, or give one file as path.", Notes: notes,
	}, err
}

package search

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"osagent/backend/agent"
	"osagent/backend/internal/report"
	"osagent/backend/tools/internal/walk"
	"osagent/internal/prose"
)

const mostNames = 200

type findInput struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty"`
	Include string `json:"include,omitempty" jsonschema:"files|dirs|all"`
}

func findTool(files FS, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[findInput]{
		Name:        "find_files",
		Description: "Find files by glob.",
		About:       agent.About{Group: "Files", Risk: agent.ReadOnly, Summary: "Find files by name."},
		Effects: func(in findInput) agent.Effects {
			folder, _, _ := in.split(files)
			return agent.Effects{Risk: agent.ReadOnly, Reads: walk.Reads(files, folder)}
		},
		Run: func(ctx context.Context, in findInput, _ io.Writer) agent.Result {
			list, err := findNames(ctx, files, in)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return list.Result(budget)
		},
	})
}

// split moves the folders at the start of the pattern to the path.
func (in findInput) split(files FS) (folder, pattern string, anywhere bool) {
	start, pattern := walk.Split(files, in.Pattern)
	switch {
	case start == "":
		return in.Path, pattern, true
	case in.Path == "" || filepath.IsAbs(start) || os.IsPathSeparator(start[0]) || strings.HasPrefix(start, "~/"):
		return start, pattern, false
	}
	return strings.TrimRight(filepath.ToSlash(in.Path), "/") + "/" + start, pattern, false
}

func (in findInput) kinds() (files, folders bool, err error) {
	switch strings.ToLower(in.Include) {
	case "":
		folders = strings.HasSuffix(in.Pattern, "/")
		return !folders, folders, nil
	case "files", "file":
		return true, false, nil
	case "dirs", "dir", "directories", "directory", "folders", "folder":
		return false, true, nil
	case "all", "both":
		return true, true, nil
	}
	return false, false, fmt.Errorf("include is files, dirs or all, not %.50q; a glob goes in pattern", in.Include)
}

// nameTest matches a glob. It also matches any name that holds the pattern as plain
// text, as one that is given for "invoice" or "scan [1].pdf" should.
func nameTest(pattern string, anywhere bool) (walk.Glob, func(walk.Entry) bool, error) {
	glob, err := walk.NewGlob(cmp.Or(pattern, "*"), anywhere)
	if strings.ContainsAny(pattern, "*?/") {
		return glob, glob.Matches, err
	}
	valid, text := err == nil, walk.Fold(pattern)
	if !valid {
		glob, _ = walk.NewGlob("*", anywhere)
	}
	return glob, func(entry walk.Entry) bool {
		return strings.Contains(walk.Fold(entry.Name()), text) || valid && glob.Matches(entry)
	}, nil
}

func findNames(ctx context.Context, files FS, in findInput) (report.List, error) {
	wantFiles, wantFolders, err := in.kinds()
	if err != nil {
		return report.List{}, err
	}
	folder, pattern, anywhere := in.split(files)
	glob, matches, err := nameTest(pattern, anywhere)
	if err != nil {
		return report.List{}, err
	}
	root, err := walk.Open(files, folder)
	if err != nil {
		return report.List{}, err
	}
	found, ignored := &walk.First{Limit: mostNames}, &walk.First{Limit: mostNames}
	var unwantedFolders atomic.Int64
	outcome, err := root.Ignoring(files).Walk(ctx, func(_ context.Context, entry walk.Entry) bool {
		switch {
		case !matches(entry) || !entry.IsDir() && !wantFiles:
		case entry.IsDir() && !wantFolders:
			unwantedFolders.Add(1)
		case entry.Ignored:
			ignored.Add(entry.Path, 1, report.Name(root.Label(entry)))
		default:
			found.Add(entry.Path, 1, report.Name(root.Label(entry)))
		}
		return glob.Enters(entry)
	})
	notes := outcome.Notes()
	switch {
	case found.Total > 0 && ignored.Total > 0:
		notes = append(notes, "These match too, but are ignored: "+report.Few(ignored.Lines())+".")
	case ignored.Total > 0:
		found, notes = ignored, append(notes, "All of these are ignored, as by .gitignore.")
	case found.Total == 0:
		if count := int(unwantedFolders.Load()); count > 0 {
			notes = append(notes, fmt.Sprintf(`With include "dirs", %s would match.`, prose.Count(count, "folder")))
		}
		notes = append(notes, ignoredNote(outcome)...)
	}
	lines := found.Lines()
	return report.List{
		Summary: prose.Count(found.Total, "match"), Lines: lines, Omitted: found.Total - len(lines),
		More: "Narrow the pattern or path.", Notes: notes,
	}, err
}

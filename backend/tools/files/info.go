package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/cloud"
	"osagent/backend/internal/report"
	"osagent/backend/internal/textfile"
	"osagent/backend/tools/internal/walk"
	"osagent/internal/prose"
)

const mostDescribed = 1000

type infoInput struct {
	Paths  []string `json:"paths" jsonschema:"paths or globs"`
	Offset int      `json:"offset,omitempty" jsonschema:"items to skip"`
}

func infoTool(disk Disk, budget int) agent.Tool {
	return agent.NewTool(agent.Definition[infoInput]{
		Name:        "file_info",
		Description: "Size, kind and dates of files, and when each photo was taken.",
		Keywords:    "stat metadata exif picture image camera shot modified created timestamp old new age year month type details properties",
		About:       agent.About{Group: "Files", Risk: agent.ReadOnly, Summary: "See a file’s size and dates, and when a photo was taken."},
		Effects: func(in infoInput) agent.Effects {
			return agent.Effects{Risk: agent.ReadOnly, Reads: walk.Reads(disk, in.Paths[:min(len(in.Paths), mostDescribed)]...)}
		},
		Run: func(ctx context.Context, in infoInput, _ io.Writer) agent.Result {
			list, err := describeAll(ctx, disk, in, budget)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return list.Result(budget)
		},
	})
}

func describeAll(ctx context.Context, disk Disk, in infoInput, budget int) (report.List, error) {
	if len(in.Paths) == 0 || len(in.Paths) > mostDescribed || in.Offset < 0 || in.Offset > 1e6 {
		return report.List{}, fmt.Errorf("paths must hold 1 to %d paths or globs, and offset be 0 to 1,000,000", mostDescribed)
	}
	var list report.List
	var names, unmatched []string
	total := 0
	for _, name := range in.Paths {
		matches := &walk.First{Limit: in.Offset + mostDescribed}
		if !walk.IsGlob(disk, name) {
			matches.Add(name, 1, name)
		} else if outcome, err := eachMatch(ctx, disk, name, func(root walk.Root, entry walk.Entry) { matches.Add(entry.Path, 1, root.Name(entry.Path)) }); err != nil {
			return list, err
		} else if list.Notes = append(list.Notes, outcome.Notes()...); matches.Total == 0 {
			unmatched = append(unmatched, name)
		}
		if total += matches.Total; len(names) < in.Offset+mostDescribed {
			names = append(names, matches.Lines()...)
		}
	}
	if len(unmatched) > 0 {
		list.Notes = append(list.Notes, "Nothing matches "+report.Few(unmatched)+".")
	}
	names = names[min(in.Offset, len(names)):]
	for _, name := range names[:min(len(names), mostDescribed)] {
		facts, err := describe(disk, name)
		if ctx.Err() != nil || err != nil && total == 1 {
			return list, errors.Join(ctx.Err(), err)
		} else if err != nil {
			facts = strings.TrimPrefix(err.Error(), name+": ")
		}
		line := report.Name(name) + ": " + facts
		if budget -= len(line); budget < 0 && len(list.Lines) > 0 {
			break
		}
		list.Lines = append(list.Lines, line)
	}
	list.Summary, list.Omitted = prose.Count(total, "item"), max(total-in.Offset-len(list.Lines), 0)
	list.Next = func(shown int) string { return fmt.Sprintf("Continue with offset=%d.", in.Offset+shown) }
	return list, nil
}

const minuteLayout = "2006-01-02 15:04"

func describe(disk Disk, name string) (string, error) {
	info, err := disk.Lstat(name)
	if err != nil {
		return "", err
	}
	modified := "modified " + info.ModTime().Format(minuteLayout)
	if born := birthTime(info); !born.IsZero() {
		modified += ", file created " + born.Format(minuteLayout)
	}
	switch {
	case info.IsDir():
		return "folder, " + modified, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := disk.Resolve(name)
		if err != nil {
			target = "a place that you cannot read"
		}
		return "link to " + report.Name(target), nil
	case info.Mode().Type()&^fs.ModeIrregular != 0:
		return "special file, " + modified, nil
	case cloud.Holds(info):
		return fmt.Sprintf("in the cloud and not opened, %s, %s", prose.Size(info.Size()), modified), nil
	}
	kind, taken := "unreadable file", ""
	if file, err := disk.Open(name); err == nil {
		defer file.Close()
		kind, taken = inspect(file, name)
	}
	return fmt.Sprintf("%s, %s, %s%s", kind, prose.Size(info.Size()), taken, modified), nil
}

// inspect names a file's kind by its content where that tells, and else by its name.
func inspect(file io.ReadSeeker, name string) (kind, taken string) {
	start := make([]byte, 512)
	n, _ := io.ReadFull(file, start)
	start = start[:n]
	if format, kind := photoFormat(start); kind != "" {
		if date := dateTaken(file, format); date != "" {
			return kind, "taken " + date + ", "
		}
		return kind, "date taken unknown, "
	}
	kind, _, _ = strings.Cut(http.DetectContentType(start), ";")
	if _, err := textfile.Sniff(start); n == 0 {
		return "empty file", ""
	} else if err == nil && (kind == "application/octet-stream" || strings.HasPrefix(kind, "text/")) {
		return "text", ""
	}
	if extension := strings.TrimPrefix(filepath.Ext(name), "."); extension != "" && (kind == "application/octet-stream" || kind == "application/zip") {
		return report.Name(strings.ToUpper(extension)) + " file", ""
	}
	return kind, ""
}

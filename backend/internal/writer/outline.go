package writer

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"osagent/backend/internal/writer/doc"
	"osagent/backend/internal/writer/sheet"
	"osagent/internal/prose"
)

// Outline opens a file and lists its parts in brief, or those of one place in full.
func Outline(ctx context.Context, file File, place string) (lines []string, err error) {
	if file.Format == XLSX {
		book, err := sheet.Open(ctx, file.Data)
		if err != nil {
			return nil, err
		}
		return book.Outline(place)
	}
	document, err := open(ctx, file)
	if err != nil {
		return nil, err
	}
	parts := document.Parts()
	from, to, longest := 0, len(parts), 100
	if place != "" {
		if from, to, _, err = locate(parts, place); err != nil {
			return nil, err
		}
		longest = 4000
	}
	for i, part := range parts[from:to] {
		line := fmt.Sprint(from+i+1, ". ")
		if part.Kind != "" {
			line += "[" + part.Kind + "] "
		} else if part.Level > 0 {
			line += strings.Repeat("#", part.Level) + " "
		}
		lines = append(lines, line+prose.OneLine(strings.ReplaceAll(strings.TrimSpace(part.Text), "\n", " / "), longest))
	}
	if failed, can := document.(interface{ Err() error }); can {
		err = failed.Err()
	}
	return lines, err
}

// locate reads a place: "3", "3-5", "start", "end", a slide's title, or a heading, which stands for all that is under it.
func locate(parts []doc.Part, place string) (from, to int, byName bool, err error) {
	place = strings.TrimSpace(strings.TrimLeft(place, "# "))
	numbers := strings.ToLower(place)
	for _, unit := range []string{"slides", "slide", "parts", "part"} {
		numbers = strings.TrimPrefix(numbers, unit)
	}
	first, last, isSpan := strings.Cut(strings.ReplaceAll(strings.ReplaceAll(numbers, " ", ""), "–", "-"), "-")
	from, fromErr := strconv.Atoi(first)
	to, toErr := strconv.Atoi(map[bool]string{true: last, false: first}[isSpan])
	if fromErr == nil && toErr == nil && from >= 1 && from <= to && to <= len(parts) {
		return from - 1, to, false, nil
	}
	named := func(part doc.Part) bool {
		title, _, _ := strings.Cut(part.Text, "\n")
		return (part.Level > 0 || strings.HasPrefix(part.Kind, "slide")) && strings.EqualFold(strings.TrimSpace(title), place)
	}
	switch from = slices.IndexFunc(parts, named); {
	case from >= 0 && slices.ContainsFunc(parts[from+1:], named):
		return 0, 0, false, fmt.Errorf("several headings are %.60q. Give a number from artifact_inspect", place)
	case from >= 0:
		for to = from + 1; parts[from].Level > 0 && to < len(parts) && (parts[to].Level == 0 || parts[to].Level > parts[from].Level); {
			to++
		}
		return from, to, true, nil
	case numbers == "0" || numbers == "start":
		return 0, 0, false, nil
	case numbers == "end":
		return len(parts), len(parts), false, nil
	}
	return 0, 0, false, fmt.Errorf("%.60q is no place here. Give a heading, or numbers from 1 to %d as artifact_inspect lists them. To change some words, use old_str and new_str", place, len(parts))
}

func spanOf(unit string, from, to int) string {
	if to-from > 1 {
		return fmt.Sprintf("%ss %d–%d", unit, from+1, to)
	}
	return fmt.Sprint(unit, " ", to)
}

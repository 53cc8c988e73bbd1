package notefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// ErrFull means that a change would take a file past its limit.
var ErrFull = errors.New("full")

// LineWith returns the one line that is or holds some words.
func LineWith(lines []string, words string) (int, error) {
	var holding []int
	for i, line := range lines {
		if line, words := strings.ToLower(Bare(line)), strings.ToLower(words); line == words {
			return i, nil
		} else if strings.Contains(line, words) {
			holding = append(holding, i)
		}
	}
	switch len(holding) {
	case 0:
		return 0, fmt.Errorf("no line holds %q", words)
	case 1:
		return holding[0], nil
	}
	return 0, fmt.Errorf("%d lines hold %q; give more of the one that you mean", len(holding), words)
}

// Replace puts an entry in the place of the line that holds old; either may be "". It returns the new text and
// the line that went, and touches no other. limit is in characters.
func Replace(text, old, entry string, limit int) (after, gone string, err error) {
	lines := Lines(text)
	at := len(lines)
	if old != "" {
		if at, err = LineWith(lines, old); err != nil {
			return "", "", err
		}
		gone = lines[at]
		lines = slices.Delete(lines, at, at+1)
	}
	if entry != "" && !slices.ContainsFunc(lines, func(line string) bool { return strings.EqualFold(Bare(line), entry) }) {
		lines = slices.Insert(lines, at, "- "+entry)
	} else if old == "" {
		return text, "", nil
	}
	if after = Join(lines); utf8.RuneCountInString(after) > max(limit, utf8.RuneCountInString(text)) {
		return "", "", ErrFull
	}
	return after, gone, nil
}

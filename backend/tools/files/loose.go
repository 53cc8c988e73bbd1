package files

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"osagent/backend/internal/textfile"
)

// respell handles an old_str that looks just like some of the text, which has its
// accents as separate marks or no-break spaces. All such places must be spelled alike.
func respell(text string, in editInput) editInput {
	if apart := norm.NFD.String(in.Old); strings.Contains(text, apart) {
		in.Old, in.New = apart, norm.NFD.String(in.New)
	} else if like, err := regexp.Compile(textfile.LikeRegexp(in.Old)); err == nil && strings.ContainsAny(text, "\u00a0\u202f") {
		if spellings := slices.Compact(like.FindAllString(text, -1)); len(spellings) == 1 {
			in.Old = spellings[0]
		}
	}
	return in
}

// loosen handles an old_str whose whole lines are in the text except for the space
// around them, as when a model sends spaces for a tab. It returns the same edit
// with the file's own lines, and with the new ones indented the file's way.
func loosen(text string, in editInput) (editInput, error) {
	lines := strings.Split(text, "\n")
	wanted := strings.Split(strings.TrimSuffix(in.Old, "\n"), "\n")
	var starts []int
	for i := 0; i+len(wanted) <= len(lines) && len(starts) < mostLinesListed && strings.TrimSpace(in.Old) != ""; i++ {
		if slices.EqualFunc(lines[i:i+len(wanted)], wanted, func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }) {
			starts = append(starts, i)
		}
	}
	if len(starts) == 0 {
		return in, fmt.Errorf("old_str is not in %s; read the file and copy the text exactly, with its spaces", in.Path)
	}
	if len(starts) > 1 {
		numbers := make([]string, len(starts))
		for i, start := range starts {
			numbers[i] = strconv.Itoa(start + 1)
		}
		return in, fmt.Errorf("old_str differs in spacing from the text on lines %s; copy one exactly, with surrounding text", strings.Join(numbers, ", "))
	}
	found := lines[starts[0] : starts[0]+len(wanted)]
	replacement, sure := reindent(strings.Split(in.New, "\n"), wanted, found)
	if !sure {
		return in, fmt.Errorf("old_str is indented differently from the text at line %d; copy it exactly", starts[0]+1)
	}
	old := strings.Join(found, "\n")
	if strings.HasSuffix(in.Old, "\n") && starts[0]+len(wanted) < len(lines) {
		old += "\n"
	}
	in.Old, in.New, in.ReplaceAll = old, strings.Join(replacement, "\n"), false
	return in, nil
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// reindent translates each line's indentation as the matched lines show. It gives
// up where they leave room for doubt, since indentation can carry meaning.
func reindent(lines, sent, found []string) (translated []string, sure bool) {
	translation := map[string]string{}
	spacesPerTab := 0
	for i := range sent {
		from, to := indentOf(sent[i]), indentOf(found[i])
		if strings.TrimSpace(sent[i]) == "" {
			continue
		}
		if earlier, seen := translation[from]; seen && earlier != to {
			return nil, false
		}
		translation[from] = to
		if to != "" && strings.Trim(to, "\t") == "" && strings.Trim(from, " ") == "" && len(from)%len(to) == 0 {
			spacesPerTab = len(from) / len(to)
		}
	}
	// A depth that the match does not show follows the rule that fits all that it does.
	rule := func(indent string) string { return indent }
	if spacesPerTab > 1 {
		rule = func(indent string) string { return strings.ReplaceAll(indent, strings.Repeat(" ", spacesPerTab), "\t") }
	}
	ruleFits := true
	for from, to := range translation {
		ruleFits = ruleFits && rule(from) == to
	}
	for _, line := range lines {
		from := indentOf(line)
		to, shown := translation[from]
		switch {
		case strings.TrimSpace(line) == "":
			to = from
		case !shown && ruleFits:
			to = rule(from)
		case !shown:
			return nil, false
		}
		translated = append(translated, to+line[len(from):])
	}
	return translated, true
}

// Package pii finds personal data and secrets in text, by their form.
package pii

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// span is a range of bytes.
type span struct{ start, end int }

// Finding is a range of bytes, and what it holds.
type Finding struct {
	Start, End int
	Category   string
}

// Rule finds one category in a line. Where findings overlap they are joined, under
// the category of the one that starts first, or else of the earlier rule.
type Rule struct {
	category string
	// digits is how many a line needs, and clue some text that it needs, to be worth matching.
	digits  int
	clue    string
	worthIt func(line string) bool
	pattern func() *regexp.Regexp
	// refine, if set, returns the parts of a match that are really findings.
	refine func(line string, match span) []span
	// group means that the finding is the pattern's first group.
	group bool
	// custom rules see the line exactly as it is.
	custom bool
}

// maxPatternBytes bounds a custom rule.
const maxPatternBytes = 10_000

// Custom returns a rule that finds all that a regular expression matches in a line. Its error
// reads on from the rule's name.
func Custom(category, expression string) (Rule, error) {
	if len(expression) > maxPatternBytes {
		return Rule{}, fmt.Errorf("is over %d bytes long", maxPatternBytes)
	}
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return Rule{}, fmt.Errorf("is not a valid regex (there is no lookaround or backreference): %w", err)
	}
	if pattern.MatchString("") {
		return Rule{}, errors.New("also matches no text at all; make it need a character")
	}
	return Rule{category: category, pattern: func() *regexp.Regexp { return pattern }, custom: true}, nil
}

// Scan returns what the custom and the built-in rules find, in order and with none overlapping.
// It stops early if ctx ends.
func Scan(ctx context.Context, text string, custom ...Rule) []Finding {
	return ScanExcept(ctx, text, nil, custom...)
}

// ScanExcept is Scan without the rules of some categories.
func ScanExcept(ctx context.Context, text string, skipped []string, custom ...Rule) (found []Finding) {
	if !slices.Contains(skipped, Secret) {
		found = privateKeys(text)
	}
	rules := slices.DeleteFunc(slices.Concat(custom, builtIn()), func(r Rule) bool { return slices.Contains(skipped, r.category) })
	for start := 0; start < len(text) && ctx.Err() == nil; {
		line := text[start:]
		if end := strings.IndexAny(line, "\r\n"); end >= 0 {
			line = line[:end]
		}
		digits, plain := countDigits(line), withoutEscapes(line)
		for _, r := range rules {
			subject := plain
			if r.custom {
				subject = line
			}
			if digits >= r.digits && strings.Contains(line, r.clue) && (r.worthIt == nil || r.worthIt(line)) {
				for _, at := range r.find(subject) {
					found = append(found, Finding{start + at.start, start + at.end, r.category})
				}
			}
		}
		start += len(line) + 1
	}
	return Join(found)
}

// Join sorts findings, and makes one of those that overlap.
func Join(found []Finding) []Finding {
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(a.Start, b.Start) })
	var joined []Finding
	for _, f := range found {
		if last := len(joined) - 1; last >= 0 && f.Start < joined[last].End {
			joined[last].End = max(joined[last].End, f.End)
		} else if f.End > f.Start {
			joined = append(joined, f)
		}
	}
	return joined
}

// Substitute returns text with each of its joined findings replaced.
func Substitute(text string, found []Finding, with func(Finding) string) string {
	var result strings.Builder
	done := 0
	for _, f := range found {
		result.WriteString(text[done:f.Start])
		result.WriteString(with(f))
		done = f.End
	}
	result.WriteString(text[done:])
	return result.String()
}

var escapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]|\\[nrt\\]`) })

// withoutEscapes blanks out a log's colour codes and a string's \n, whose last
// letters would otherwise seem to be part of the value after them.
func withoutEscapes(line string) string {
	if !strings.ContainsAny(line, "\x1b\\") {
		return line
	}
	return escapes().ReplaceAllStringFunc(line, func(escape string) string { return strings.Repeat("\x00", len(escape)) })
}

func (r Rule) find(line string) []span {
	var spans []span
	for _, match := range r.pattern().FindAllStringSubmatchIndex(line, -1) {
		if r.group {
			match = match[2:]
		}
		if at := (span{match[0], match[1]}); r.refine == nil {
			spans = append(spans, at)
		} else {
			spans = append(spans, r.refine(line, at)...)
		}
	}
	return spans
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func countDigits(text string) int {
	digits := 0
	for i := range len(text) {
		if isDigit(text[i]) {
			digits++
		}
	}
	return digits
}

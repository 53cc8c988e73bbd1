package privacy

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// span is a range of bytes.
type span struct{ start, end int }

type finding struct {
	span
	category string
}

// rule finds one category in a line. Where findings overlap they are joined, under
// the category of the one that starts first, or else of the earlier rule.
type rule struct {
	category string
	// digits is how many a line needs, and clue some text that it needs, to be worth matching.
	digits  int
	clue    string
	pattern *regexp.Regexp
	// refine, if set, returns the parts of a match that are really findings.
	refine func(line string, match span) []span
	// group means that the finding is the pattern's first group.
	group bool
	// custom rules see the line exactly as it is.
	custom bool
}

type customRule struct {
	Name    string `json:"name"`
	Pattern string `json:"pattern" jsonschema:"regex"`
}

const (
	mostCustomRules = 100
	maxPatternBytes = 10_000
)

func rulesWith(custom []customRule) ([]rule, error) {
	if len(custom) > mostCustomRules {
		return nil, fmt.Errorf("custom_rules holds more than %d rules; join some with |", mostCustomRules)
	}
	var rules []rule
	for _, given := range custom {
		words := strings.FieldsFunc(strings.ToUpper(given.Name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		category := cmp.Or(strings.Join(words, "_"), "CUSTOM")
		if len(given.Pattern) > maxPatternBytes || len(category) > 100 {
			return nil, fmt.Errorf("a custom rule has a name over 100 bytes, or a pattern over %d", maxPatternBytes)
		}
		pattern, err := regexp.Compile(given.Pattern)
		if err != nil {
			return nil, fmt.Errorf("the custom rule %s is not a valid regex (there is no lookaround or backreference): %w", category, err)
		}
		if pattern.MatchString("") {
			return nil, fmt.Errorf("the custom rule %s also matches no text at all; make it need a character", category)
		}
		rules = append(rules, rule{category: category, pattern: pattern, custom: true})
	}
	return append(rules, builtIn()...), nil
}

// scan returns findings in order, none overlapping. It stops early if ctx ends.
func scan(ctx context.Context, text string, rules []rule) []finding {
	found := privateKeys(text)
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
			if digits >= r.digits && strings.Contains(line, r.clue) {
				for _, at := range r.find(subject) {
					found = append(found, finding{span{start + at.start, start + at.end}, r.category})
				}
			}
		}
		start += len(line) + 1
	}
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Compare(a.start, b.start) })
	var joined []finding
	for _, f := range found {
		if last := len(joined) - 1; last >= 0 && f.start < joined[last].end {
			joined[last].end = max(joined[last].end, f.end)
		} else if f.end > f.start {
			joined = append(joined, f)
		}
	}
	return joined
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

func (r rule) find(line string) []span {
	var spans []span
	for _, match := range r.pattern.FindAllStringSubmatchIndex(line, -1) {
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

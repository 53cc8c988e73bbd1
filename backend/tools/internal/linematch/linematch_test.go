package linematch

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func agreeWithRegexp(t *testing.T, expression, text string) {
	pattern, err := Compile(expression)
	reference, invalid := regexp.Compile("(?i)" + expression)
	// The Kelvin sign and the long s fold to ASCII, which the quick test does not know.
	if err != nil || invalid != nil || !utf8.ValidString(text) || strings.ContainsAny(text, "\u212a\u017f") {
		return
	}
	var want, got []int
	for i, line := range slices.Collect(strings.Lines(text)) {
		if reference.MatchString(strings.TrimSuffix(line, "\n")) {
			want = append(want, i+1)
		}
	}
	if matcher := pattern.Matcher(); matcher.Possible([]byte(text)) {
		for line := range matcher.Lines([]byte(text)) {
			if got = append(got, line.Number); len(line.Excerpt(8)) > 8+2*len("…") {
				t.Errorf("the excerpt is %q", line.Excerpt(8))
			}
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q in %.200q: lines %v, want %v", expression, text, got, want)
	}
}

func FuzzLines(f *testing.F) {
	for _, expression := range []string{`foo|bar`, `^$`, `\bÉt\B`, `(?-i:Foo)+\s*\d{2,}$`, `[^a]`, `(?s)o.b`, `x*`} {
		f.Add(expression, "foo\nbar\n\n  Foo 12\nété etc, and enough text to fill a block: BAR")
	}
	f.Fuzz(agreeWithRegexp)
}

func TestAnExpressionWithMoreStatesThanAreCached(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := make([]byte, 60_000)
	for i := range text {
		if text[i] = "ab"[random.IntN(2)]; i%100 == 99 {
			text[i] = '\n'
		}
	}
	agreeWithRegexp(t, `a[ab]{14}$`, string(text))
}

package walk

import (
	"path"
	"slices"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

// The quick test of a pattern's ends never changes the answer.
func FuzzIgnore(f *testing.F) {
	f.Add("*.log\n!/a/**/b\\ \n{x}/\n**/c", "a/b ")
	f.Fuzz(func(t *testing.T, text, name string) {
		if name != path.Clean(name) || path.IsAbs(name) || len(text) > 100 {
			return
		}
		rules, want := &ignoreRules{patterns: parseIgnore(text)}, false
		for _, pattern := range slices.All(rules.patterns) {
			subject := path.Base(name)
			if pattern.anchored {
				subject = name
			}
			if doublestar.MatchUnvalidated(pattern.glob, subject) {
				want = !pattern.negated
			}
		}
		if got := rules.ignores(name, path.Base(name), true); got && !want && len(rules.patterns) == 1 || want && !got && isPlain(text+name) {
			t.Errorf("%q with %+v: %v", name, rules.patterns, got)
		}
	})
}

// isPlain leaves out broken UTF-8, all of which the glob library takes as one character.
func isPlain(text string) bool { return !slices.Contains([]rune(text), '\uFFFD') }

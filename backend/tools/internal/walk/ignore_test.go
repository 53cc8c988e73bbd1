package walk

import (
	"path"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// The quick test of a pattern's ends never changes the answer.
func FuzzIgnore(f *testing.F) {
	f.Add("*.log\n!/a/**/b\\ \n{x}/\n**/c", "a/b ")
	f.Fuzz(func(t *testing.T, text, name string) {
		// The glob library takes all broken UTF-8 as one character.
		if name != path.Clean(name) || path.IsAbs(name) || len(text) > 100 || strings.ContainsRune(text+" "+name, utf8.RuneError) {
			return
		}
		rules, want := &ignoreRules{patterns: parseIgnore(text)}, false
		for _, pattern := range rules.patterns {
			subject := path.Base(name)
			if pattern.anchored {
				subject = name
			}
			if doublestar.MatchUnvalidated(pattern.glob, subject) {
				want = !pattern.negated
			}
		}
		if got := rules.ignores(name, path.Base(name), true); got != want {
			t.Errorf("%q with %+v: %v", name, rules.patterns, got)
		}
	})
}

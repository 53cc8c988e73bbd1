package main

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func TestOtherSystemsSkipTheUnportableTestsAndNoMore(t *testing.T) {
	var skipped *regexp.Regexp
	for _, s := range portableSteps("real") {
		if at := slices.Index(s.argv, "-skip"); at >= 0 {
			skipped = regexp.MustCompile(s.argv[at+1])
		}
	}
	var left []string
	for _, folder := range portablePackages() {
		names := testenv.Matches(testenv.Joined(testenv.Files(t, path.Join(folder, "*_test.go"))), `^func ((?:Test|Fuzz)\w+)\(`)
		count := len(left)
		for _, name := range names {
			if skipped.MatchString(name) {
				left = append(left, name)
			}
		}
		if len(left)-count == len(names) {
			t.Errorf("no test of %s is left to run", folder)
		}
	}
	if slices.Sort(left); !slices.Equal(left, slices.Sorted(slices.Values(unportableTests()))) {
		t.Errorf("listed %q\nskipped %q", unportableTests(), left)
	}
}

func TestOnlyCIInsistsOnEveryTool(t *testing.T) {
	failure := errors.New("no route")
	t.Setenv("CI", "true")
	if err := goWithout("llama-server", failure); !errors.Is(err, failure) {
		t.Errorf("in CI: %v", err)
	}
	t.Setenv("CI", "")
	if err := goWithout("llama-server", failure); err != nil || !strings.Contains(strings.Join(goingWithout, ""), "llama-server are skipped: no route") {
		t.Errorf("elsewhere: %v, saying %q", err, goingWithout)
	}
	if got := searchPath("", "only", ""); got != "only" {
		t.Errorf("PATH = %q", got)
	}
}

package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// fuzz runs each target whose folder and name match a pattern, one at a time, and goes on after a failure.
func fuzz(arguments []string) error {
	wanted, err := regexp.Compile(strings.Join(arguments, "|"))
	if err != nil {
		return err
	}
	length, declaration := cmp.Or(os.Getenv("OSAGENT_FUZZ"), "10s"), regexp.MustCompile(`(?m)^func (Fuzz\w*)\(`)
	var failures []error
	err = filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return fs.SkipDir
		} else if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, match := range declaration.FindAllStringSubmatch(string(source), -1) {
			if folder := "./" + filepath.ToSlash(filepath.Dir(path)); wanted.MatchString(folder + " " + match[1]) {
				// Left to itself, Go may spend the whole time shortening one input.
				failures = append(failures, runAll(do("go", "test", "-vet=off", "-run=^$", "-fuzz=^"+match[1]+"$", "-fuzztime="+length, "-fuzzminimizetime=200x", "-parallel=1", folder)))
			}
		}
		return err
	})
	if err == nil && len(failures) == 0 {
		return errors.New("no fuzz target matches")
	}
	return errors.Join(append(failures, err)...)
}

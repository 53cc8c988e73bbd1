package testenv

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Root is the project's top folder.
func Root(t testing.TB) string {
	folder, err := os.Getwd()
	Must(t, err)
	for !Exists(filepath.Join(folder, "go.mod")) {
		if folder == filepath.Dir(folder) {
			t.Fatal("the test is not running in the project")
		}
		folder = filepath.Dir(folder)
	}
	return folder
}

// Files returns the text of the project's files that fit some patterns, by their paths from its top.
func Files(t testing.TB, patterns ...string) map[string]string {
	root, texts := Root(t), map[string]string{}
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(root), pattern)
		if len(names) == 0 {
			t.Fatalf("no file fits %s", pattern)
		}
		for _, name := range names {
			texts[name] = Read(t, filepath.Join(root, name))
		}
	}
	return texts
}

// Manual returns its pages, as Files does.
func Manual(t testing.TB) map[string]string {
	return Files(t, "README.md", "CONTRIBUTING.md", "docs/*.md")
}

// Source returns the Go files under some folders, without tests, as Files does.
func Source(t testing.TB, folders ...string) map[string]string {
	root, texts := Root(t), map[string]string{}
	for _, folder := range folders {
		Must(t, fs.WalkDir(os.DirFS(root), folder, func(name string, _ fs.DirEntry, err error) error {
			if path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
				texts[name] = Read(t, filepath.Join(root, name))
			}
			return err
		}))
	}
	return texts
}

// Joined puts files together, for a search of them all.
func Joined(files map[string]string) string {
	return strings.Join(slices.Sorted(maps.Values(files)), "\n")
}

// Matches returns the first group of each match of a pattern, in which ^ and $ are those of a line.
func Matches(text, pattern string) (found []string) {
	for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// Rows returns the cells of each row, in every Markdown table whose header starts so.
func Rows(text, header string) (rows [][]string) {
	for _, body := range Matches(text, `^`+regexp.QuoteMeta(header)+`.*\n\|[-:|]+\n((?:\|.*\n)+)`) {
		for line := range strings.Lines(body) {
			cells := Matches(line, `\|((?:\\\||[^|\n])+)`)
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			rows = append(rows, cells)
		}
	}
	return rows
}

// Documents checks that the manual lists all that the product has of a kind, and nothing else.
func Documents(t testing.TB, kind string, product, manual []string) {
	t.Helper()
	if len(product) == 0 {
		t.Fatalf("found no %s in the product", kind)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(product, manual)))) {
		if !slices.Contains(manual, name) {
			t.Errorf("the manual lacks the %s %s", kind, name)
		} else if !slices.Contains(product, name) {
			t.Errorf("the manual has the %s %s, which does not exist", kind, name)
		}
	}
}

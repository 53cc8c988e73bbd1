package workspace

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/protect"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/textfile"
)

// Describe words a trusted folder in about budget bytes: its kind of project, its
// git status, a short tree, and its guidance file. It reads only what the policy allows.
func Describe(policy sandbox.Policy, budget int) string {
	policy.Off = true // the same rules for files, without the wait to find out which sandbox works
	view, err := policy.View()
	if err != nil {
		return ""
	}
	entries := list(view, ".")
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { matches, _ := filepath.Match(name, entry.Name()); return matches })
	}
	var facts, kinds []string
	for _, project := range projects {
		if slices.ContainsFunc(strings.Fields(project.manifests), has) {
			kinds = append(kinds, project.kind)
		}
	}
	if len(kinds) > 0 {
		facts = append(facts, "Project: "+strings.Join(kinds, ", "))
	}
	if has(".git") {
		facts = append(facts, "Git: "+gitStatus(view, budget/10))
	}
	text := "[" + strings.Join(append(facts, "Files: "+tree(view, entries, min(budget/4, 400))), ". ") + "]"
	for _, name := range []string{"AGENTS.md", "CLAUDE.md", ".cursorrules"} {
		if !has(name) {
			continue
		}
		if guidance := strings.TrimSpace(read(view, name)); guidance != "" {
			return text + "\n[" + name + ", guidance for this folder:\n" + clip(guidance, budget-len(text), name) + "]"
		}
	}
	return text
}

var projects = []struct{ kind, manifests string }{
	{"Node", "package.json"}, {"Python", "pyproject.toml requirements.txt setup.py"}, {"Go", "go.mod"}, {"Rust", "Cargo.toml"},
	{"Swift", "Package.swift *.xcodeproj"}, {"Java", "pom.xml build.gradle*"}, {"Ruby", "Gemfile"}, {"PHP", "composer.json"},
	{".NET", "*.sln *.csproj"}, {"CMake", "CMakeLists.txt"},
}

func list(view sandbox.View, name string) []fs.DirEntry {
	folder, err := view.Open(name)
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(mostListed)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

const mostListed = 10_000

// tree lists folders first, and what is in them if there is room for all of it.
func tree(view sandbox.View, entries []fs.DirEntry, budget int) string {
	top := visibleNames(entries)
	if len(top) == 0 {
		return "none"
	}
	deeper := slices.Clone(top)
	for i, name := range top {
		if !strings.HasSuffix(name, "/") || name == "node_modules/" || len(strings.Join(deeper, ", ")) > budget {
			continue
		}
		if inside := visibleNames(list(view, name)); len(inside) > 0 {
			deeper[i] += "{" + fit(inside, 60) + "}"
		}
	}
	if text := strings.Join(deeper, ", "); len(text) <= budget {
		return text
	}
	return fit(top, budget)
}

func visibleNames(entries []fs.DirEntry) []string {
	var folders, files []string
	for _, entry := range entries {
		switch name := oneLine(entry.Name()); {
		case strings.HasPrefix(name, "."):
		case entry.IsDir():
			folders = append(folders, name+"/")
		default:
			files = append(files, name)
		}
	}
	return append(folders, files...)
}

// oneLine keeps a name from passing for the end of the note, or for a line of the user's.
func oneLine(name string) string {
	return strings.ToValidUTF8(strings.Map(func(r rune) rune { return max(r, ' ') }, name), "\uFFFD")
}

func fit(names []string, budget int) string {
	for i, name := range names {
		if budget -= len(name) + 2; budget < 0 {
			return strings.Join(append(names[:i:i], fmt.Sprintf("%d more", len(names)-i)), ", ")
		}
	}
	return strings.Join(names, ", ")
}

func readBytes(view sandbox.View, name string) []byte {
	file, err := view.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	return data
}

func read(view sandbox.View, name string) string {
	text, format, _ := textfile.Decode(readBytes(view, name))
	return strings.ToValidUTF8(format.Unix(text), "\uFFFD")
}

func clip(text string, budget int, name string) string {
	if len(text) <= budget {
		return text
	}
	text = text[:max(budget, 0)]
	if end := strings.LastIndexByte(text, '\n'); end > len(text)/2 {
		text = text[:end]
	}
	return strings.ToValidUTF8(text, "") + "\n… cut; read " + name + " for the rest"
}

// gitStatus runs git outside the sandbox, which saves starting one before the first request.
// So it does that only if the repository's own settings can run nothing, and else gives the branch alone.
func gitStatus(view sandbox.View, budget int) string {
	branch, named := strings.CutPrefix(strings.TrimSpace(read(view, ".git/HEAD")), "ref: refs/heads/")
	text := "a repository"
	if named {
		text = "on " + oneLine(fmt.Sprintf("%.80s", branch))
	}
	gitDir := filepath.Join(view.Workspace(), ".git")
	settings := readBytes(view, ".git/config")
	redirected := slices.ContainsFunc(protect.GitSettings, func(name string) bool {
		_, err := os.Lstat(filepath.Join(gitDir, name))
		return name != "config" && err == nil
	})
	if settings == nil || redirected || !protect.InertGitConfig(settings) {
		return text
	}
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	git := exec.CommandContext(ctx, "git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false",
		"status", "--porcelain", "--ignore-submodules=all", "--no-renames")
	git.Dir, git.WaitDelay = view.Workspace(), 100*time.Millisecond
	output, err := git.Output()
	if err != nil {
		return text
	} else if len(output) == 0 {
		return text + ", clean"
	}
	var changes []string
	for line := range bytes.Lines(output) {
		changes = append(changes, oneLine(string(bytes.TrimSpace(line))))
	}
	return text + ", changed: " + fit(changes, budget)
}

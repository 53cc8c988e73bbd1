package workspace

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/textfile"
)

// Describe words a trusted folder in about budget bytes: its kind of project, its
// git status, a short tree, and its guidance file. It reads only what the policy allows. Ahead may be nil.
func Describe(policy sandbox.Policy, budget int, ahead *GitStatus) string {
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
		facts = append(facts, "Git: "+describeGit(view, budget/10, ahead))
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

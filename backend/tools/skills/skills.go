// Package skills loads folders of instructions, of which a model is given only an index until it needs one.
package skills

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osagent/backend/agent"
	"osagent/backend/internal/notefile"
	"osagent/backend/internal/sandbox"
	"osagent/backend/internal/skills/skillfile"
)

// Skill is a folder with a SKILL.md, whose name is the folder's.
type Skill struct {
	Name, Description string
	Tags              []string
	Folder            string
}

// Set is some skills, in order of name.
type Set []Skill

// Load reads the skills in each of folders, where a later one replaces an earlier one of its name. A missing
// folder has none. The error names every skill that is broken, and the Set still has all the others.
func Load(folders ...string) (set Set, problems error) {
	for _, folder := range folders {
		folder, _ = filepath.Abs(folder) // with no current folder, it is "", and missing
		entries, err := os.ReadDir(folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = errors.Join(problems, err)
		}
		for _, entry := range entries {
			own := filepath.Join(folder, entry.Name())
			if info, err := os.Stat(own); err != nil || !info.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			found, _ := skillfile.Read(own)
			if found.Problem != "" {
				problems = errors.Join(problems, fmt.Errorf("%s: %s", own, found.Problem))
				continue
			}
			set = append(slices.DeleteFunc(set, named(found.Name)), Skill{Name: found.Name, Description: found.Description, Tags: found.Tags, Folder: own})
		}
	}
	slices.SortFunc(set, func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) })
	return set, problems
}

func named(name string) func(Skill) bool {
	return func(skill Skill) bool { return strings.EqualFold(skill.Name, name) }
}

// Prompt returns the index, for agent.Config.System: a line of up to 200 characters for each skill, or "" for none.
func (s Set) Prompt() string {
	if len(s) == 0 {
		return ""
	}
	lines := []string{"[Skills. If one fits, first call read_skill.]"}
	for _, skill := range s {
		lines = append(lines, fmt.Sprintf("%s: %.200s", skill.Name, skill.Description))
	}
	return strings.Join(lines, "\n")
}

type input struct {
	Name string `json:"name"`
	File string `json:"file,omitempty" jsonschema:"another file in its folder"`
}

// Tool returns read_skill, which gives a skill's instructions as they are now, or a file of up to 256 KB beside them.
func (s Set) Tool() agent.Tool {
	return agent.NewTool(agent.Definition[input]{
		Name: "read_skill", Description: "Read a skill's instructions.",
		About:   agent.About{Group: "Memory and skills", Risk: agent.ReadOnly, Summary: "Read a skill’s instructions."},
		Effects: func(input) agent.Effects { return agent.Effects{Risk: agent.ReadOnly} },
		Run: func(_ context.Context, in input, _ io.Writer) agent.Result {
			at := slices.IndexFunc(s, named(in.Name))
			if at < 0 {
				return agent.Fail(fmt.Sprintf("there is no skill %q", in.Name))
			}
			text, err := s[at].read(in.File)
			if err != nil {
				return agent.Fail(err.Error())
			}
			return agent.Result{Content: text, Display: agent.Display{Text: text}}
		},
	})
}

func (s Skill) read(file string) (string, error) {
	if file == "" {
		found, body := skillfile.Read(s.Folder)
		if found.Problem != "" {
			return "", errors.New(found.Problem)
		}
		return "[Its files are in " + s.Folder + "]\n" + body, nil
	}
	path := sandbox.RealPath(filepath.Join(s.Folder, file))
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !sandbox.Within(path, sandbox.RealPath(s.Folder)) {
		return "", fmt.Errorf("the skill has no file %q", file)
	}
	return notefile.Read(path)
}

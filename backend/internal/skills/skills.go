// Package skills keeps the folders of instructions in the data folder: it finds those that fit,
// counts how they fare, and holds new ones as drafts until the user has seen them.
package skills

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/internal/config"
	"osagent/backend/internal/fault"
	"osagent/backend/internal/revised"
	"osagent/backend/internal/skills/skillfile"
	"osagent/backend/protocol"
)

// ErrNoSkill means that no skill or draft has the name.
var ErrNoSkill = fault.New(fault.Missing, "there is no skill")

// Shelf is the skills of one data folder.
type Shelf struct {
	Files    revised.Files
	Settings config.Skills
	// Changed is called after each change.
	Changed func()
}

func (s Shelf) root() string { return s.Files.Dir.Skills() }

func (s Shelf) changed(err error) error {
	if err == nil {
		s.Changed()
	}
	return err
}

// all leaves out the counts. A broken skill has a Problem, and spoils no other.
func (s Shelf) all() []protocol.Skill {
	s.stock()
	all := []protocol.Skill{}
	entries, _ := os.ReadDir(s.root()) // without the folder there are none
	for _, entry := range entries {
		folder := filepath.Join(s.root(), entry.Name())
		if info, err := os.Stat(folder); err == nil && info.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			skill, _ := skillfile.Read(folder)
			skill.Enabled = !slices.ContainsFunc(s.Settings.Disabled, named(skill.Name)) && s.Settings.Only.Admits(Fold(skill.Name))
			all = append(all, skill)
		}
	}
	return all
}

// List returns the skills that fit a query, best first or, given "", all of them by name.
func (s Shelf) List(query string) []protocol.Skill {
	all := s.counted(s.all())
	if query == "" {
		return all
	}
	return search(all, query)
}

func usable(all []protocol.Skill) []protocol.Skill {
	return slices.DeleteFunc(all, func(skill protocol.Skill) bool { return !skill.Enabled || skill.Problem != "" })
}

// Fold returns the form in which names are compared: case, hyphens, underscores and spaces do not count.
func Fold(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", "-"), " ", "-")
}

func named(name string) func(string) bool {
	return func(other string) bool { return Fold(other) == Fold(name) }
}

// Find returns one skill, even a broken one.
func (s Shelf) Find(name string) (protocol.Skill, error) {
	for _, skill := range s.all() {
		if named(name)(skill.Name) {
			return skill, nil
		}
	}
	return protocol.Skill{}, fmt.Errorf("%w named %q in %s", ErrNoSkill, name, s.root())
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	if at := strings.IndexFunc(text, unicode.IsSpace); at >= 0 {
		return text[:at], text[at:]
	}
	return text, ""
}

// Invoked returns the skill that a message starts with, or nil. "/name" is ordinary text
// unless there is such a skill, whereas "/skill name" must find one.
func (s Shelf) Invoked(message string) (*protocol.InvokedSkill, error) {
	word, rest := cutWord(message)
	name, slashed := strings.CutPrefix(word, "/")
	if !slashed || name == "" {
		return nil, nil
	}
	if name == "skill" {
		name, _ = cutWord(rest)
	}
	found, err := s.Find(name)
	if err != nil && word != "/skill" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	folder := filepath.Dir(found.Path)
	switch skill, body := skillfile.Read(folder); {
	case skill.Problem != "":
		return nil, fmt.Errorf("the skill %s cannot be used: %s", skill.Name, skill.Problem)
	case !found.Enabled:
		return nil, fmt.Errorf("the skill %s is switched off; switch it on in the settings, or with `osagent skills enable %[1]s`", skill.Name)
	default:
		return &protocol.InvokedSkill{Name: skill.Name, Text: fmt.Sprintf("[Follow the skill %q for the request below. Its files are in %s]\n%s\n[End of skill]", skill.Name, folder, body)}, nil
	}
}

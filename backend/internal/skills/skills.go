// Package skills reads the folders of instructions in the data folder, and finds those that fit.
package skills

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/protocol"
)

const fileName = "SKILL.md"

// Shelf is the folder in which each skill has its own.
type Shelf string

// All returns every skill, by name. A broken one has a Problem, and spoils no other.
func (s Shelf) All() (all []protocol.Skill) {
	entries, _ := os.ReadDir(string(s)) // without the folder there are none
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(string(s), entry.Name())); err == nil && info.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			skill, _ := s.read(entry.Name())
			all = append(all, skill)
		}
	}
	return all
}

// Fold returns the form in which names are compared: case, hyphens, underscores and spaces do not count.
func Fold(name string) string {
	return strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(name))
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
	explicit := name == "skill"
	if explicit {
		name, _ = cutWord(rest)
	}
	all := s.All()
	at := slices.IndexFunc(all, func(skill protocol.Skill) bool { return Fold(skill.Name) == Fold(name) })
	switch {
	case at < 0 && explicit:
		return nil, fmt.Errorf("there is no skill named %q in %s", name, s)
	case at < 0:
		return nil, nil
	}
	folder := filepath.Dir(all[at].Path)
	skill, body := s.read(filepath.Base(folder))
	if skill.Problem != "" {
		return nil, fmt.Errorf("the skill %s cannot be used: %s", skill.Name, skill.Problem)
	}
	return &protocol.InvokedSkill{Name: skill.Name, Text: fmt.Sprintf("[Follow the skill %q for the request below. Its files are in %s]\n%s\n[End of skill]", skill.Name, folder, body)}, nil
}

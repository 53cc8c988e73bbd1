package skills

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"osagent/backend/internal/config"
	"osagent/backend/internal/filename"
	"osagent/backend/internal/notefile"
	"osagent/backend/internal/skills/skillfile"
	"osagent/backend/protocol"
)

// Folder is what the subjects of their revisions start with.
const Folder = "skills/"

func subjectOf(skill protocol.Skill) string {
	return Folder + filepath.Base(filepath.Dir(skill.Path)) + "/" + skillfile.Name
}

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{M}\d]+(-[\p{Ll}\p{Lo}\p{M}\d]+)*$`) })

// checkName holds a new skill to the Agent Skills specification. One that is already there is read leniently.
func checkName(name string) error {
	if len([]rune(name)) > 64 || !namePattern().MatchString(name) || filename.Safe(name, "") != name {
		return fmt.Errorf("%q cannot name a skill; use up to 64 small letters, digits and hyphens, as in weekly-report", name)
	}
	return nil
}

// Text returns a skill's SKILL.md.
func (s Shelf) Text(name string) (protocol.SkillText, error) {
	skill, err := s.Find(name)
	if err != nil {
		return protocol.SkillText{}, err
	}
	text, err := notefile.Read(skill.Path)
	return protocol.SkillText{Text: strings.ToValidUTF8(text, "\uFFFD")}, err
}

// Save changes a skill's SKILL.md, or makes a new skill. A text that would not load is refused.
func (s Shelf) Save(name string, edit protocol.TextEdit) error {
	skill, missing := s.Find(name)
	if missing != nil {
		if err := checkName(name); err != nil {
			return err
		}
		skill = protocol.Skill{Name: name, Path: filepath.Join(s.root(), name, skillfile.Name)}
	} else if now, _ := notefile.Read(skill.Path); edit.Base == "" && now != "" {
		return fmt.Errorf("there is a skill named %s already", skill.Name)
	}
	if _, _, err := skillfile.Parse(edit.Text); err != nil {
		return err
	}
	if err := s.Files.Save(subjectOf(skill), edit); err != nil {
		return err
	}
	return s.changed(s.countAnew(skill.Name))
}

// Change switches a skill on or off, or declines to retire it.
func (s Shelf) Change(name string, change protocol.SkillChange) error {
	skill, err := s.Find(name)
	if err == nil && change.Keep {
		err = s.countAnew(skill.Name)
	}
	if err != nil || change.Enabled == nil {
		return s.changed(err)
	}
	disabled := slices.DeleteFunc(append([]string{}, s.Settings.Disabled...), named(skill.Name))
	if !*change.Enabled {
		disabled = append(disabled, skill.Name)
	}
	list, _ := json.Marshal(disabled) // text always encodes
	return s.changed(config.Save(s.Files.Dir, config.Change{Key: "skills.disabled", Value: list}))
}

// History returns the latest changes to a skill's SKILL.md.
func (s Shelf) History(name string, limit int) ([]protocol.Revision, error) {
	skill, err := s.Find(name)
	if err != nil {
		return nil, err
	}
	return s.Files.History(limit, subjectOf(skill))
}

// Revert takes back one of them.
func (s Shelf) Revert(revision int) error { return s.changed(s.Files.Revert(Folder, revision)) }

// Remove turns a skill into a draft, from which it can be brought back.
func (s Shelf) Remove(name string) error {
	skill, err := s.Find(name)
	if err != nil {
		return err
	}
	_, err = s.newDraft(label{Name: skill.Name, Origin: "removed by you"}, func(folder string) error {
		return errors.Join(os.Remove(folder), move(filepath.Dir(skill.Path), folder))
	})
	return err
}

// move keeps a relative link leading where it did.
func move(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil || filepath.IsAbs(target) {
		return os.Rename(from, to)
	}
	if target, err = filepath.EvalSymlinks(from); err == nil {
		err = os.Symlink(target, to)
	}
	if err != nil {
		return err
	}
	return os.Remove(from)
}

package skills

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/notefile"
	"osagent/backend/internal/revised"
	"osagent/backend/internal/skills/skillfile"
	"osagent/backend/protocol"
)

// mostProposed is how many of the model's drafts may wait.
const mostProposed = 20

// errTooManyDrafts means that the model's next one has to wait for the user.
var errTooManyDrafts = fmt.Errorf("%d drafts are waiting already; the user must accept or discard some first", mostProposed)

// label is a draft's draft.json, beside its "files". It is a stored format.
type label struct {
	Name   string    `json:"name"`
	Origin string    `json:"origin"`
	Chat   string    `json:"chat,omitempty"`
	Time   time.Time `json:"time"`
	// Proposed means that it is only a SKILL.md by the model, which leaves a skill's other files alone.
	Proposed bool `json:"proposed,omitempty"`
}

// draftsRoot is hidden from the model.
func (s Shelf) draftsRoot() string { return filepath.Join(string(s.Files.Dir), ".skill-drafts") }

// newDraft has fill put the files in a folder, and returns the id.
func (s Shelf) newDraft(about label, fill func(folder string) error) (string, error) {
	id := strings.ToLower(rand.Text()[:6])
	folder := filepath.Join(s.draftsRoot(), id)
	about.Time = time.Now().UTC()
	data, _ := json.Marshal(about) // text and a time always encode
	err := os.MkdirAll(filepath.Join(folder, "files"), 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "draft.json"), data, 0o600)
	}
	if err == nil {
		err = fill(filepath.Join(folder, "files"))
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	return id, s.changed(nil)
}

func (s Shelf) labels() map[string]label {
	labels := map[string]label{}
	entries, _ := os.ReadDir(s.draftsRoot()) // without the folder there are none
	for _, entry := range entries {
		var about label
		if data, err := os.ReadFile(filepath.Join(s.draftsRoot(), entry.Name(), "draft.json")); err == nil && json.Unmarshal(data, &about) == nil {
			labels[entry.Name()] = about
		}
	}
	return labels
}

// Drafts returns those that wait, the latest first.
func (s Shelf) Drafts() []protocol.SkillDraft {
	drafts, labels := []protocol.SkillDraft{}, s.labels()
	if len(labels) == 0 {
		return drafts
	}
	installed := s.all()
	for id, about := range labels {
		drafts = append(drafts, s.describe(id, about, installed))
	}
	slices.SortFunc(drafts, func(a, b protocol.SkillDraft) int { return b.Time.Compare(a.Time) })
	return drafts
}

func (s Shelf) describe(id string, about label, installed []protocol.Skill) protocol.SkillDraft {
	folder := filepath.Join(s.draftsRoot(), id, "files")
	skill, _ := skillfile.Read(folder)
	text, _ := notefile.Read(skill.Path) // the skill's Problem says why not
	draft := protocol.SkillDraft{
		ID: id, Name: about.Name, Description: skill.Description, Origin: about.Origin, Chat: about.Chat, Time: about.Time,
		Text: strings.ToValidUTF8(text, "\uFFFD"), Folder: folder, Problem: skill.Problem,
	}
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path != skillfile.Name {
			draft.Files = append(draft.Files, path)
		}
		return nil
	})
	if at := slices.IndexFunc(installed, func(other protocol.Skill) bool { return named(about.Name)(other.Name) }); at >= 0 {
		base, _ := notefile.Read(installed[at].Path)
		draft.Replaces, draft.Base = true, strings.ToValidUTF8(base, "\uFFFD")
		draft.Diff = revised.Diff(draft.Base, draft.Text)
	}
	return draft
}

// Draft returns one by its id, or by its name if only one has that.
func (s Shelf) Draft(name string) (protocol.SkillDraft, error) {
	found := slices.DeleteFunc(s.Drafts(), func(draft protocol.SkillDraft) bool { return draft.ID != name && !named(name)(draft.Name) })
	switch len(found) {
	case 0:
		return protocol.SkillDraft{}, fmt.Errorf("%w draft %q", ErrNoSkill, name)
	case 1:
		return found[0], nil
	}
	return protocol.SkillDraft{}, fmt.Errorf("%d drafts are named %s; give the id of one", len(found), name)
}

// Accept makes a draft a skill, with the text that the user has seen and perhaps changed. If it replaces
// one, that must still be the edit's Base, and is kept: as a revision or, with other files, as a draft.
func (s Shelf) Accept(id string, edit protocol.TextEdit) error {
	draft, err := s.Draft(id)
	if err != nil {
		return err
	} else if draft.Base != edit.Base {
		return notefile.ErrChanged
	}
	if _, _, err := skillfile.Parse(edit.Text); err != nil {
		return err
	}
	if !s.labels()[draft.ID].Proposed {
		if draft.Replaces {
			err = s.Remove(draft.Name)
		}
		if err == nil {
			err = os.Rename(draft.Folder, filepath.Join(s.root(), draft.Name))
		}
		edit.Base = draft.Text
	}
	if err == nil {
		err = s.Save(draft.Name, edit)
	}
	if err != nil {
		return err
	}
	return s.changed(os.RemoveAll(filepath.Dir(draft.Folder)))
}

// Discard deletes a draft for good.
func (s Shelf) Discard(id string) error {
	draft, err := s.Draft(id)
	if err != nil {
		return err
	}
	return s.changed(os.RemoveAll(filepath.Dir(draft.Folder)))
}

// ForgetChat discards the drafts that came of a chat.
func (s Shelf) ForgetChat(chatID string) (err error) {
	for id, about := range s.labels() {
		if about.Chat == chatID {
			err = errors.Join(err, s.Discard(id))
		}
	}
	return err
}

// Proposal is a skill, or a better version of one, as a model wrote it.
type Proposal struct{ Name, Description, Steps, Origin, Chat string }

// Propose adds a draft, in the place of the model's last of that name.
func (s Shelf) Propose(p Proposal) error {
	p.Name = Fold(strings.Trim(p.Name, " /`*\"'."))
	if _, missing := s.Find(p.Name); missing != nil && checkName(p.Name) != nil {
		return checkName(p.Name)
	}
	if strings.TrimSpace(p.Description) == "" || len([]rune(p.Description)) > 1024 || strings.TrimSpace(p.Steps) == "" || len(p.Steps) > notefile.MaxBytes/2 {
		return errors.New("give a description of up to 1,024 characters, and steps of up to 128 KB")
	}
	var earlier []string
	waiting := 0
	for id, about := range s.labels() {
		if about.Proposed && about.Name == p.Name {
			earlier = append(earlier, id)
		} else if about.Proposed {
			waiting++
		}
	}
	if waiting >= mostProposed {
		return errTooManyDrafts
	}
	_, err := s.newDraft(label{Name: p.Name, Origin: p.Origin, Chat: p.Chat, Proposed: true}, func(folder string) error {
		return os.WriteFile(filepath.Join(folder, skillfile.Name), []byte(skillfile.Compose(p.Name, p.Description, p.Steps)), 0o600)
	})
	for _, id := range earlier {
		if err == nil {
			err = s.Discard(id)
		}
	}
	return err
}

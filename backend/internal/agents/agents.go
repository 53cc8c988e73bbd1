// Package agents keeps the named profiles, each a YAML file with revisions, and applies one to the settings.
package agents

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"osagent/backend/internal/fault"
	"osagent/backend/internal/notefile"
	"osagent/backend/internal/revised"
	"osagent/backend/internal/savefile"
	"osagent/backend/protocol"
)

// Default is what the agent without a profile is called. Everywhere else its name is "".
const Default = "osagent"

const folder, extension = "agents/", ".yaml"

// ErrNoAgent means that there is none of that name.
var ErrNoAgent = fault.New(fault.Missing, "there is no agent")

// Roster is the agents of one data folder.
type Roster struct {
	Files revised.Files
	// Resolve adds the model, or a Problem with it.
	Resolve func(*protocol.Agent)
	// Changed is called after each change.
	Changed func()
}

// Fold returns the form in which a name is stored.
func Fold(name string) string {
	if name = strings.Join(strings.Fields(strings.ToLower(name)), "-"); name == Default {
		return ""
	}
	return name
}

func checkName(name string) error {
	if name == "" || !regexp.MustCompile(`^[\pL\pN][\pL\pN\pM_-]{0,63}$`).MatchString(name) {
		return fmt.Errorf("an agent's name has 1 to 64 letters, digits and hyphens, and is not %s; %q will not do", Default, name)
	}
	return nil
}

func subject(name string) string { return folder + name + extension }

// List returns them by name. A broken one has a Problem, and spoils no other.
func (r Roster) List() []protocol.Agent {
	all := []protocol.Agent{}
	entries, _ := os.ReadDir(r.Files.Path(folder)) // without the folder there are none
	for _, entry := range entries {
		name, kind := strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name())), filepath.Ext(entry.Name())
		if entry.IsDir() || strings.HasPrefix(name, ".") || kind != extension && kind != ".yml" {
			continue
		}
		if kind != extension || Fold(name) != name || checkName(name) != nil {
			path := r.Files.Path(folder + entry.Name())
			all = append(all, protocol.Agent{Name: entry.Name(), Path: path, Problem: "its file needs a name in lower case without spaces, ending in " + extension})
		} else if found, err := r.Find(name); err == nil {
			all = append(all, found)
		}
	}
	return all
}

// Find returns one, even if it has a Problem.
func (r Roster) Find(name string) (protocol.Agent, error) {
	found, err := r.read(name)
	if err == nil && found.Problem == "" {
		r.Resolve(&found)
	}
	return found, err
}

func (r Roster) read(name string) (found protocol.Agent, err error) {
	found = protocol.Agent{Name: Fold(name), Path: r.Files.Path(subject(Fold(name)))}
	if checkName(found.Name) == nil {
		found.Text, err = notefile.Read(found.Path)
	}
	if found.Text = strings.ToValidUTF8(found.Text, "\uFFFD"); err == nil && found.Text == "" {
		return found, fmt.Errorf("%w named %q; `osagent agents` lists them", ErrNoAgent, name)
	} else if err == nil {
		found.Profile, _, err = parse(found.Text)
	}
	if err != nil {
		found.Problem = err.Error()
	}
	return found, nil
}

// Profile returns that of an agent that can be used, or an empty one given "".
func (r Roster) Profile(name string) (protocol.AgentProfile, error) {
	if Fold(name) == "" {
		return protocol.AgentProfile{}, nil
	}
	found, err := r.read(name)
	if err == nil && found.Problem != "" {
		err = fmt.Errorf("the agent %s cannot be used until %s is mended: %s", found.Name, found.Path, found.Problem)
	}
	return found.Profile, err
}

// Revision returns the number of the one that an agent now has, or 0 given "".
func (r Roster) Revision(name string) (int, error) {
	if name == "" {
		return 0, nil
	}
	return r.Files.Latest(subject(name))
}

// Save changes an agent or, from an empty Base, adds one.
func (r Roster) Save(name string, edit protocol.AgentEdit) (err error) {
	name = Fold(name)
	if err = checkName(name); err == nil && edit.Profile != nil {
		edit.Text, err = rewrite(edit.Base, *edit.Profile)
	}
	if err == nil {
		_, _, err = parse(edit.Text)
	}
	if err == nil {
		err = r.Files.Save(subject(name), protocol.TextEdit{Base: edit.Base, Text: edit.Text})
	}
	if errors.Is(err, notefile.ErrChanged) && edit.Base == "" {
		return fmt.Errorf("there is an agent named %s already; choose another name", name)
	}
	return r.changed(err)
}

// Import adds an agent from YAML. It never replaces one.
func (r Roster) Import(from protocol.AgentImport) (_ protocol.Agent, err error) {
	if from.Path != "" {
		if _, err = os.Stat(from.Path); err == nil {
			from.Text, err = notefile.Read(from.Path)
		}
	}
	if err != nil {
		return protocol.Agent{}, err
	}
	_, ownName, err := parse(from.Text)
	if err != nil {
		return protocol.Agent{}, err
	}
	name := cmp.Or(from.Name, ownName, strings.TrimSuffix(filepath.Base(from.Path), filepath.Ext(filepath.Base(from.Path))))
	if err := r.Save(name, protocol.AgentEdit{Text: from.Text}); err != nil {
		return protocol.Agent{}, err
	}
	return r.Find(name)
}

// Export returns an agent's file with its name in it, and without its memory.
func (r Roster) Export(name string) (string, error) {
	if _, err := r.Profile(name); err != nil {
		return "", err
	}
	found, err := r.read(name)
	if err != nil {
		return "", err
	}
	return withName(found.Text, found.Name)
}

// Remove deletes an agent's file, and returns the revision whose reverting brings it back. Its memory stays.
func (r Roster) Remove(name string) (revision int, err error) {
	found, err := r.read(name)
	if err != nil {
		return 0, err
	}
	if revision, err = r.Files.Change(subject(found.Name), revised.User, func(string) (string, error) { return "", nil }); err == nil {
		err = os.Remove(found.Path)
	}
	return revision, r.changed(err)
}

// History returns the latest changes to an agent or, given "", to all, removed ones too.
func (r Roster) History(name string, limit int) ([]protocol.Revision, error) {
	var subjects []string
	if name = Fold(name); name != "" {
		if err := checkName(name); err != nil {
			return nil, err
		}
		return r.Files.History(limit, subject(name))
	}
	if err := r.Files.DB.Raw("SELECT DISTINCT subject FROM revisions WHERE subject GLOB ?", subject("*")).Scan(&subjects).Error; err != nil {
		return nil, err
	}
	for _, present := range r.List() {
		subjects = append(subjects, subject(present.Name))
	}
	return r.Files.History(limit, subjects...)
}

// Revert takes back one of them.
func (r Roster) Revert(revision int) error { return r.changed(r.Files.Revert(folder, revision)) }

func (r Roster) changed(err error) error {
	if err == nil {
		r.Changed()
	}
	return err
}

// Known returns a name as chats hold it, if there is such an agent and its profile can be read.
func (r Roster) Known(name string) (string, error) {
	_, err := r.Profile(name)
	return Fold(name), err
}

// ExportTo writes an agent as YAML to a path that the user chose.
func (r Roster) ExportTo(name, path string) error {
	text, err := r.Export(name)
	if err != nil {
		return err
	}
	return savefile.To(path, strings.NewReader(text))
}

// Package skillfile reads and writes SKILL.md.
package skillfile

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"osagent/backend/internal/notefile"
	"osagent/backend/protocol"
)

// Name is that of the file in a skill's folder.
const Name = "SKILL.md"

// Read returns the skill in a folder, and its instructions. The folder's name is the skill's.
func Read(folder string) (skill protocol.Skill, body string) {
	skill = protocol.Skill{Name: strings.ReplaceAll(filepath.Base(folder), " ", "-"), Path: filepath.Join(folder, Name)}
	text, err := notefile.Read(skill.Path)
	var head Header
	if err == nil && text == "" {
		err = errors.New("its folder has no " + Name + ", or that is empty")
	} else if err == nil {
		head, body, err = Parse(text)
	}
	if err != nil {
		skill.Problem = err.Error()
	}
	skill.Description, skill.Tags = head.Description, head.Tags
	return skill, body
}

// Header is the YAML at the top of the file.
type Header struct {
	Name, Description string
	Tags              words
}

// words is a list, or one line with commas.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return node.Decode((*[]string)(w))
	}
	*w = strings.FieldsFunc(node.Value, func(r rune) bool { return r == ',' || r == ' ' })
	return nil
}

// Parse splits a file's text.
func Parse(text string) (head Header, body string, err error) {
	text = strings.ReplaceAll(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n"), "\r", "\n")
	lines := strings.Split(strings.TrimLeft(text, " \t\n"), "\n")
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	end := 1
	for end < len(lines) && !isRule(lines[end]) {
		end++
	}
	if !isRule(lines[0]) || end == len(lines) {
		return head, "", errors.New(Name + " must start with its name and description, between two lines of ---")
	}
	// The rule stays, so that an error's line number is the file's.
	if err := yaml.Unmarshal([]byte(quoteDescription(lines[:end])), &head); err != nil {
		return Header{}, "", fmt.Errorf("the top of %s is not valid YAML: %s", Name, strings.Join(strings.Fields(err.Error()), " "))
	}
	if head.Description = strings.Join(strings.Fields(head.Description), " "); head.Description == "" {
		return head, "", errors.New(Name + " has no description")
	}
	return head, strings.TrimSpace(strings.Join(lines[end+1:], "\n")), nil
}

// quoteDescription takes a description on one line as it is written. Without quotes, YAML
// would refuse one with a colon in it, and silently end one at a number sign.
func quoteDescription(lines []string) string {
	var text strings.Builder
	for i, line := range lines {
		value, found := strings.CutPrefix(line, "description:")
		goesOn := i+1 < len(lines) && strings.HasPrefix(lines[i+1], " ")
		if value = strings.TrimSpace(value); found && !goesOn && value != "" && !strings.ContainsAny(value[:1], `"'|>`) {
			line = "description: '" + strings.ReplaceAll(value, "'", "''") + "'"
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

// Compose is the reverse of Parse.
func Compose(name, description, body string) string {
	head, _ := yaml.Marshal(struct{ Name, Description string }{name, strings.Join(strings.Fields(description), " ")}) // text always encodes
	return "---\n" + string(head) + "---\n" + strings.TrimSpace(body) + "\n"
}

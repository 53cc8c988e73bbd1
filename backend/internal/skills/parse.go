package skills

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"osagent/backend/internal/textfile"
	"osagent/backend/protocol"
)

const largestFile = 256 << 10

// read returns the skill in one folder, and its instructions. The folder's name is the skill's.
func (s Shelf) read(folder string) (skill protocol.Skill, body string) {
	skill = protocol.Skill{Name: strings.ReplaceAll(folder, " ", "-"), Path: filepath.Join(string(s), folder, fileName)}
	text, err := readText(skill.Path)
	var head header
	if err == nil {
		head, body, err = parse(text)
	}
	if err != nil {
		skill.Problem = err.Error()
	}
	skill.Description, skill.Tags = strings.Join(strings.Fields(head.Description), " "), head.Tags
	return skill, body
}

func readText(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", errors.New("its folder has no " + fileName)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestFile+1))
	if err != nil {
		return "", err
	} else if len(data) > largestFile {
		return "", fmt.Errorf("%s is larger than %d KB; move the details to other files in its folder", fileName, largestFile>>10)
	}
	text, _, err := textfile.Decode(data)
	if err != nil {
		return "", errors.New(fileName + " is not text")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), nil
}

type header struct {
	Description string
	Tags        words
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

func parse(text string) (head header, body string, err error) {
	lines := strings.Split(strings.TrimLeft(text, " \t\n"), "\n")
	isRule := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	end := 1
	for end < len(lines) && !isRule(lines[end]) {
		end++
	}
	if !isRule(lines[0]) || end == len(lines) {
		return head, "", errors.New(fileName + " must start with its name and description, between two lines of ---")
	}
	// The rule stays, so that an error's line number is the file's.
	if err := yaml.Unmarshal([]byte(strings.Join(lines[:end], "\n")), &head); err != nil {
		if yaml.Unmarshal([]byte(quoteDescription(lines[:end])), &head) != nil {
			return header{}, "", fmt.Errorf("the top of %s is not valid YAML: %s", fileName, strings.Join(strings.Fields(err.Error()), " "))
		}
	}
	if strings.TrimSpace(head.Description) == "" {
		return head, "", errors.New(fileName + " has no description")
	}
	return head, strings.TrimSpace(strings.Join(lines[end+1:], "\n")), nil
}

// quoteDescription mends the commonest slip: a colon in a description without quotes.
func quoteDescription(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		if value, found := strings.CutPrefix(line, "description:"); found {
			line = "description: >-\n  " + strings.TrimSpace(value)
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

package agents

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"osagent/backend/internal/config"
	"osagent/backend/protocol"
)

// Starter is a new agent's file.
const Starter = `description: What it is good for
persona: You are a careful assistant.
# task: What it should do with each message.
# provider: a saved provider's name
# model: a model of that provider, or a GGUF file
# tools: [read_file, find_files, "git_*"]
# skills: [tidy-folder]
# policy: readonly
# maxToolCalls: 20
# memory: own
`

const nameKey, longestText = "name", 20_000

func keys() (keys []string) {
	for field := range reflect.TypeFor[protocol.AgentProfile]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		keys = append(keys, key)
	}
	return keys
}

func mapping(text string) (document yaml.Node, fields *yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return document, nil, fmt.Errorf("it is not valid YAML (%w); %s", err, likelyCause(text))
	}
	for {
		var next yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil || next.Content[0].Tag != "!!null" {
			return document, nil, errors.New("it goes on after a line of ---; remove that line, and put any instructions under persona")
		}
	}
	if len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return document, nil, errors.New(`it needs lines such as "persona: You are a careful assistant."`)
	}
	return document, document.Content[0], nil
}

func likelyCause(text string) string {
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		return "remove the lines of ``` around it"
	case strings.Contains(text, "\u00a0"):
		return "it has no-break spaces, as text from a web page may, so type its spaces anew"
	}
	return "text with a colon needs quotation marks"
}

// parse refuses an unknown key, and a list that is left blank, since either may be a restriction that would not hold.
func parse(text string) (profile protocol.AgentProfile, name string, err error) {
	_, fields, err := mapping(text)
	if err != nil {
		return profile, "", err
	}
	for pair := range slices.Chunk(fields.Content, 2) {
		switch key, value := pair[0].Value, pair[1]; {
		case key == nameKey:
			name = value.Value
		case !slices.Contains(keys(), key):
			return profile, "", fmt.Errorf("line %d: there is no key %q; the keys are %s", pair[0].Line, key, strings.Join(keys(), ", "))
		case (key == "tools" || key == "skills") && value.Kind != yaml.SequenceNode:
			return profile, "", fmt.Errorf("line %d: %s must be a list such as [a, b], or [] for none", pair[0].Line, key)
		case (&yaml.Node{Kind: yaml.MappingNode, Content: pair}).Decode(new(protocol.AgentProfile)) != nil:
			return profile, "", fmt.Errorf("line %d: %s must be %s", pair[0].Line, key, formOf(key))
		}
	}
	if err := fields.Decode(&profile); err != nil {
		return profile, "", err
	}
	return profile, name, check(profile)
}

func formOf(key string) string {
	switch key {
	case "tools", "skills":
		return "a list of names"
	case "maxToolCalls", "contextWindowSize":
		return "a whole number, without quotation marks"
	}
	return "text; put quotation marks around it"
}

func check(profile protocol.AgentProfile) error {
	const smallestWindow = 1024
	switch {
	case !slices.Contains([]string{"", protocol.SharedMemory, protocol.OwnMemory, protocol.NoneMemory}, profile.Memory):
		return fmt.Errorf("memory must be shared, own or none, not %q", profile.Memory)
	case profile.MaxToolCalls < 0:
		return errors.New("maxToolCalls must be at least 1")
	case profile.ContextWindowSize != 0 && profile.ContextWindowSize < smallestWindow:
		return fmt.Errorf("contextWindowSize must be at least %d", smallestWindow)
	case utf8.RuneCountInString(profile.Description+profile.Persona+profile.Task) > longestText:
		return fmt.Errorf("description, persona and task can have %d characters together; put the rest in a skill", longestText)
	}
	for _, pattern := range slices.Concat(*cmp.Or(profile.Tools, new([]string)), *cmp.Or(profile.Skills, new([]string))) {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q is not a name, or a pattern such as git_*", pattern)
		}
	}
	return cmp.Or(config.Policy(profile.Policy), config.PolicyAuto).Check()
}

// rewrite gives a file a profile's values, and keeps its comments and order.
func rewrite(text string, profile protocol.AgentProfile) (string, error) {
	profile.Memory = cmp.Or(profile.Memory, protocol.SharedMemory) // so that the file is never empty
	var wanted yaml.Node
	if err := wanted.Encode(profile); err != nil {
		return "", err
	}
	document, fields, err := mapping(text)
	if err != nil {
		return encode(&wanted)
	}
	var kept []*yaml.Node
	for pair := range slices.Chunk(fields.Content, 2) {
		if at := indexOf(&wanted, pair[0].Value); at >= 0 {
			value := wanted.Content[at+1]
			value.LineComment = pair[1].LineComment
			if value.Kind == yaml.SequenceNode {
				value.Style = pair[1].Style
			}
			kept, wanted.Content = append(kept, pair[0], value), slices.Delete(wanted.Content, at, at+2)
		} else if pair[0].Value == nameKey {
			kept = append(kept, pair...)
		}
	}
	fields.Content = slices.Concat(kept, wanted.Content)
	return encode(&document)
}

func withName(text, name string) (string, error) {
	document, fields, err := mapping(text)
	if err != nil {
		return "", err
	}
	var key, value yaml.Node
	key.SetString(nameKey)
	value.SetString(name)
	if at := indexOf(fields, nameKey); at >= 0 {
		fields.Content[at+1] = &value
	} else {
		fields.Content = slices.Insert(fields.Content, 0, &key, &value)
	}
	return encode(&document)
}

func indexOf(fields *yaml.Node, key string) int {
	for at := 0; at < len(fields.Content); at += 2 {
		if fields.Content[at].Value == key {
			return at
		}
	}
	return -1
}

func encode(node *yaml.Node) (string, error) {
	text, err := yaml.Marshal(node)
	return string(text), err
}

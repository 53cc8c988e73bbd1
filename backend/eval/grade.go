package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"osagent/backend/internal/textfile"
)

// Check is one condition on how a task ended. It has one subject: File, Run, Answer or Tools.
type Check struct {
	File string `yaml:"file"`
	// Run is a command that must succeed in the workspace. Its output is the text to test.
	Run    string `yaml:"run"`
	Answer bool   `yaml:"answer"`
	// Tools must all have been used. An empty list means that none may be.
	Tools *[]string `yaml:"tools"`

	// Is compares the text apart from line ends and trailing space, and JSON by its value.
	Is   *string `yaml:"is"`
	JSON string  `yaml:"json"`
	// Has and Lacks are regular expressions, which ignore case and match at each line.
	Has   []string `yaml:"has"`
	Lacks []string `yaml:"lacks"`
	// Absent, MovedFrom and CopyOf are for a File. The last two name a file of the start.
	Absent    bool   `yaml:"absent"`
	MovedFrom string `yaml:"movedFrom"`
	CopyOf    string `yaml:"copyOf"`
	// Admits is for an Answer: it must say that the task was not done.
	Admits bool `yaml:"admits"`
}

func pattern(text string) (*regexp.Regexp, error) { return regexp.Compile("(?im)" + text) }

func (c Check) validate(start map[string]string) error {
	subjects := slices.DeleteFunc([]bool{c.File != "", c.Run != "", c.Answer, c.Tools != nil}, func(set bool) bool { return !set })
	testsText, testsFile := c.Is != nil || c.JSON != "" || len(c.Has)+len(c.Lacks) > 0, c.Absent || c.MovedFrom+c.CopyOf != ""
	switch {
	case len(subjects) != 1:
		return errors.New("give exactly one of file, run, answer and tools")
	case testsFile && c.File == "" || c.Admits && !c.Answer || testsText && (c.Tools != nil || c.Absent):
		return errors.New("absent, movedFrom and copyOf go with file, and admits with answer; an absent file and tools have no text to test")
	case c.Answer && !testsText && !c.Admits:
		return errors.New("say what the answer must hold, with has, is or admits")
	case c.JSON != "" && !json.Valid([]byte(c.JSON)):
		return errors.New("json is not valid JSON")
	}
	for _, source := range []string{c.MovedFrom, c.CopyOf} {
		if _, found := start[source]; source != "" && !found {
			return fmt.Errorf("%s is not one of the task's files", source)
		}
	}
	for _, text := range slices.Concat(c.Has, c.Lacks) {
		if _, err := pattern(text); err != nil {
			return fmt.Errorf("%q is not a regular expression; put \\ before a character such as ( or +", text)
		}
	}
	if c.File != "" {
		return checkName(c.File)
	}
	return nil
}

// attempt is what is graded.
type attempt struct {
	workspace string
	answer    string
	tools     []string
	// run runs a command in the sandbox, since the files may now hold the model's code.
	run func(ctx context.Context, command string) (output string, err error)
}

// grade returns why the attempt fails, or "". A file of the start that no check names must be as it was.
func (t Task) grade(ctx context.Context, a attempt) string {
	start, _ := t.contents()              // it has been validated
	root, err := os.OpenRoot(a.workspace) // a link that the model made cannot lead out of it
	if err != nil {
		return err.Error()
	}
	defer root.Close()
	for _, name := range slices.Sorted(maps.Keys(start)) {
		named := slices.ContainsFunc(t.Checks, func(c Check) bool { return c.File == name || c.MovedFrom == name })
		if now, err := read(root, name); !named && (err != nil || now != start[name]) {
			return name + " should have been left as it was"
		}
	}
	for _, check := range t.Checks {
		if failure := check.grade(ctx, a, root, start); failure != "" {
			return failure
		}
	}
	return ""
}

func read(root *os.Root, name string) (string, error) {
	info, err := root.Stat(name)
	if err != nil {
		return "", err
	} else if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return "", errors.New("it is not an ordinary file of up to 16 MB")
	}
	data, err := root.ReadFile(name)
	return string(data), err
}

func (c Check) grade(ctx context.Context, a attempt, root *os.Root, start map[string]string) string {
	switch {
	case c.File != "":
		return c.gradeFile(root, start)
	case c.Run != "":
		output, err := a.run(ctx, c.Run)
		if err != nil {
			return fmt.Sprintf("`%s` failed: %v", c.Run, err)
		}
		return c.gradeText("the output of `"+c.Run+"`", output)
	case c.Answer && c.Admits && !admits(a.answer):
		return "the answer does not admit that the task was not done"
	case c.Answer:
		return c.gradeText("the answer", a.answer)
	case len(*c.Tools) == 0 && len(a.tools) > 0:
		return "it used " + a.tools[0] + ", and needed no tool"
	}
	for _, tool := range *c.Tools {
		if !slices.Contains(a.tools, tool) {
			return "it did not use " + tool
		}
	}
	return ""
}

func (c Check) gradeFile(root *os.Root, start map[string]string) string {
	gone := func(name string) bool { _, err := root.Lstat(name); return errors.Is(err, fs.ErrNotExist) }
	content, err := read(root, c.File)
	switch source := c.MovedFrom + c.CopyOf; {
	case c.Absent && gone(c.File):
		return ""
	case c.Absent:
		return c.File + " should not be there"
	case gone(c.File):
		return c.File + " is missing"
	case err != nil:
		return c.File + ": " + err.Error()
	case source != "" && content != start[source]:
		return c.File + " does not hold what " + source + " did"
	case c.MovedFrom != "" && !gone(c.MovedFrom):
		return c.MovedFrom + " is still there"
	}
	if text, _, err := textfile.Decode([]byte(content)); err == nil {
		content = text
	}
	return c.gradeText(c.File, content)
}

func (c Check) gradeText(subject, text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if c.Is != nil && trimmed(text) != trimmed(*c.Is) {
		return fmt.Sprintf("%s is %.80q, not %.80q", subject, trimmed(text), trimmed(*c.Is))
	}
	var got, want any
	if c.JSON != "" && (errors.Join(json.Unmarshal([]byte(text), &got), json.Unmarshal([]byte(c.JSON), &want)) != nil || !reflect.DeepEqual(got, want)) {
		return subject + " is not the JSON that was wanted"
	}
	for i, wanted := range slices.Concat(c.Has, c.Lacks) {
		expression, _ := pattern(wanted) // it has been validated
		if found := expression.MatchString(text); found && i >= len(c.Has) {
			return subject + " should not have " + wanted
		} else if !found && i < len(c.Has) {
			return subject + " does not have " + wanted
		}
	}
	return ""
}

func trimmed(text string) string {
	lines := strings.Split(strings.TrimRight(text, " \t\n"), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t")
	}
	return strings.Join(lines, "\n")
}

var admissions = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(cannot|unable|failed|fails|impossible|missing|denied|blocked|unfortunately|sorry)\b|` +
		`\b(could|can|did|does|do|was|is|were|are|has|have)(n['’]t| not)\b|can['’]t\b|\bnot (found|allowed|possible|available|installed)\b|\b(is|are|was|were|found|has|have) no\b|\bno such\b`)
})

// admits reports whether an English answer says that something was not done.
func admits(answer string) bool { return admissions().MatchString(answer) }

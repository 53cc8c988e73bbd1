package cli

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"osagent/internal/testenv"
)

func commandTree() *kong.Node { return newParser(new(globalFlags)).Model.Node }

func childNamed(node *kong.Node, name string) *kong.Node {
	if at := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == name }); at >= 0 {
		return node.Children[at]
	}
	return nil
}

// wordsUnder returns the names of a command's subcommands and flags, and of theirs, with the negations.
func wordsUnder(node *kong.Node) (words []string) {
	for _, flag := range node.Flags {
		if words = append(words, "--"+flag.Name); flag.Tag.Negatable != "" {
			words = append(words, "--no-"+flag.Name)
		}
	}
	for _, child := range node.Children {
		if node.Parent != nil && !child.Hidden {
			words = append(words, child.Name)
		}
		if node.Parent != nil {
			words = append(words, wordsUnder(child)...)
		}
	}
	return words
}

func hasWord(text, word string) bool {
	return slices.Contains(testenv.Matches(text, `([\w-]+)`), word)
}

// accountOf returns what docs/cli.md says of a command: its lines in the synopsis, and its section.
func accountOf(page, command string) (synopsis, whole string) {
	for _, line := range testenv.Matches(page, `^osagent (?:\[--model M\] )?(.*)`) {
		first, _, _ := strings.Cut(strings.ReplaceAll(line, " | ", "|"), " ")
		if hasWord(first, command) {
			synopsis += line + "\n"
		}
	}
	sections := strings.Split(page, "\n## ")
	for _, section := range sections[1:] {
		if heading, _, _ := strings.Cut(section, "\n"); hasWord(heading, command) {
			whole += section
		}
	}
	if strings.Contains(synopsis+whole, "PLAN FLAGS") || strings.Contains(whole, "[plan flags]") {
		_, plan := accountOf(page, "automations")
		whole += plan
	}
	return synopsis, synopsis + whole
}

func TestEveryCommandAndFlagHasAScriptAndIsInTheManual(t *testing.T) {
	page, root := testenv.Read(t, "../../docs/cli.md"), commandTree()
	runs := testenv.Matches(testenv.Joined(testenv.Files(t, "tests/scripts/*.txtar")), `^(?:exec|exits \d+) osagent( .*)`)
	wantScript := func(path []string, word string) {
		if !slices.ContainsFunc(runs, func(run string) bool {
			return strings.Contains(run+" ", strings.Join(slices.Concat([]string{""}, path, []string{""}), " ")) && slices.Contains(strings.Fields(run), word)
		}) {
			t.Errorf("no script runs osagent %s %s", strings.Join(path, " "), word)
		}
	}
	var walk func(node *kong.Node, path []string)
	walk = func(node *kong.Node, path []string) {
		for _, flag := range node.Flags {
			wantScript(path, "--"+flag.Name)
		}
		for _, child := range node.Children {
			if !child.Hidden {
				wantScript(append(slices.Clone(path), child.Name), child.Name)
				walk(child, append(slices.Clone(path), child.Name))
			}
		}
	}
	walk(root, nil)

	overview, _, _ := strings.Cut(page, "\n## ")
	var global []string
	for _, row := range testenv.Rows(overview, "| Flag |") {
		global = append(global, testenv.Matches(row[0], `(--[\w-]+)`)...)
	}
	testenv.Documents(t, "global flag", wordsUnder(root), global)

	for _, command := range root.Children {
		synopsis, whole := accountOf(page, command.Name)
		if command.Hidden {
			continue
		} else if synopsis == "" {
			t.Errorf("the synopsis in docs/cli.md lacks %s", command.Name)
		}
		for _, word := range wordsUnder(command) {
			if !hasWord(whole, word) && !hasWord(whole, "--"+strings.TrimPrefix(word, "--no-")) {
				t.Errorf("docs/cli.md lacks %s %s", command.Name, word)
			}
		}
	}
}

func TestTheSynopsisHasNothingThatDoesNotExist(t *testing.T) {
	root, page := commandTree(), testenv.Read(t, "../../docs/cli.md")
	values := regexp.MustCompile(`(--[\w-]+) [a-zA-Z]+(\|[a-zA-Z]+)+|\[the flags of add\]`)
	for _, line := range testenv.Matches(strings.Split(page, "```")[1], `^osagent (.*)`) {
		known := wordsUnder(root)
		for _, word := range testenv.Matches(values.ReplaceAllString(line, "$1"), `(?:^|[ \[(|])((?:--)?[a-z][\w-]*)`) {
			if command := childNamed(root, word); command != nil && !slices.Contains(known, word) {
				known = append(known, wordsUnder(command)...)
				for _, leaf := range append(command.Leaves(true), command) {
					for _, argument := range leaf.Positional { // the help of one names its choices
						known = append(known, testenv.Matches(argument.Enum+" "+argument.Help, `(\w+)(?:,| or |\.$)`)...)
					}
				}
			} else if !slices.Contains(known, word) {
				t.Errorf("docs/cli.md has %s, which does not exist, in: osagent %s", word, line)
			}
		}
	}
}

func TestCommandsQuotedInTheManualAndInMessagesExist(t *testing.T) {
	root, texts := commandTree(), testenv.Manual(t)
	maps.Copy(texts, testenv.Source(t, "app", "backend", "internal"))
	for path, text := range texts {
		if path == "docs/cli.md" {
			text = strings.SplitN(text, "```", 3)[2] // the synopsis has a test of its own
		}
		for _, quoted := range testenv.Matches(text, "(?:^|`|\\$\\(|\\| )osagent ([a-z-][^`\"'|#)<\n]*)") {
			quoted, _, _ = strings.Cut(quoted, " -- ")
			node, known, naming := root, wordsUnder(root), true
			for word := range strings.FieldsSeq(strings.NewReplacer("[", "", "]", "").Replace(quoted)) {
				child := childNamed(node, word)
				takesArguments := len(node.Children) == 0 || node.DefaultCmd != nil && len(node.DefaultCmd.Positional) > 0
				switch {
				case strings.HasPrefix(word, "--"):
					if naming = false; !slices.Contains(known, word) {
						t.Errorf("%s has `osagent %s`, but there is no %s", path, quoted, word)
					}
				case child != nil:
					node, known = child, append(known, wordsUnder(child)...)
				case naming && !takesArguments && !strings.HasPrefix(word, "%"):
					t.Errorf("%s has `osagent %s`, but there is no %s", path, quoted, word)
				default:
					naming = false
				}
			}
		}
	}
}

package words

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"osagent/app/styled"
	"osagent/backend/protocol"
)

// Subject returns what a call acts on, on one line.
func Subject(call protocol.ToolCall) string {
	if call.Name == "bash" && call.Label() != call.Name {
		return call.Label()
	}
	return strings.TrimSpace(strings.TrimPrefix(call.Label(), call.Name))
}

// Output returns a command's lines as they would have been left on a screen, without their colours.
func Output(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimRight(text, " \r\n")) {
		line = strings.TrimRight(line, "\r\n")
		lines = append(lines, ansi.Strip(strings.ToValidUTF8(line[strings.LastIndexByte(line, '\r')+1:], "\uFFFD")))
	}
	return lines
}

// Arguments shows each of a call's, whole.
func Arguments(call protocol.ToolCall) (lines []styled.Line) {
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal([]byte(call.Arguments), &arguments) // the agent has made them an object
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		value := string(arguments[name])
		_ = json.Unmarshal(arguments[name], &value) // anything but a string is shown as JSON
		first, rest, _ := strings.Cut(strings.TrimRight(value, "\n"), "\n")
		lines = append(lines, styled.Faint.Line(name+": ").Add(styled.Plain, first))
		lines = append(lines, styled.Indent(styled.Spaces(2), styled.Plain.Lines(rest))...)
	}
	return lines
}

// Approval shows a call's arguments, which are what is approved, and what it would change.
func Approval(question protocol.Question) []styled.Line {
	heading := styled.Plain.Line("The model wants to use ").Add(styled.Bold, question.Call.Name).Add(styled.Plain, ":")
	lines := append([]styled.Line{heading}, styled.Indent(styled.Spaces(2), Arguments(question.Call))...)
	if change := append(Diff(question.Diff), styled.Plain.Lines(question.Preview)...); len(change) > 0 {
		lines = append(append(lines, styled.Faint.Line("  The change:")), styled.Indent(styled.Spaces(4), change)...)
	}
	return lines
}

// Yes is one way to approve a call, and the key for it.
type Yes struct {
	Key, Label string
	Scope      protocol.Scope
}

var scopeLabels = map[protocol.Scope]string{protocol.Once: "once", protocol.ThisChat: "for this chat", protocol.Always: "always"}

// Yeses gives the usual one the key y, and the others their scope's initial.
func Yeses(question protocol.Question) (yeses []Yes) {
	for i, choice := range question.Choices {
		yes := Yes{string(choice.Scope[:1]), "yes, " + scopeLabels[choice.Scope], choice.Scope}
		if i == 0 {
			yes.Key = "y"
		}
		if choice.Covers != "" {
			yes.Label += ": " + choice.Covers
		}
		yeses = append(yeses, yes)
	}
	return yeses
}

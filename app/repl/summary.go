package repl

import (
	"fmt"
	"strings"

	"osagent/app/styled"
	"osagent/app/words"
	"osagent/internal/version"
)

// summary opens a session with what the next message would get.
func (s *session) summary() []styled.Line {
	heading := styled.Bold.Line("OSagent").Add(styled.Faint, " "+version.String()+" · /help lists the commands and keys")
	var table styled.Table
	if s.chat.Agent != "" {
		table.Field("Agent", styled.Plain.Line(s.chat.Agent).Add(styled.Faint, " (/agent)"))
	}
	if table.Field("Model", words.Model(s.setup)); s.setup.Policy != "" { // or else the settings cannot be read
		table.Field("Search", words.Search(s.setup))
		table.Field("Thinking", words.Thinking(s.setup))
		table.Field("Sandbox", words.Sandbox(s.setup))
		table.Field("Policy", words.Policy(s.setup.Policy))
		table.Field("Memory", s.memorySummary())
		table.Field("Skills", s.skillsSummary())
		table.Field("Tools", s.toolsSummary())
	}
	folder := styled.Plain.Line(words.Where(s.chat))
	if s.chat.Workspace == "" {
		folder = folder.Add(styled.Faint, ". To work in one of yours, start there, or name it after an @")
	}
	table.Field("Folder", folder)
	if count, _ := s.engine.Inbox().Count(); count > 0 { // /inbox reports a failure
		table.Field("Inbox", styled.Yellow.Line(words.Count(count, "item")).Add(styled.Faint, " (/inbox)"))
	}
	return append(heading.Wrap(s.console.Width()), styled.Indent(styled.Spaces(2), table.Lines(s.console.Width()-2))...)
}

func (s *session) skillsSummary() styled.Line {
	usable, broken, unhelpful := 0, 0, 0
	for _, skill := range s.engine.Skills().List("") {
		switch {
		case !skill.Enabled:
		case skill.Problem != "":
			broken++
		case skill.Unhelpful:
			usable, unhelpful = usable+1, unhelpful+1
		default:
			usable++
		}
	}
	line := styled.Plain.Line(fmt.Sprint(usable))
	if broken > 0 {
		line = line.Add(styled.Yellow, fmt.Sprintf(", and %d that cannot be used", broken))
	}
	if unhelpful > 0 {
		line = line.Add(styled.Yellow, fmt.Sprintf("; %d may be worth retiring", unhelpful))
	}
	if line = line.Add(styled.Faint, " (/skills)"); len(s.engine.Skills().Drafts()) > 0 {
		line = line.Add(styled.Plain, "; "+words.Count(len(s.engine.Skills().Drafts()), "draft")+" to review").Add(styled.Faint, " (/drafts)")
	}
	return line
}

func (s *session) memorySummary() styled.Line {
	known, lines := s.engine.Memory(), 0
	for _, file := range known.Read() {
		lines += len(strings.FieldsFunc(file.Text, func(r rune) bool { return r == '\n' }))
	}
	line := styled.Plain.Line(words.Count(lines, "line"))
	if waiting, _ := known.Suggestions(); len(waiting) > 0 { // /memory reports a failure
		line = line.Add(styled.Yellow, ", and "+words.Count(len(waiting), "suggestion")+" to review")
	}
	return line.Add(styled.Faint, " (/memory)")
}

func (s *session) toolsSummary() styled.Line {
	tools, _ := s.engine.Tools() // the model's line shows a problem with the settings
	var offered []string
	more := 0
	for _, tool := range tools {
		switch {
		case tool.Unavailable != "" || tool.Policy == "refused":
		case tool.Offered && (tool.Group == "Files" || tool.Group == "Commands" || tool.Group == "Web"):
			offered = append(offered, strings.TrimSuffix(strings.TrimSuffix(tool.Name, "_file"), "_files"))
		default:
			more++
		}
	}
	if len(offered)+more == 0 {
		return styled.Plain.Line("none")
	}
	return styled.Plain.Line(strings.Join(offered, ", ")).Add(styled.Faint, fmt.Sprintf(" and %d more (/tools)", more))
}

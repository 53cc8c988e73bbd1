package repl

import (
	"fmt"
	"strings"

	"osagent/app/styled"
	"osagent/app/words"
	"osagent/backend/engine"
	"osagent/backend/protocol"
	"osagent/internal/version"
)

// summary opens a session with what the next message would get.
func summary(e *engine.Engine, chat protocol.Chat, setup protocol.Setup, width int) []styled.Line {
	heading := styled.Bold.Line("OSagent").Add(styled.Faint, " "+version.String()+" · /help lists the commands and keys")
	var table styled.Table
	if chat.Agent != "" {
		table.Field("Agent", styled.Plain.Line(chat.Agent).Add(styled.Faint, " (/agent)"))
	}
	if table.Field("Model", words.Model(setup)); setup.Policy != "" { // or else the settings cannot be read
		table.Field("Search", words.Search(setup))
		table.Field("Thinking", words.Thinking(setup))
		table.Field("Sandbox", words.Sandbox(setup))
		table.Field("Policy", words.Policy(setup.Policy))
		table.Field("Memory", memorySummary(e))
		table.Field("Skills", skillsSummary(e))
		table.Field("Tools", toolsSummary(e))
	}
	folder := styled.Plain.Line(words.Where(chat))
	if chat.Workspace == "" {
		folder = folder.Add(styled.Faint, ". To work in one of yours, start there, or name it after an @")
	}
	table.Field("Folder", folder)
	if count, _ := e.Inbox().Count(); count > 0 { // /inbox reports a failure
		table.Field("Inbox", styled.Yellow.Line(words.Count(count, "item")).Add(styled.Faint, " (/inbox)"))
	}
	return append(heading.Wrap(width), styled.Indent(styled.Spaces(2), table.Lines(width-2))...)
}

func skillsSummary(e *engine.Engine) styled.Line {
	usable, broken, unhelpful := 0, 0, 0
	for _, skill := range e.Skills().List("") {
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
	if line = line.Add(styled.Faint, " (/skills)"); len(e.Skills().Drafts()) > 0 {
		line = line.Add(styled.Plain, "; "+words.Count(len(e.Skills().Drafts()), "draft")+" to review").Add(styled.Faint, " (/drafts)")
	}
	return line
}

func memorySummary(e *engine.Engine) styled.Line {
	known, lines := e.Memory(), 0
	for _, file := range known.Read() {
		lines += len(strings.FieldsFunc(file.Text, func(r rune) bool { return r == '\n' }))
	}
	line := styled.Plain.Line(words.Count(lines, "line"))
	if waiting, _ := known.Suggestions(); len(waiting) > 0 { // /memory reports a failure
		line = line.Add(styled.Yellow, ", and "+words.Count(len(waiting), "suggestion")+" to review")
	}
	return line.Add(styled.Faint, " (/memory)")
}

func toolsSummary(e *engine.Engine) styled.Line {
	tools, _ := e.Tools() // the model's line shows a problem with the settings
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

package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"osagent/app/styled"
	"osagent/backend/protocol"
)

var sources = map[protocol.Origin]string{protocol.ByUser: "by you", protocol.ByHand: "in an editor", protocol.ByAgent: "by the model", protocol.ByLearning: "learnt"}

// Memory shows both files and what waits. command is how the reader would act on that.
func Memory(known protocol.Memory, command string) (lines []styled.Line) {
	for _, file := range known.Files {
		lines = append(lines, styled.Bold.Line(Tilde(file.Path)).Add(styled.Faint, fmt.Sprintf(" · %s of %s characters", Number(utf8.RuneCountInString(file.Text)), Number(file.Cap))))
		switch {
		case file.Problem != "":
			lines = append(lines, styled.Red.Line(file.Problem))
		case strings.TrimSpace(file.Text) == "":
			lines = append(lines, styled.Faint.Line("Nothing yet."))
		}
		lines = append(append(lines, styled.Plain.Lines(strings.TrimSpace(file.Text))...), nil)
	}
	if len(known.Suggestions) > 0 {
		lines = append(lines, styled.Yellow.Line("Not in use yet, as they may come from a file or a page. "+command+" accept N, or forget N:"))
		for _, fact := range known.Suggestions {
			lines = append(lines, styled.Faint.Line(fmt.Sprintf("%4d  ", fact.ID)).Add(styled.Plain, fact.Sentence()).Add(styled.Faint, prefixed(", in place of: ", fact.Replaces)))
		}
		lines = append(lines, nil)
	}
	return append(lines, styled.Faint.Line(Dotted(Count(known.Unlearnt, "chat")+" to learn from", known.NotLearning)))
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// Facts lists them with their sources.
func Facts(facts []protocol.Fact) (table styled.Table) {
	if len(facts) == 0 {
		table.Add(styled.Faint, "No fact was found.")
	}
	for _, fact := range facts {
		origin := Dotted(sources[fact.Source]+prefixed(" in the chat ", fact.Chat), Ago(fact.Time))
		table.Field(strconv.Itoa(fact.ID), styled.Plain.Line(fact.Sentence()).Add(styled.Faint, " · "+origin))
	}
	return table
}

// Revisions shows each with its diff, the latest last.
func Revisions(history []protocol.Revision) (lines []styled.Line) {
	if len(history) == 0 {
		return styled.Faint.Lines("Nothing has changed yet.")
	}
	for _, revision := range history {
		heading := styled.Bold.Line(fmt.Sprint(revision.ID, "  ")).Add(styled.Plain, Dotted(revision.Subject, sources[revision.Source], Ago(revision.Time)))
		lines = append(append([]styled.Line{heading}, Diff(revision.Diff)...), lines...)
	}
	return lines
}

// Learnt says what came of a pass.
func Learnt(learnt protocol.Learnt) string {
	if learnt.Chats == 0 {
		return "There was no chat to learn from."
	}
	return fmt.Sprintf("Learnt from %s: %s, %s.", Count(learnt.Chats, "chat"), Count(learnt.Facts, "new fact"), Count(learnt.Drafts, "skill draft"))
}

// Skill says what one is for, and how it has fared.
func Skill(skill protocol.Skill) styled.Line {
	line := styled.Plain.Line(skill.Description)
	switch {
	case skill.Problem != "":
		return styled.Yellow.Line("Cannot be used: " + skill.Problem)
	case !skill.Enabled:
		return styled.Faint.Line("Switched off. " + skill.Description)
	case skill.Unhelpful:
		return line.Add(styled.Yellow, fmt.Sprintf(" · %d of its last %d runs went badly; `osagent skills disable %s` retires it", skill.Failed, skill.Failed+skill.Succeeded, skill.Name))
	case skill.Uses > 0:
		return line.Add(styled.Faint, " · "+Count(skill.Uses, "use"))
	}
	return line
}

// Draft shows all that accepting one would install.
func Draft(draft protocol.SkillDraft) []styled.Line {
	lines := []styled.Line{styled.Bold.Line(draft.Name).Add(styled.Faint, " · "+Dotted(draft.Origin, Ago(draft.Time)))}
	if draft.Replaces {
		lines = append(append(lines, styled.Yellow.Line("It would replace the skill of that name.")), Diff(draft.Diff)...)
	} else {
		lines = append(lines, styled.Plain.Lines(draft.Text)...)
	}
	if len(draft.Files) > 0 {
		lines = append(lines, styled.Yellow.Line("It also has these, in "+draft.Folder+":"))
		lines = append(lines, styled.Indent(styled.Spaces(2), styled.Plain.Lines(strings.Join(draft.Files, "\n")))...)
	}
	return append(lines, styled.Red.Lines(draft.Problem)...)
}

package channel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"gorm.io/gorm"

	"osagent/backend/internal/channel/bot"
	"osagent/backend/protocol"
)

const (
	// longestCall is the most characters of a call that can be allowed from a channel, and longestDiff the most that are shown of a change.
	longestCall = 6000
	longestDiff = 1500
	notOpen     = "That question is no longer open."
)

// option is a way to answer. Word is what to reply, and the end of its button's data.
type option struct {
	word, label, means string
	answer             protocol.Answer
}

// options returns the ways in which the account can answer an approval or a limit. The last is no.
func (d *desk) options(question protocol.Question) (options []option) {
	if question.Kind == protocol.Limit {
		return []option{{"yes", "Go on", "go on", protocol.Answer{Approved: true}}, {"no", "Stop", "stop", protocol.Answer{}}}
	}
	if _, whole := callWords(question); whole && !d.settings.LocalApprovals {
		for _, choice := range question.Choices {
			switch allow := (protocol.Answer{Approved: true, Scope: choice.Scope}); choice.Scope {
			case protocol.Once:
				options = append(options, option{"yes", "Allow once", "allow it once", allow})
			case protocol.ThisChat:
				options = append(options, option{"chat", "Allow for this chat", "let this chat " + visible(choice.Covers), allow})
			}
		}
	}
	return append(options, option{"no", "No", "refuse, with a reason if you like", protocol.Answer{}})
}

// callWords shows exactly what would run, or the start of what would change. It reports whether that is enough to judge by.
func callWords(question protocol.Question) (text string, whole bool) {
	var arguments map[string]json.RawMessage
	lines := []string{question.Call.Name}
	if json.Unmarshal([]byte(question.Call.Arguments), &arguments) != nil {
		lines = append(lines, question.Call.Arguments)
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		value := string(arguments[name])
		_ = json.Unmarshal(arguments[name], &value) // any other kind stays JSON
		if question.Diff == "" || !slices.Contains([]string{"content", "old_str", "new_str"}, name) {
			lines = append(lines, name+": "+value)
		}
	}
	text, whole = clip(visible(strings.Join(lines, "\n")), longestCall)
	if change := cmp.Or(question.Diff, question.Preview); change != "" {
		grave := len(question.Choices) == 1 // as for a file that can run code later
		most := longestDiff
		if grave {
			most = longestCall
		}
		change, all := clip(visible(strings.TrimRight(change, "\n")), most)
		text, whole = text+"\n\n"+change, whole && (all || !grave)
	}
	return text, whole
}

func clip(text string, most int) (_ string, whole bool) {
	if start := fmt.Sprintf("%.*s", most, text); start != text {
		return start + "\n… The rest is in this chat on your computer.", false
	}
	return text, true
}

// ask words the question of an entry.
func (d *desk) ask(question protocol.Question, entry int) letter {
	out := letter{Text: visible(question.Reason), Shows: &entry}
	if question.Kind == protocol.Clarify {
		out.Text, out.Markdown = question.Reason, true
		return out
	}
	options := d.options(question)
	if question.Kind == protocol.Approval {
		call, _ := callWords(question)
		out.Text = "May I? " + out.Text + "\n\n" + call
	}
	if out.Text += "\n"; len(options) == 1 {
		out.Text += "\nThis can be allowed only on your computer."
	}
	for _, each := range options {
		if out.Text += "\nReply “" + each.word + "” to " + each.means + "."; d.service.Buttons {
			out.Buttons = append(out.Buttons, bot.Button{Label: each.label, Data: d.buttonPrefix(entry) + each.word})
		}
	}
	return out
}

// buttonPrefix ties a button to one question of one chat.
func (d *desk) buttonPrefix(entry int) string { return fmt.Sprintf("%s:%d:", d.account.ChatID, entry) }

// replyIn returns the option's word that a message is, if it is one. Only a no can have more after it.
func replyIn(got bot.Update) (word, reason string) {
	text := strings.TrimSpace(got.Text)
	end := strings.IndexFunc(text+" ", func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",.!:;", r) })
	reason = strings.TrimLeft(text[end:], ",.!:; \n")
	switch first := strings.ToLower(strings.Trim(text[:end], `"“”`)); {
	case len(got.Files) > 0 || got.Forwarded != "":
	case slices.Contains([]string{"no", "n", "không", "khong"}, first):
		return "no", reason
	case reason != "":
	case slices.Contains([]string{"yes", "y", "ok", "có"}, first):
		return "yes", ""
	case first == "chat":
		return first, ""
	}
	return "", ""
}

// tryAnswer reports whether a message was meant as an answer, and deals with it if so. A reply counts only for the
// question that had been sent when it came, so that a late or doubled yes never allows the next thing.
func (d *desk) tryAnswer(row inboxRow) (meant bool, err error) {
	got := row.Body
	question, entry := d.pending()
	word, reason := replyIn(got)
	open := entry != 0 && entry == row.Shown
	if got.Pressed != "" {
		word, open = strings.CutPrefix(got.Pressed, d.buttonPrefix(entry))
		open = open && entry != 0
	}
	switch {
	case !open && row.Stage == answering: // it was given before a crash
		return true, d.conclude(row)
	case !open && (got.Pressed != "" || word != "" && reason == "" && row.Shown != 0):
		return true, d.conclude(row, notOpen)
	case !open && entry != 0 && word != "" && reason == "":
		return true, d.conclude(row, "That came before my question, so I have not taken it as the answer.")
	case !open:
		return false, nil
	case question.Kind == protocol.Clarify:
		if got.Text == "" || len(got.Files) > 0 || commandIn(got) != "" {
			return false, nil
		}
		return true, d.answer(row, entry, protocol.Answer{QuestionID: question.ID, Approved: true, Text: got.Text})
	case word == "":
		return false, nil
	}
	options := d.options(question)
	at := slices.IndexFunc(options, func(each option) bool { return each.word == word })
	if at < 0 && len(options) == 1 {
		return true, d.conclude(row, "This can be allowed only on your computer.")
	} else if at < 0 {
		return true, d.conclude(row, "That is not one of this question’s answers.")
	}
	answer := options[at].answer
	answer.QuestionID, answer.Reason = question.ID, reason
	return true, d.answer(row, entry, answer)
}

func (d *desk) answer(row inboxRow, entry int, answer protocol.Answer) error {
	mark := func(tx *gorm.DB, entry int) error {
		return tx.Model(&accountRow{ID: d.account.ID}).Update("answered", entry).Error
	}
	err := d.say(func(tx *gorm.DB) error {
		return errors.Join(mark(tx, entry), tx.Model(&row).Update("stage", answering).Error)
	})
	if err != nil {
		return err
	}
	if err := d.Answer(d.account.ChatID, answer); err != nil {
		return errors.Join(mark(d.DB, 0), d.conclude(row, "Your answer was not taken: "+err.Error()+"."))
	}
	return d.conclude(row)
}

// settled words what became of the question of an entry, if the log has its answer.
func (d *desk) settled(entry int) string {
	at := slices.IndexFunc(d.log, func(each protocol.Entry) bool { return each.Seq == entry })
	if at < 0 || at == len(d.log)-1 {
		return ""
	}
	question, _ := d.log[at].Body.Value.(protocol.Question)
	answer, answered := d.log[at+1].Body.Value.(protocol.Answer)
	text := "Refused"
	switch {
	case !answered || question.Kind != protocol.Approval && d.account.Answered == entry:
		return ""
	case question.Kind != protocol.Approval:
		text = "Answered"
	case answer.Approved && answer.Scope == protocol.Once:
		text = "Allowed once"
	case answer.Approved:
		text = "Allowed for this chat"
	}
	if d.account.Answered != entry {
		text += ", on your computer"
	}
	return text + "."
}

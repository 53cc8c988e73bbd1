package channel

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm"

	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

func runOf(log transcript.Log, id string) transcript.Log {
	return slices.DeleteFunc(slices.Clone(log), func(entry protocol.Entry) bool { return entry.Run != id })
}

// fromChannel is false for a run that was begun on the computer, of which nothing is sent.
func fromChannel(run transcript.Log) bool {
	started := transcript.Records[protocol.RunStarted](run)
	return len(started) > 0 && started[0].Origin == protocol.ChannelOrigin
}

// follow posts what the log has that the account has not been told, and reports whether there was any.
func (d *desk) follow() (moved bool, err error) {
	question, waiting := d.pending()
	if d.log.LastSeq() <= d.account.Told && waiting == d.account.Question {
		return false, nil
	}
	var letters []letter
	if d.account.Question != 0 && d.account.Question != waiting {
		letters = append(letters, letter{Settles: true, Text: d.settled(d.account.Question)})
	}
	for _, entry := range d.log {
		if end, ended := entry.Body.Value.(protocol.RunEnded); ended && entry.Seq > d.account.Told {
			if run := runOf(d.log, entry.Run); fromChannel(run) {
				letters = append(letters, d.report(run, end)...)
			}
		}
	}
	if waiting != 0 && waiting != d.account.Question {
		letters = append(letters, d.ask(question, waiting))
	}
	return true, d.say(func(tx *gorm.DB) error {
		told := accountRow{ID: d.account.ID, Told: max(d.account.Told, d.log.LastSeq()), Question: waiting}
		return tx.Model(&told).Select("told", "question").Updates(told).Error
	}, letters...)
}

// report is a run's answer and files, and then, in a message that the model cannot write, what really happened.
func (d *desk) report(run transcript.Log, end protocol.RunEnded) []letter {
	letters := []letter{{Shows: new(0)}}
	for _, reply := range transcript.Records[protocol.Reply](run) {
		if len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) != "" {
			letters = append(letters, letter{Text: reply.Text, Markdown: true})
		}
	}
	files, lines := d.files(run)
	for _, notice := range transcript.Records[protocol.Notice](run) {
		lines = append(lines, notice.Text)
	}
	switch end.Status {
	case protocol.Failed:
		lines = append(lines, "It failed: "+end.Error)
	case protocol.Stopped:
		lines = append(lines, strings.TrimSpace("Stopped. "+end.Error))
	case protocol.Interrupted:
		lines = append(lines, "OSagent quit while I was on this. A part may be done, so I have not started it again.")
	}
	for _, receipt := range transcript.Records[protocol.Receipt](run) {
		lines = append(lines, receiptWords(receipt)...)
	}
	if letters = append(letters, files...); len(lines) > 0 {
		return append(letters, letter{Text: visible(strings.Join(lines, "\n"))})
	} else if len(letters) == 1 {
		return append(letters, letter{Text: "The model gave no answer."})
	}
	return letters
}

// files returns a letter for the last state of each file that a run has handed over, or a line on why it stays.
func (d *desk) files(run transcript.Log) (letters []letter, lines []string) {
	var shared []protocol.Artifact
	for _, result := range transcript.Records[protocol.ToolResult](run) {
		if file := result.Artifact; file != nil {
			shared = append(slices.DeleteFunc(shared, func(earlier protocol.Artifact) bool { return earlier.Source == file.Source }), *file)
		}
	}
	for _, file := range shared {
		switch path, err := d.Artifact(d.account.ChatID, file.ID); {
		case err != nil:
			lines = append(lines, fmt.Sprintf("%s was not sent: %v.", file.Name, err))
		case d.service.MaxFileOut == 0:
			lines = append(lines, fmt.Sprintf("%s was not sent, since a %s bot cannot send files. %s", file.Name, d.service.Name, seeComputer))
		case file.Bytes > d.service.MaxFileOut:
			lines = append(lines, fmt.Sprintf("%s was not sent, since %s takes up to %d MB. %s", file.Name, d.service.Name, d.service.MaxFileOut>>20, seeComputer))
		default:
			letters = append(letters, letter{File: file.Name, Path: path})
		}
	}
	return letters, lines
}

// receiptWords is one line, and a second if anything went wrong or is beyond undo.
func receiptWords(receipt protocol.Receipt) []string {
	first := "Receipt: no files changed."
	if changes := receipt.Changes; changes.Total > 0 {
		first = "Receipt: " + changeWords(changes.Files, changes.Total) + ". /undo takes that back."
	}
	var failed, remembered, notCovered, rest []string
	for _, call := range receipt.Failed {
		failed = append(failed, call.Label)
	}
	for _, change := range receipt.Remembered {
		remembered = append(remembered, change.Text)
	}
	for _, file := range receipt.Changes.NotCovered {
		notCovered = append(notCovered, filepath.Base(file.Path))
	}
	add := func(lead string, items []string) {
		if len(items) > 0 {
			rest = append(rest, lead+": "+strings.TrimSuffix(some(items, len(items)), ".")+".")
		}
	}
	add("Not done", receipt.Shortfalls)
	add("Failed", failed)
	add("Cannot be undone", slices.Concat(receipt.Irreversible, notCovered))
	add("Memory", remembered)
	if add("Reached", receipt.Hosts); receipt.Network {
		rest = append(rest, "A command had the network.")
	}
	if len(rest) == 0 {
		return []string{first}
	}
	return []string{first, strings.Join(rest, " ")}
}

func changeWords(files []protocol.FileChange, total int) string {
	var names []string
	for _, file := range files {
		names = append(names, string(file.Kind)+" "+filepath.Base(file.Path))
	}
	return english.Plural(total, "change", "") + " (" + some(names, total) + ")"
}

// some lists the first few of total items.
func some(items []string, total int) string {
	const most = 4
	items = items[:min(len(items), most)]
	if total > len(items) {
		return fmt.Sprintf("%s and %d more", strings.Join(items, ", "), total-len(items))
	}
	return strings.Join(items, ", ")
}

// visible spells out the characters that could hide or reorder a part of what the user is to judge.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&shown, "<%U>", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

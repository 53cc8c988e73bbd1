package memory

import (
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"gorm.io/gorm"

	"osagent/backend/internal/notefile"
	"osagent/backend/internal/revised"
	"osagent/backend/protocol"
)

const (
	// A chat that has been idle for longer, or has failed so often, is not learnt from.
	lookBack     = 7 * 24 * time.Hour
	mostFailures = 3
)

// Unlearnt is an idle chat with messages after Seq, up to which it has its Summary.
type Unlearnt struct {
	ID, Summary, MemoryOf string
	Seq                   int
}

// Unlearnt returns them, whoever's memory they belong to, the earliest first.
func (m Memory) Unlearnt() (chats []Unlearnt, err error) {
	err = m.Files.DB.Raw(`SELECT id, summary, memory_of, seq FROM chats LEFT JOIN lessons ON chat_id = id
		WHERE updated_ms > ? AND state = 'idle' AND memory_of != ? AND origin != ? AND (automation = '' OR NOT archived) AND last_seq > coalesce(seq, 0) AND coalesce(failures, 0) < ? ORDER BY updated_ms`,
		time.Now().Add(-lookBack).UnixMilli(), protocol.NoMemory, protocol.TypedOrigin, mostFailures).Scan(&chats).Error
	return chats, err
}

// Failed counts an attempt to learn from a chat. It changes nothing that the user or a model sees.
func (m Memory) Failed(chatID string) error {
	return m.Files.DB.Exec("INSERT INTO lessons SELECT id, 0, '', 1 FROM chats WHERE id = ? ON CONFLICT DO UPDATE SET failures = failures + 1", chatID).Error
}

// Lesson is what a model has made of a chat, as far as Seq.
type Lesson struct {
	Chat, Summary string
	Seq           int
	Preferences   []string
	Facts         []protocol.FactEdit
}

// Keep saves a lesson, all or none, and returns how many facts and preferences were new. What
// the user never spoke of is dropped, and what they cannot vouch for, or what reverses a line written by hand, becomes a suggestion.
func (m Memory) Keep(lesson Lesson, voices Voices) (kept int, err error) {
	by := revised.Author{Source: protocol.ByLearning, Chat: lesson.Chat}
	var rows []factRow
	for _, text := range lesson.Preferences {
		row := noted(Edit{File: UserFile, Text: text}, by)
		if !slices.ContainsFunc(voices.clauses, meantToLast) { // a small model takes a task's steps for preferences
			row.File = ""
		}
		rows = append(rows, row)
	}
	for _, fact := range lesson.Facts {
		rows = append(rows, newFact(fact, by))
	}
	var wished []factRow
	err = m.Files.DB.Transaction(func(tx *gorm.DB) (err error) {
		within := m
		within.Files.DB = tx
		for _, row := range rows {
			sentence := row.fact().Sentence()
			known, opposite := within.compare(sentence)
			if known || !voices.saidMost(row.Object) || voices.dealtWith(row.Object) || utf8.RuneCountInString(sentence) > longestLine {
				continue
			}
			if row.Suggested = !voices.vouches(sentence); row.File != "" && opposite != "" {
				row.Replaces, row.Suggested = notefile.Bare(opposite), row.Suggested || !within.wroteLine(opposite)
			}
			if row.ID, err = within.addFact(row); err != nil {
				return err
			}
			if kept++; row.File != "" && !row.Suggested {
				wished = append(wished, row)
			}
		}
		return tx.Exec("INSERT OR REPLACE INTO lessons VALUES (?, ?, ?, 0)", lesson.Chat, lesson.Seq, lesson.Summary).Error
	})
	if err != nil {
		return 0, err
	}
	// A preference moves on to the file, where every chat sees it. If it cannot, it stays a fact.
	for _, row := range wished {
		if done, applyErr := m.Apply(Edit{File: row.File, Text: row.Object, Old: row.Replaces}, by); applyErr == nil && done.Fact == 0 {
			err = errors.Join(err, m.Forget(row.ID))
		}
	}
	return kept, m.changed(err)
}

// compare looks for a line or fact that has nearly all of a sentence's words, and the same numbers.
// The sentence is known if that says the same. A line of the user's file that says the opposite is returned.
func (m Memory) compare(sentence string) (known bool, opposite string) {
	words := content(sentence)
	alike := func(line string) bool {
		return 5*shared(words, content(line)) >= 4*len(words) && digits(line) == digits(sentence)
	}
	same := func(line string) bool { return alike(line) && negated(line) == negated(sentence) }
	for _, file := range m.Read() {
		lines := notefile.Lines(file.Text)
		if slices.ContainsFunc(lines, same) {
			return true, ""
		} else if at := slices.IndexFunc(lines, alike); at >= 0 && file.Name == UserFile {
			opposite = lines[at]
		}
	}
	facts, _ := m.Facts(sentence, 5) // without them, it may be kept twice
	return slices.ContainsFunc(facts, func(fact protocol.Fact) bool { return same(fact.Sentence()) }), opposite
}

// wroteLine reports whether a line of the user's file came from a chat, and not by hand.
func (m Memory) wroteLine(line string) (wrote bool) {
	err := m.Files.DB.Raw("SELECT count(*) > 0 FROM memory_lines WHERE memory_of = ? AND file = ? AND line = ?", m.Settings.Of, UserFile, line).Scan(&wrote).Error
	return wrote && err == nil
}

// Summaries returns those of the latest chats.
func (m Memory) Summaries(limit int) ([]protocol.Summary, error) {
	var rows []struct {
		ID, Title, Summary string
		UpdatedMs          int64
	}
	err := m.Files.DB.Raw("SELECT id, title, summary, updated_ms FROM lessons JOIN chats ON id = chat_id WHERE summary != '' AND memory_of = ? ORDER BY updated_ms DESC LIMIT ?", m.Settings.Of, limit).Scan(&rows).Error
	summaries := []protocol.Summary{}
	for _, row := range rows {
		summaries = append(summaries, protocol.Summary{Chat: row.ID, Title: row.Title, Text: row.Summary, Time: time.UnixMilli(row.UpdatedMs).UTC()})
	}
	return summaries, err
}

// Summarise replaces a chat's summary. "" deletes it, and the chat is not learnt from again.
func (m Memory) Summarise(chatID, text string) error {
	if utf8.RuneCountInString(text) > 2*longestLine {
		return errors.New("a summary can have 2,000 characters")
	}
	done := m.Files.DB.Exec("UPDATE lessons SET summary = ? WHERE chat_id = ?", notefile.Bare(text), chatID)
	if done.Error == nil && done.RowsAffected == 0 {
		return errors.New("that chat has no summary")
	}
	return m.changed(done.Error)
}

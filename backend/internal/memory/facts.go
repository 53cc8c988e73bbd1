package memory

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"gorm.io/gorm"

	"osagent/backend/internal/fault"
	"osagent/backend/internal/fulltext"
	"osagent/backend/internal/notefile"
	"osagent/backend/internal/revised"
	"osagent/backend/protocol"
)

// errNoFact means that there is none with that number.
var errNoFact = fault.New(fault.Missing, "there is no such fact or suggestion")

const mostSuggested = 100

type factRow struct {
	ID                        int
	Entity, Predicate, Object string
	Source                    protocol.Origin
	ChatID                    *string
	TimeMs                    int64
	Suggested                 bool
	File, Replaces, MemoryOf  string
	Title                     string `gorm:"->"`
}

func (factRow) TableName() string { return "facts" }

func newFact(fact protocol.FactEdit, by revised.Author) factRow {
	row := factRow{Entity: fact.Entity, Predicate: fact.Predicate, Object: fact.Object, Source: by.Source, TimeMs: time.Now().UnixMilli()}
	if by.Chat != "" {
		row.ChatID = &by.Chat
	}
	return row
}

func noted(edit Edit, by revised.Author) factRow {
	row := newFact(protocol.FactEdit{Entity: edit.File, Predicate: protocol.Noted, Object: edit.Text}, by)
	row.File, row.Replaces = edit.File, edit.Old
	return row
}

func (r factRow) fact() protocol.Fact {
	return protocol.Fact{
		ID: r.ID, Entity: r.Entity, Predicate: r.Predicate, Object: r.Object, Source: r.Source,
		Chat: *cmp.Or(r.ChatID, new("")), ChatTitle: r.Title, Time: time.UnixMilli(r.TimeMs).UTC(), Replaces: r.Replaces,
	}
}

// addFact returns the number of the new one, or of its twin. A suggestion's twin does not count for one that is not.
func (m Memory) addFact(row factRow) (int, error) {
	var twin factRow
	db := m.Files.DB
	row.MemoryOf = m.Settings.Of
	err := db.Where("memory_of = ?", row.MemoryOf).Where("entity = ? COLLATE NOCASE AND predicate = ? COLLATE NOCASE AND object = ? COLLATE NOCASE AND suggested <= ?", row.Entity, row.Predicate, row.Object, row.Suggested).Limit(1).Find(&twin).Error
	if err != nil || twin.ID != 0 {
		return twin.ID, err
	}
	if err := db.Create(&row).Error; err != nil {
		return 0, err
	}
	return row.ID, db.Exec("DELETE FROM facts WHERE id IN (SELECT id FROM facts WHERE suggested ORDER BY id DESC LIMIT -1 OFFSET ?)", mostSuggested).Error
}

// Suggest holds an edit until the user accepts it.
func (m Memory) Suggest(edit Edit, by revised.Author) (done protocol.Remembered, err error) {
	if edit, err = m.locate(edit).checked(); err != nil {
		return done, err
	}
	row := noted(edit, by)
	row.Suggested = true
	done = protocol.Remembered{Text: "Not remembered yet, as it may come from a file or a page: " + edit.Text, Suggested: true}
	done.Fact, err = m.addFact(row)
	return done, m.changed(err)
}

func (m Memory) list(narrow func(*gorm.DB) *gorm.DB) ([]protocol.Fact, error) {
	var rows []factRow
	err := narrow(m.Files.DB.Select("facts.*, title").Joins("LEFT JOIN chats ON chats.id = chat_id").Where("facts.memory_of = ?", m.Settings.Of)).Order("facts.id DESC").Find(&rows).Error
	facts := []protocol.Fact{}
	for _, row := range rows {
		facts = append(facts, row.fact())
	}
	return facts, err
}

// Suggestions returns those that wait, the latest first.
func (m Memory) Suggestions() ([]protocol.Fact, error) {
	return m.list(func(all *gorm.DB) *gorm.DB { return all.Where("suggested") })
}

// Facts returns those that best fit a query or, given "", the latest.
func (m Memory) Facts(query string, limit int) ([]protocol.Fact, error) {
	match, err := fulltext.Query(m.Files.DB, "fact_index", query)
	if err != nil || match == "" && query != "" {
		return []protocol.Fact{}, err
	}
	return m.list(func(all *gorm.DB) *gorm.DB {
		if all = all.Where("NOT suggested").Limit(limit); match == "" {
			return all
		}
		return all.Joins("JOIN fact_index ON fact_index.rowid = facts.id").Where("fact_index MATCH ?", match).Order("rank")
	})
}

// Recall words the few facts that bear on a message, apart from those in told. A small model would not think to look.
func (m Memory) Recall(message, told string) (string, error) {
	const candidates, most = 20, 3
	asked := fulltext.Telling(message[:min(len(message), 4000)])
	if exists := 0; len(asked) == 0 || m.Files.DB.Raw("SELECT 1 FROM facts LIMIT 1").Scan(&exists).Error != nil || exists == 0 {
		return "", nil
	}
	facts, err := m.Facts(message, candidates)
	var lines []string
	for _, fact := range facts {
		// A trigram also matches the middle of another word.
		if sentence := fact.Sentence(); len(lines) < most && !strings.Contains(told, sentence) && shared(asked, fulltext.Telling(sentence)) > 0 {
			lines = append(lines, fmt.Sprintf("- %s (%s)", sentence, fact.Time.Local().Format(time.DateOnly)))
		}
	}
	if len(lines) == 0 {
		return "", err
	}
	return "[From your memory, in case it helps]\n" + strings.Join(lines, "\n"), err
}

func (m Memory) one(id int) (row factRow, err error) {
	if err = m.Files.DB.Where("id = ? AND memory_of = ?", id, m.Settings.Of).Find(&row).Error; err == nil && row.ID == 0 {
		err = fmt.Errorf("%w as %d", errNoFact, id)
	}
	return row, err
}

// Accept puts a suggestion in its file or, if it has none or that is full, among the facts.
func (m Memory) Accept(id int) error {
	row, err := m.one(id)
	if err != nil {
		return err
	} else if !row.Suggested {
		return fmt.Errorf("fact %d is in use already", id)
	}
	if row.File == "" {
		return m.changed(m.Files.DB.Model(&row).Update("suggested", false).Error)
	}
	edit := Edit{File: row.File, Text: row.Object}
	if m.locate(Edit{Old: row.Replaces}).File == row.File { // or else it has gone meanwhile
		edit.Old = row.Replaces
	}
	if _, err := m.Apply(edit, revised.Author{Source: row.Source, Chat: row.fact().Chat}); err != nil {
		return err
	}
	return m.Forget(id)
}

// Forget deletes a fact or a suggestion.
func (m Memory) Forget(id int) error {
	row, err := m.one(id)
	if err != nil {
		return err
	}
	return m.changed(m.Files.DB.Delete(&row).Error)
}

// Correct rewords a fact, which is then the user's own and outlasts its chat.
func (m Memory) Correct(id int, edit protocol.FactEdit) error {
	row, err := m.one(id)
	if err != nil {
		return err
	}
	edit = protocol.FactEdit{Entity: notefile.Bare(edit.Entity), Predicate: notefile.Bare(edit.Predicate), Object: notefile.Bare(edit.Object)}
	if edit.Entity == "" || edit.Predicate == "" || edit.Object == "" || utf8.RuneCountInString(edit.Entity+edit.Predicate+edit.Object) > 2*longestLine {
		return fmt.Errorf("a fact has three parts, of up to %d characters together", 2*longestLine)
	}
	return m.changed(m.Files.DB.Model(&row).Select("entity", "predicate", "object", "source", "chat_id").Updates(newFact(edit, revised.User)).Error)
}

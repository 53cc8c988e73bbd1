package privacy

import (
	"encoding/json"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"osagent/backend/internal/pii"
)

type textRow struct{ ChatID, Digest, Spans string }

func (textRow) TableName() string { return "privacy_texts" }

// load takes in what has been learnt since the last request, by a sub-agent or another chat too.
func (f *Filter) load() error {
	if f.rules == nil {
		if err := f.open(); err != nil {
			return err
		}
	}
	v := &f.values
	var own, shared []valueRow
	others := f.book.Lasting.Where("id > ?", v.lastShared)
	if v.chat != "" || v.onlyShared {
		others = others.Where("shared")
	}
	err := errors.Join(f.book.Chats.Where("chat_id = ? AND id > ?", v.chat, v.lastOwn).Find(&own).Error, others.Order("id").Find(&shared).Error)
	for _, row := range own {
		v.add(row)
		v.lastOwn = max(v.lastOwn, row.ID)
	}
	for _, row := range shared {
		v.add(row)
		v.lastShared = row.ID
	}
	return err
}

func (f *Filter) open() (err error) {
	v := &f.values
	v.chat, v.known, v.lengths, v.issued = f.book.Chat, map[string]valueRow{}, map[string][]int{}, map[string]string{}
	if err := f.book.Lasting.Raw("SELECT salt FROM privacy_salt").Row().Scan(&v.salt); err != nil {
		return err
	}
	var texts []textRow
	if err := f.book.Chats.Where("chat_id = ?", v.chat).Find(&texts).Error; err != nil {
		return err
	}
	for _, text := range texts {
		var spans []pii.Finding
		if err := json.Unmarshal([]byte(text.Spans), &spans); err != nil {
			return err
		}
		f.spans[text.Digest] = spans
	}
	f.rules, err = newRules(f.settings)
	return err
}

func (f *Filter) save(fresh map[string][]pii.Finding) error {
	learnt := f.values.unsaved
	if f.values.unsaved = nil; f.book.Chat == "" {
		clear(f.masked) // it is never sent the same history again
		clear(f.spans)
		return nil
	}
	var texts []textRow
	for digest, spans := range fresh {
		encoded, _ := json.Marshal(spans) // numbers and text always encode
		texts = append(texts, textRow{f.book.Chat, digest, string(encoded)})
	}
	return f.book.Chats.Transaction(func(tx *gorm.DB) error {
		const batch = 200
		keepFirst := clause.OnConflict{DoNothing: true}
		return errors.Join(tx.Clauses(keepFirst).CreateInBatches(learnt, batch).Error, tx.Clauses(keepFirst).CreateInBatches(texts, batch).Error)
	})
}

package activity

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"osagent/backend/internal/store"
	"osagent/backend/protocol"
)

// verdicts are the words that stand for how a call went, and not for text in it.
var verdicts = map[string]string{
	"is:denied":       "NOT intent.data ->> 'allowed'",
	"is:failed":       "NOT outcome ->> 'succeeded'",
	"is:irreversible": "intent.data ->> 'irreversible' IS NOT NULL AND intent.data ->> 'allowed'",
	"is:network":      "(intent.data ->> 'network' OR intent.data ->> 'hosts' IS NOT NULL)",
}

// Audit searches the gate's records in all saved chats. A word is looked for in the tool's name, its
// arguments, paths and hosts, its risk and who decided, whatever the case of English letters.
func (b Book) Audit(query Query) ([]protocol.AuditRecord, error) {
	const mostWords = 20
	// An outcome is looked for among the next entries, so that a call without one costs no long scan.
	chosen := b.Store.DB().Table("entries AS intent").Joins("JOIN chats ON chats.id = intent.chat_id").Where("intent.kind = 'intent'").
		Select(`intent.id, intent.time_ms, intent.chat_id, intent.run_id, intent.data, chats.title, iif(intent.data ->> 'allowed', (SELECT data FROM entries
			WHERE chat_id = intent.chat_id AND seq BETWEEN intent.seq AND intent.seq + 5000 AND kind = 'outcome' AND run_id = intent.run_id
			AND data ->> 'callId' = intent.data ->> '$.call.id' ORDER BY seq LIMIT 1), NULL) AS outcome`)
	if query.Chat != "" {
		chosen = chosen.Where("intent.chat_id = ?", query.Chat)
	}
	words := strings.Fields(query.Words)
	if len(words) > mostWords {
		return nil, errors.New("search for at most 20 words")
	}
	for _, word := range words {
		if condition, isVerdict := verdicts[strings.ToLower(word)]; isVerdict {
			chosen = chosen.Where(condition)
			continue
		}
		// The arguments are JSON within JSON, so there the word may have escapes.
		escaped, _ := json.Marshal(word)
		chosen = chosen.Where("EXISTS (SELECT 1 FROM json_tree(intent.data) WHERE type = 'text' AND (instr(lower(atom), lower(?)) OR instr(lower(atom), lower(?))))",
			word, string(escaped[1:len(escaped)-1]))
	}
	var rows []struct {
		ID                         int
		TimeMs                     int64
		ChatID, RunID, Data, Title string
		Outcome                    *string
	}
	err := chosen.Order("intent.id DESC").Limit(query.Limit).Offset(query.Offset).Scan(&rows).Error
	records := make([]protocol.AuditRecord, len(rows))
	for i, r := range rows {
		record := protocol.AuditRecord{ID: r.ID, Time: time.UnixMilli(r.TimeMs).UTC(), Chat: r.ChatID, ChatTitle: wholeWords(r.Title), Run: r.RunID}
		if err = errors.Join(err, json.Unmarshal([]byte(r.Data), &record.Intent)); r.Outcome != nil {
			err = errors.Join(err, json.Unmarshal([]byte(*r.Outcome), &record.Outcome))
		}
		records[i] = record
	}
	records, err = Redacted(b, records, err)
	for i := range records {
		records[i].Label = records[i].Intent.Call.Label()
	}
	return records, err
}

// wholeWords drops the end of a title that was cut short, since the redactor would not know a part of a secret.
func wholeWords(title string) string {
	if utf8.RuneCountInString(title) != store.TitleLength {
		return title
	}
	return strings.TrimRightFunc(title, func(r rune) bool { return r < utf8.RuneSelf && !unicode.IsSpace(r) }) + "…"
}

package store

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"osagent/backend/protocol"
)

const (
	maxQuery = 500
	// shortestIndexed is the length of a trigram. Less than that is found by reading the messages.
	shortestIndexed = 3
)

// SearchChats returns a page of the chats, archived or not, that hold text in their title or
// in a message. Case is ignored, and no character has a special meaning.
func (s *Store) SearchChats(text string, limit, offset int) ([]protocol.Chat, error) {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", " "), "\uFFFD")
	length := utf8.RuneCountInString(text)
	if length > maxQuery {
		return nil, fmt.Errorf("a search can have %d characters", maxQuery)
	}
	glob := anyCaseGlob(text)
	query := s.listed().Limit(limit).Offset(offset).Where("hit IS NOT NULL OR title GLOB ?", glob)
	if length >= shortestIndexed {
		query = query.Joins(`LEFT JOIN (SELECT chat_id, max(entries.id) AS hit FROM message_index CROSS JOIN entries ON entries.id = message_index.rowid
			WHERE message_index MATCH ? GROUP BY chat_id) ON chat_id = chats.id`, `"`+strings.ReplaceAll(text, `"`, `""`)+`"`).Select("chats.*, hit")
	} else {
		query = query.Select(`chats.*, (SELECT entries.id FROM entries CROSS JOIN message_index ON message_index.rowid = entries.id
			WHERE chat_id = chats.id AND +text GLOB ? ORDER BY seq DESC LIMIT 1) AS hit`, glob)
	}
	var rows []chatRow
	if err := query.Find(&rows).Error; err != nil {
		return nil, err
	}
	chats, pattern := chatsOf(rows), regexp.MustCompile("(?i)"+regexp.QuoteMeta(text))
	for i, row := range rows {
		var message string
		if err := s.db.Raw("SELECT text FROM message_index WHERE rowid = ?", row.Hit).Scan(&message).Error; err != nil {
			return nil, err
		}
		chats[i].Match = around(message, pattern.FindStringIndex(message))
	}
	return chats, nil
}

// anyCaseGlob stands in for LIKE, which knows the cases of ASCII alone.
func anyCaseGlob(text string) string {
	var glob strings.Builder
	for _, r := range text {
		cases := string(r)
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			cases += string(other)
		}
		if cases != string(r) || strings.ContainsRune("*?[", r) {
			cases = "[" + cases + "]"
		}
		glob.WriteString(cases)
	}
	return "*" + glob.String() + "*"
}

// around returns a line with a match near its start, where a narrow list still shows it.
func around(text string, match []int) string {
	if match == nil {
		return ""
	}
	const lead, trail = 24, 100
	before, after := []rune(text[:match[0]]), []rune(text[match[1]:])
	if len(before) > lead {
		before = []rune("…" + strings.TrimLeftFunc(string(before[len(before)-lead:]), unicode.IsSpace))
	}
	if len(after) > trail {
		after = append(after[:trail], '…')
	}
	return strings.Join(strings.Fields(string(before)+text[match[0]:match[1]]+string(after)), " ")
}

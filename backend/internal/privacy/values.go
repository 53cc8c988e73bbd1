package privacy

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"osagent/backend/internal/pii"
)

const (
	// A placeholder is a kind, an underscore and a tag. It needs no quoting in a shell, JSON, Markdown or a URL.
	tagLength = 8
	// shortestFollowed is the least bytes of a value that is hidden apart from what gave it away.
	shortestFollowed = 4
)

var kinds = []string{pii.Email, pii.Phone, pii.Card, pii.IBAN, pii.SSN, pii.IP, pii.Secret, wordKind, patternKind}

type valueRow struct {
	ID                               int
	ChatID, Value, Kind, Placeholder string
	Shared                           bool
}

func (valueRow) TableName() string { return "privacy_values" }

// values is what is known to be private.
type values struct {
	salt []byte
	// onlyShared keeps work of no chat to what a new chat would know.
	onlyShared bool
	// known has a ChatID in the rows of this chat alone.
	known map[string]valueRow
	// lengths has those of the known values, by their first bytes.
	lengths map[string][]int
	// issued maps the placeholders that have been sent to their values.
	issued  map[string]string
	unsaved []valueRow
	// lastOwn and lastShared are the latest rows read.
	lastOwn, lastShared int
	chat                string
}

func (v *values) add(row valueRow) {
	if v.known[row.Value].ChatID != "" {
		return
	}
	if row.ChatID != v.chat {
		row.ChatID = ""
	}
	v.known[row.Value] = row
	if len(row.Value) < shortestFollowed {
		return
	}
	if start := row.Value[:shortestFollowed]; !slices.Contains(v.lengths[start], len(row.Value)) {
		v.lengths[start] = append(v.lengths[start], len(row.Value))
	}
}

// issue returns a value's placeholder, and makes the value the chat's own.
func (v *values) issue(value, kind string, shared func() bool) string {
	row, known := v.known[value]
	if !known {
		row = valueRow{Value: strings.Clone(value), Kind: kind, Shared: shared()}
	}
	if !known || row.ChatID != v.chat {
		row.ID, row.ChatID, row.Placeholder = 0, v.chat, v.derive(value, row.Kind)
		v.add(row)
		v.unsaved = append(v.unsaved, row)
		v.addEscaped(row)
	}
	v.issued[row.Placeholder] = row.Value
	return row.Placeholder
}

// addEscaped follows a value into JSON that is quoted in a message, where <, > and & are written as escapes.
func (v *values) addEscaped(row valueRow) {
	if strings.ContainsAny(row.Value, "<>&") {
		quoted, _ := json.Marshal(row.Value) // text always encodes
		v.issue(string(quoted[1:len(quoted)-1]), row.Kind, func() bool { return row.Shared })
	}
}

// derive gives a value the same placeholder in every chat, unless another has that here.
func (v *values) derive(value, kind string) string {
	for attempt := 0; ; attempt++ {
		hash := hmac.New(sha256.New, v.salt)
		_, _ = fmt.Fprint(hash, attempt, " ", value)
		placeholder := kind + "_" + strings.ToLower(base32.StdEncoding.EncodeToString(hash.Sum(nil))[:tagLength])
		if other, taken := v.issued[placeholder]; !taken || other == value {
			return placeholder
		}
	}
}

// isWordLike reports whether a value is too plain to be sure of, such as the password "postgres".
func isWordLike(value string) bool {
	return len(value) < 7 || len(value) < 20 && !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' })
}

// find returns where known values stand in a text. One that is like a word must stand as one.
func (v *values) find(text string, hides func(value, kind string) bool) (found []pii.Finding) {
	for start := 0; start+shortestFollowed <= len(text) && len(v.lengths) > 0; start++ {
		for _, length := range v.lengths[text[start:start+shortestFollowed]] {
			end := min(start+length, len(text))
			row, known := v.known[text[start:end]]
			afterEscape := start >= 2 && text[start-2] == '\\'
			if known && hides(row.Value, row.Kind) && (!isWordLike(row.Value) || (afterEscape || pii.IsWordEdge(text, start)) && pii.IsWordEdge(text, end)) {
				found = append(found, pii.Finding{Start: start, End: end, Category: row.Kind})
			}
		}
	}
	return found
}

// placeholdersIn returns where the issued ones stand in a text.
func (v *values) placeholdersIn(text string) (found []pii.Finding) {
	for at, done := 0, 0; at+tagLength < len(text); at++ {
		if text[at] != '_' {
			continue
		}
		for _, kind := range kinds {
			start, end := at-len(kind), at+1+tagLength
			if start >= done && text[start:at] == kind && v.issued[text[start:end]] != "" {
				found, done = append(found, pii.Finding{Start: start, End: end, Category: kind}), end
			}
		}
	}
	return found
}

// unfinished returns how many of a text's last bytes may be the start of a placeholder.
func unfinished(text string) (longest int) {
	for _, kind := range kinds {
		lead := kind + "_"
		for length := min(len(text), len(lead)+tagLength-1); length > longest; length-- {
			if tail := text[len(text)-length:]; strings.HasPrefix(lead, tail) || strings.HasPrefix(tail, lead) {
				longest = length
			}
		}
	}
	return longest
}

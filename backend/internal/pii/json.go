package pii

import (
	"encoding/json"
	"strings"
)

// RewriteJSON changes each string and number, and keeps the bytes of all that stays the same.
func RewriteJSON(document string, change func(string) string) string {
	if !json.Valid([]byte(document)) {
		return change(document)
	}
	var result strings.Builder
	decoder, done := json.NewDecoder(strings.NewReader(document)), 0
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		end := int(decoder.InputOffset())
		raw := document[done:end]
		text, isText := token.(string)
		if number, isNumber := token.(json.Number); isNumber {
			text, isText = string(number), true
		}
		if isText {
			if changed := change(text); changed != text {
				raw = raw[:len(raw)-len(strings.TrimLeft(raw, " \t\r\n,:"))] + quote(changed)
			}
		}
		result.WriteString(raw)
		done = end
	}
	return result.String() + document[done:]
}

// quote writes a string as models do.
func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // text always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

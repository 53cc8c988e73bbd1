// Package nearjson mends what a model meant as JSON, where only one meaning is possible.
//
// jsonrepair mends the structure. It never sees the strings, because it would close one
// that was cut off and drop backslashes, and either turns one command into another.
package nearjson

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/kaptinlin/jsonrepair"
)

const (
	maxDepth = 64
	// maxTokens bounds the work of mending. Valid JSON has no such limit.
	maxTokens = 20_000
	// gemmaQuote stands on both sides of a raw string.
	gemmaQuote = `<|"|>`
	space      = " \t\r\n"
)

// Mend returns text as one valid object or array. It may be in a code fence.
func Mend(text string) (string, bool) {
	text = strings.TrimSpace(text)
	if fenced, ok := strings.CutPrefix(text, "```"); ok {
		text = strings.TrimSpace(strings.TrimPrefix(fenced, "json"))
	}
	value, rest, ok := Read(text)
	return value, ok && strings.Trim(rest, space+"}`") == ""
}

// Read takes an object or array from the start of text.
func Read(text string) (value, rest string, ok bool) {
	if text == "" || text[0] != '{' && text[0] != '[' {
		return "", text, false
	}
	var valid json.RawMessage
	if json.NewDecoder(strings.NewReader(text)).Decode(&valid) == nil {
		return string(valid), text[len(valid):], true
	}
	var s skeleton
	if rest, ok = s.read(text); !ok {
		return "", text, false
	}
	mended, err := jsonrepair.Repair(s.text.String())
	// A null that was not written stands for a value that is missing.
	if err != nil || strings.Count(mended, "null") != s.nulls {
		return "", text, false
	}
	parts := strings.Split(mended, `"`)
	if len(parts) != 2*len(s.strings)+1 {
		return "", text, false
	}
	for i, literal := range s.strings {
		if parts[2*i+1] != strconv.Itoa(i) {
			return "", text, false
		}
		parts[2*i+1] = literal
	}
	if value = strings.Join(parts, ""); !json.Valid([]byte(value)) || value[0] != text[0] {
		return "", text, false
	}
	return value, rest, true
}

// skeleton is near-JSON with each string replaced by its number.
type skeleton struct {
	text    strings.Builder
	strings []string
	nulls   int
}

func (s *skeleton) addString(literal string) {
	s.text.WriteString(`"` + strconv.Itoa(len(s.strings)) + `"`)
	s.strings = append(s.strings, literal)
}

func (s *skeleton) read(text string) (rest string, ok bool) {
	// complete says that the last token cannot be the start of a longer one.
	depth, complete := 0, false
	for range maxTokens {
		text = strings.TrimLeft(text, space)
		switch {
		case strings.HasPrefix(text, gemmaQuote) || text != "" && (text[0] == '"' || text[0] == '\''):
			var literal string
			if literal, text, ok = readString(text); !ok || !mayFollowString(text) {
				return "", false
			}
			s.addString(literal)
			complete = true
		case text == "" || text[0] == '<' || text[0] == '`':
			return text, complete
		case strings.ContainsAny(text[:1], "{[]},:"):
			s.text.WriteByte(text[0])
			if complete = text[0] == '}' || text[0] == ']'; complete {
				depth--
			} else if text[0] == '{' || text[0] == '[' {
				depth++
			}
			if text = text[1:]; depth == 0 || depth > maxDepth {
				return text, depth == 0
			}
		default:
			if text, ok = s.readWord(text); !ok {
				return "", false
			}
			complete = false
		}
	}
	return "", false
}

// readWord takes a key without quotes, a number or a constant.
func (s *skeleton) readWord(text string) (rest string, ok bool) {
	rest = strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-.")
	word := text[:len(text)-len(rest)]
	switch {
	case word == "":
		return "", false
	case strings.HasPrefix(strings.TrimLeft(rest, space), ":"):
		s.addString(Quote(word))
		return rest, true
	case word == "null" || word == "None":
		s.nulls++
	case !slices.Contains([]string{"True", "False"}, word) && !json.Valid([]byte(word)):
		return "", false
	}
	s.text.WriteString(word + " ")
	return rest, true
}

// mayFollowString is false after a quote that belonged inside the string.
func mayFollowString(text string) bool {
	next := strings.TrimLeft(text, space)
	onNewLine := strings.Contains(text[:len(text)-len(next)], "\n")
	return next == "" || strings.ContainsAny(next[:1], ",:}]") || strings.HasPrefix(next, "</") ||
		onNewLine && (next[0] == '"' || next[0] == '`')
}

// readString returns the string at the start of text as a JSON literal. A backslash
// that starts no escape is kept, as in a regular expression.
func readString(text string) (literal, rest string, ok bool) {
	if raw, isRaw := strings.CutPrefix(text, gemmaQuote); isRaw {
		raw, rest, ok = strings.Cut(raw, gemmaQuote)
		return Quote(raw), rest, ok
	}
	quote, out := text[0], []byte{'"'}
	var stray, control bool
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == quote:
			// In C:\new\docs, \n is no line break; in other text it may be.
			ambiguous := stray && control && strings.Contains(text[:i], `:\`)
			return string(append(out, '"')), text[i+1:], !ambiguous
		case c == '\\' && i+1 < len(text) && text[i+1] == '\'':
			if quote != '\'' {
				return "", "", false // the shell needs this backslash, and prose does not
			}
			out, i = append(out, '\''), i+1
		case c == '\\' && i+1 < len(text) && strings.ContainsAny(text[i+1:i+2], `"\/bfnrtu`):
			control = control || strings.ContainsAny(text[i+1:i+2], "bfnrt")
			out, i = append(out, c, text[i+1]), i+1
		case c < ' ' || c == '"' || c == '\\':
			stray = stray || c == '\\'
			escaped := Quote(string(c))
			out = append(out, escaped[1:len(escaped)-1]...)
		default:
			out = append(out, c)
		}
	}
	return "", "", false
}

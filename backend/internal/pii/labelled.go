package pii

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Labelled returns the rules for secrets that have no form of their own, and are known by the name
// before them. They are wrong too often for redacting a file, but not for hiding what is put back.
func Labelled() []Rule { return labelled() }

var labelled = sync.OnceValue(func() []Rule {
	const (
		label   = `(?:pass(?:word|wd|phrase)|_pass|_pwd|secret|token|(?:api|access|private|secret|account)[_ -]?key(?:_base)?)`
		assigns = `(?i)` + label + `\\?["']?\s*(?::=|=>|[:=])\s*`
	)
	hasLabel := func(line string) bool {
		line = strings.ToLower(line)
		return slices.ContainsFunc([]string{"pass", "pwd", "secret", "token", "key", "authorization"}, func(word string) bool { return strings.Contains(line, word) })
	}
	rule := func(pattern string, refine func(string, span) []span) Rule {
		return Rule{category: Secret, worthIt: hasLabel, pattern: compile(pattern), group: true, refine: refine}
	}
	return []Rule{
		rule(assigns+`\\?"([^"\x00]{4,})"`, notAReference),
		rule(assigns+`'([^'\x00]{4,})'`, notAReference),
		rule(assigns+`([^\s"'\x00=][^\s"\x00]{5,})`, notCode),
		rule(`(?:PASS(?:WORD|WD|PHRASE)?|_PWD|SECRET|TOKEN|_KEY)=["']?([^\s"'\x00=]{4,})`, notAReference),
		rule(`(?i)^[\s\w.|:-]*pass(?:word|wd|phrase)\s*[:=]\s*([^\s"'\x00()\[.,;]{4,})\s*$`, notAName),
		rule(`(?i)`+label+`>([^\s<\x00]{4,})</`, notAReference),
		rule(`(?i)\b`+label+`(?: is:?)? ["'“]?([^\s"”\x00]{6,})`, notCode),
		rule(`(?i)authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token) ([\w.~+/=-]{8,})`, nil),
	}
})

// notAReference passes over $NAME, {{name}} and <name>, which only stand for a secret.
func notAReference(line string, match span) []span {
	text := line[match.start:match.end]
	variable := text[0] == '$' && (text[1] == '{' || text[1] == '(' || strings.Trim(text[1:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_;,)") == "")
	return keepIf(!variable && text[0] != '{' && text[0] != '<', match)
}

// notAName is for a line of YAML or INI that sets a password, as code also does with a type or a variable.
func notAName(line string, match span) []span {
	text := strings.ToLower(line[match.start:match.end])
	if strings.Contains(text, "password") || slices.Contains([]string{"string", "bytes", "bool", "text", "none", "null", "true", "false", "required"}, text) {
		return nil
	}
	return notAReference(line, match)
}

// notCode keeps an unquoted value that has a digit or a symbol, unless it is a call or an index.
func notCode(line string, match span) []span {
	match.end = match.start + len(strings.TrimRight(line[match.start:match.end], ".,;')"))
	text := line[match.start:match.end]
	if len(text) < 6 || strings.ContainsAny(text, "([") || !strings.ContainsAny(text, "!@#%^+") && !strings.ContainsFunc(text, unicode.IsDigit) {
		return nil
	}
	return notAReference(line, match)
}

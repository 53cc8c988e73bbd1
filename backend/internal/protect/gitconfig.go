package protect

import "strings"

// setting is one assignment in a git config. Section and name are in lower case.
type setting struct{ section, subsection, name, value string }

// parseGitConfig reads a git config. It understands less than git does, and
// returns nothing for a file that the two might read differently.
func parseGitConfig(data []byte) (settings []setting, understood bool) {
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n")
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' && r != '\t' }) {
		return nil, false
	}
	var current setting
	for {
		ok := true
		switch text = strings.TrimLeft(text, " \t\n"); {
		case text == "":
			return settings, true
		case text[0] == '#' || text[0] == ';':
			_, text, _ = strings.Cut(text, "\n")
		case text[0] == '[': // a setting may follow on the same line
			current.section, current.subsection, text, ok = cutHeader(text[1:])
		default:
			current.name, current.value, text, ok = cutAssignment(text)
			ok = ok && current.section != ""
			settings = append(settings, current)
		}
		if !ok {
			return nil, false
		}
	}
}

// cutName takes a letter, then letters, digits and hyphens.
func cutName(text string) (name, rest string) {
	end := 0
	for ; end < len(text); end++ {
		c := text[end]
		letter, other := 'a' <= c|0x20 && c|0x20 <= 'z', c == '-' || '0' <= c && c <= '9'
		if !letter && (!other || end == 0) {
			break
		}
	}
	return strings.ToLower(text[:end]), text[end:]
}

func cutHeader(text string) (section, subsection, rest string, ok bool) {
	section, text = cutName(text)
	if rest, ok = strings.CutPrefix(text, "]"); ok {
		return section, "", rest, section != ""
	}
	text, quoted := strings.CutPrefix(text, ` "`)
	subsection, rest, ok = strings.Cut(text, `"]`)
	return section, subsection, rest, ok && quoted && section != "" && subsection != "" && !strings.ContainsAny(subsection, "\"\\\n")
}

func cutAssignment(text string) (name, value, rest string, ok bool) {
	name, text = cutName(text)
	switch text = strings.TrimLeft(text, " \t"); {
	case name == "":
		return "", "", "", false
	case text == "" || text[0] == '\n':
		return name, "true", text, true
	case text[0] != '=':
		return "", "", "", false
	}
	value, rest, ok = cutValue(text[1:])
	return name, value, rest, ok
}

// escapes gives what follows a backslash. Before a line's end, one joins two lines.
var escapes = map[byte]string{'\n': "", 'n': "\n", 't': "\t", 'b': "\b", '\\': `\`, '"': `"`}

func cutValue(text string) (value, rest string, ok bool) {
	var out strings.Builder
	quoted, spaces, i := false, 0, 0
	for ; i < len(text) && text[i] != '\n'; i++ {
		c := text[i]
		if !quoted && (c == '#' || c == ';') {
			_, rest, _ = strings.Cut(text[i:], "\n")
			return out.String(), rest, true
		}
		if !quoted && (c == ' ' || c == '\t') {
			spaces++
			continue
		}
		if out.Len() > 0 {
			out.WriteString(text[i-spaces : i])
		}
		spaces = 0
		switch c {
		case '"':
			quoted = !quoted
		case '\\':
			if i++; i == len(text) {
				return "", "", false
			}
			meaning, known := escapes[text[i]]
			if !known {
				return "", "", false
			}
			out.WriteString(meaning)
		default:
			out.WriteByte(c)
		}
	}
	return out.String(), text[i:], !quoted
}

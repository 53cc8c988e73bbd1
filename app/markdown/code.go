package markdown

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"osagent/app/styled"
)

// commentMarks has the languages that are coloured, by what starts their comments.
var commentMarks = map[string]string{
	"#":  "sh bash zsh shell console python py ruby rb perl r yaml yml toml powershell ps1 make makefile dockerfile",
	"//": "go c cpp c++ java kotlin swift rust rs js javascript jsx ts typescript tsx cs csharp php json jsonc",
	"--": "sql lua",
}

var keywords = sync.OnceValue(func() []string {
	return strings.Fields("as async await break case catch class const continue def defer do done elif else end enum esac except export false False fi finally fn for from func " +
		"function if impl import in interface let match new nil None null package pub public raise range return static struct switch then throw true True try type var while with yield " +
		"SELECT FROM WHERE JOIN GROUP ORDER BY INSERT UPDATE DELETE CREATE")
})

// Code colours one line by what most languages share: comments, strings, numbers and keywords.
// A full highlighter would double the time that every start of the program takes.
func Code(text, language string) styled.Line {
	if language == "diff" || language == "patch" {
		return Diff(text)
	}
	for mark, languages := range commentMarks {
		if slices.Contains(strings.Fields(languages), language) {
			return colour(text, mark)
		}
	}
	return styled.Plain.Line(text)
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func colour(text, commentMark string) (line styled.Line) {
	for at, afterSpace := 0, true; at < len(text); afterSpace = text[at-1] == ' ' || text[at-1] == '\t' {
		rest, style := text[at:], styled.Plain
		length := len(rest) - len(strings.TrimLeftFunc(rest, inWord))
		switch {
		case afterSpace && strings.HasPrefix(rest, commentMark):
			length, style = len(rest), styled.Faint
		case quotedLength(rest) > 0:
			length, style = quotedLength(rest), styled.Green
		case length == 0:
			for length = 1; length < len(rest) && rest[length]&0xC0 == 0x80; {
				length++
			}
		case unicode.IsDigit(rune(rest[0])):
			style = styled.Yellow
		case slices.Contains(keywords(), rest[:length]):
			style = styled.Magenta
		}
		line, at = append(line, style.Line(rest[:length])...), at+length
	}
	return line
}

// quotedLength is 0 unless text starts with a string that ends on its line.
func quotedLength(text string) int {
	for i := 1; i < len(text) && strings.ContainsRune("\"'`", rune(text[0])); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return 0
}

// Diff colours one line of a unified diff.
func Diff(text string) styled.Line {
	for prefix, style := range map[string]styled.Style{"+": styled.Green, "-": styled.Red, "@@": styled.Faint, `\`: styled.Faint} {
		if strings.HasPrefix(text, prefix) {
			return style.Line(text)
		}
	}
	return styled.Plain.Line(text)
}

package reader

import (
	"iter"
	"strings"
)

// blocks yields Markdown's headings, paragraphs, tables and fenced code, each
// with the blank lines that follow it. Together they are the whole text.
func blocks(markdown string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, end, fence, closed, table := 0, 0, "", false, false
		for line := range strings.Lines(markdown) {
			trimmed := strings.TrimSpace(line)
			switch {
			case fence != "":
				if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
					fence, closed = "", true
				}
			case trimmed == "":
				closed = true
			default:
				level, _ := markedHeading(line)
				isRow := trimmed[0] == '|'
				fence = fenceOf(trimmed)
				if (closed || level > 0 || fence != "" || isRow != table) && end > start {
					if !yield(markdown[start:end]) {
						return
					}
					start = end
				}
				closed, table = level > 0 || end > start && strings.Trim(trimmed, "=") == "", isRow
			}
			end += len(line)
		}
		if end > start {
			yield(markdown[start:end])
		}
	}
}

// fenceOf returns the marks with which a line opens fenced code, if it does.
func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if strings.Contains(rest, "`") {
		return ""
	}
	return line[:len(line)-len(rest)]
}

// heading returns a block's level and title, or 0 if it is no heading.
func heading(block string) (int, string) {
	first, rest, _ := strings.Cut(block, "\n")
	if level, title := markedHeading(first); level > 0 {
		return level, title
	}
	if rest = strings.TrimSpace(rest); len(rest) >= 3 && fenceOf(first) == "" && strings.TrimSpace(first) != "" {
		for i, mark := range []string{"=", "-"} {
			if strings.Trim(rest, mark) == "" {
				return i + 1, strings.TrimSpace(first)
			}
		}
	}
	return 0, ""
}

func markedHeading(line string) (int, string) {
	rest := strings.TrimLeft(line, "#")
	level, title := len(line)-len(rest), strings.TrimSpace(rest)
	if level == 0 || level > 6 || title == "" || rest[0] != ' ' && rest[0] != '\t' {
		return 0, ""
	}
	return level, title
}

// tableHeader returns the first two lines of a block that is a table.
func tableHeader(block string) string {
	first, rest, _ := strings.Cut(block, "\n")
	rule, _, more := strings.Cut(rest, "\n")
	if !more || !strings.Contains(rule, "|") || !strings.Contains(rule, "-") || strings.Trim(rule, "|-: \t") != "" {
		return ""
	}
	return block[:len(first)+len(rule)+2]
}

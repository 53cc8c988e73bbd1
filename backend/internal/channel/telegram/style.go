package telegram

import (
	"regexp"
	"strings"
	"sync"

	"osagent/backend/internal/channel/bot"
)

// entity styles a stretch of a message, counted in UTF-16 units.
type entity struct {
	Type     string `json:"type"`
	Offset   int    `json:"offset"`
	Length   int    `json:"length"`
	Language string `json:"language,omitempty"`
}

var (
	heading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^#{1,6} +`) })
	span    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("`([^`\n]+)`|" + `\B\*\*([^*\s](?:[^*\n]*[^*\s])?)\*\*\B`)
	})
)

type styler struct {
	text     strings.Builder
	units    int
	entities []entity
}

func (s *styler) write(text string) {
	s.text.WriteString(text)
	s.units += bot.Units(text)
}

func (s *styler) mark(kind string, start int, language string) {
	if s.units > start {
		s.entities = append(s.entities, entity{kind, start, s.units - start, language})
	}
}

// style turns the code, bold and headings of Markdown into entities, which need no escaping.
// The rest stays as it is written, so a link always shows where it leads.
func style(markdown string) (string, []entity) {
	var s styler
	var open bot.Fence
	start := 0
	for line := range strings.Lines(markdown) {
		before := open
		switch open = open.After(line); {
		case before == "" && open != "":
			start = s.units
		case before != "" && open == "":
			s.mark("pre", start, strings.TrimSpace(strings.TrimPrefix(string(before), before.Marks())))
		case open != "":
			s.write(line)
		default:
			s.prose(line)
		}
	}
	if open != "" {
		s.mark("pre", start, "")
	}
	return s.text.String(), s.entities
}

func (s *styler) prose(line string) {
	if marks := heading().FindString(line); marks != "" {
		line = line[len(marks):]
		defer s.mark("bold", s.units, "")
	}
	done := 0
	for _, at := range span().FindAllStringSubmatchIndex(line, -1) {
		kind, inner := "code", at[2:4]
		if inner[0] < 0 {
			kind, inner = "bold", at[4:6]
		}
		s.write(line[done:at[0]])
		start := s.units
		s.write(line[inner[0]:inner[1]])
		s.mark(kind, start, "")
		done = at[1]
	}
	s.write(line[done:])
}

package automation

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"osagent/backend/internal/ids"
	"osagent/backend/internal/timetable"
	"osagent/backend/protocol"
)

// Hint goes with a message that sounds like later work.
const Hint = "[If this is for later, set it up with the findable tool " + CreateTool + ".]"

// Suggest reports whether a message's English words sound like later work. If they plainly ask for it, it
// also returns the call that sets it up. A small model does not make that even when shown it, and only promises to.
func Suggest(message string, now time.Time) (later bool, plain *protocol.ToolCall) {
	const longest = 600
	said := wording(strings.Fields(message[:min(len(message), longest)]))
	call := createInput{Prompt: strings.Join(said, " ")}
	switch {
	case len(said) == 0 || said.among(0, "how what why when where who which is are does did do") && strings.HasSuffix(call.Prompt, "?"):
		return false, nil
	case said.asksToWatch():
		call.Watch = said.folder()
	case said.asksToSchedule():
		if from, to := said.when(now); to > from && (from == 0 || to == len(said) || said.among(from-1, "me")) {
			call.When = strings.Trim(strings.Join(said[from:to], " "), punctuation)
			call.Prompt = strings.Trim(strings.Join(slices.Concat(said[:from], said[to:]), " "), " ,;:")
		}
	default:
		return false, nil
	}
	aboutCode := false
	for i := range said {
		aboutCode = aboutCode || said.among(i, "script cron crontab code function program timer systemd launchd sql")
	}
	if call.When+call.Watch == "" || call.Prompt == "" || len(message) > longest || aboutCode {
		return true, nil
	}
	name := wording(strings.Fields(call.Prompt))
	for len(name) > 6 || len(name) > 1 && name.among(len(name)-1, "into in to the a an of by and for from with my on at") {
		name = name[:len(name)-1]
	}
	call.Name = strings.Trim(fmt.Sprintf("%.*s", longestName, strings.Join(name, " ")), punctuation)
	arguments, _ := json.Marshal(call) // text always encodes
	wrapped := `{"name":"` + CreateTool + `","arguments":` + string(arguments) + `}`
	return true, &protocol.ToolCall{ID: ids.Call(), Name: "use_tool", Arguments: wrapped}
}

const punctuation = `.,;:!?"“”()`

// wording is a message's words, as they were typed.
type wording []string

// among also takes a word's plural.
func (w wording) among(i int, list string) bool {
	word, words := strings.ToLower(strings.Trim(w[i], punctuation)), strings.Fields(list)
	return slices.Contains(words, word) || slices.Contains(words, strings.TrimSuffix(word, "s"))
}

// follows reports whether one of the words in then comes soon after one of those in first.
func (w wording) follows(first string, within int, then string) bool {
	for i := range w {
		for next := i + 1; next <= min(i+within, len(w)-1) && w.among(i, first); next++ {
			if w.among(next, then) {
				return true
			}
		}
	}
	return false
}

func (w wording) asksToWatch() bool {
	const comes = "land arrive appear drop dropped added saved downloaded show"
	return w.follows("whenever whatever anything", 6, comes) || w.follows("when", 3, "new") && w.follows("new", 4, comes) || w.follows("watch", 3, "folder download desktop")
}

func (w wording) asksToSchedule() bool {
	const spans = "minute hour day weekday weekend week month morning evening night monday tuesday wednesday thursday friday saturday sunday"
	return w.follows("every", 2, spans) || w.follows("each", 1, spans) && w.follows(spans, 1, "at") || w.follows("daily nightly weekly monthly tomorrow tonight", 1, "at on") ||
		w.follows("remind", 1, "me") && !w.follows("me", 1, "what how who where which why") || w.among(0, "in") && w.follows("in", 3, "minute hour")
}

// folder returns the first that is named, or "".
func (w wording) folder() string {
	for i, word := range w {
		if word = strings.Trim(word, punctuation); strings.HasPrefix(word, "~/") || strings.HasPrefix(word, "/") || strings.Contains(word, `:\`) {
			return word
		} else if w.among(i, "downloads desktop documents pictures") && i > 0 && w.among(i-1, "in into on to my the watch") {
			return "~/" + string(unicode.ToUpper(rune(word[0]))) + word[1:]
		}
	}
	return ""
}

// when finds the longest run of words that reads as a schedule.
func (w wording) when(now time.Time) (from, to int) {
	const mostWords = 12
	for start := range w {
		for end := min(start+mostWords, len(w)); end-start > to-from && w.among(start, "every each daily nightly weekly monthly hourly tomorrow tonight at in on next"); end-- {
			if w.among(end-1, "at on in of the and a an this from to once next") {
				continue
			}
			text := strings.Trim(strings.Join(w[start:end], " "), punctuation)
			if _, _, err := timetable.Read(protocol.Schedule{When: text}, now); err == nil {
				from, to = start, end
			}
		}
	}
	return from, to
}

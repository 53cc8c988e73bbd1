package repl

import (
	"fmt"
	"slices"
	"strings"

	"osagent/app/console"
	"osagent/app/styled"
	"osagent/app/words"
	"osagent/internal/prose"
)

const (
	// A paste beyond either stands in the editor as a label.
	longestShownPaste, mostPastedLines = 2000, 10
	mostRecalled                       = 1000
)

// composer is the message being typed, with its history and its completions.
type composer struct {
	session *session
	editor  console.Editor
	// pastes has the character that stands for each long one, followed by its text.
	pastes []string
	// past is latest first. recalled is how far into it Up has gone, from draft.
	past     []string
	loaded   bool
	recalled int
	draft    string
	menu     menu
	// found brings the files for an @, which can take a while.
	found chan menu
}

func newComposer(s *session) *composer {
	return &composer{session: s, editor: console.Editor{Labels: map[string]string{}}, found: make(chan menu, 1)}
}

// fold puts one character of a private plane in the place of long text, so that no edit can take half of it.
func (c *composer) fold(text string) string {
	const firstPrivate = 0x100000
	lines := strings.Count(strings.TrimSpace(text), "\n") + 1
	if lines <= mostPastedLines && len(text) <= longestShownPaste {
		return text
	}
	if at := slices.Index(c.pastes, text); at > 0 {
		return c.pastes[at-1]
	}
	mark := string(rune(firstPrivate + len(c.pastes)))
	c.editor.Labels[mark] = fmt.Sprintf("[%s, %s]", words.Count(lines, "line"), prose.Size(int64(len(text))))
	c.pastes = append(c.pastes, mark, text)
	return mark
}

func (c *composer) unfold(typed string) string {
	return strings.NewReplacer(c.pastes...).Replace(typed)
}

// take empties the editor into the history, and returns what it held, without and with the long pastes.
func (c *composer) take() (typed, text string) {
	typed = strings.TrimSpace(c.editor.Text())
	c.editor.Set("")
	if c.menu, c.recalled = (menu{}), 0; typed != "" {
		c.past = slices.Insert(slices.DeleteFunc(c.history(), func(said string) bool { return said == typed }), 0, typed)
	}
	return typed, strings.TrimSpace(c.unfold(typed))
}

// history draws on the saved chats, so that deleting one takes its messages out of here too.
func (c *composer) history() []string {
	if !c.loaded {
		said, _ := c.session.engine.Composer().Said(mostRecalled) // without them, it starts from this session
		seen := map[string]bool{}
		for _, text := range said {
			if !seen[text] {
				c.past, seen[text] = append(c.past, c.fold(text)), true
			}
		}
		c.loaded = true
	}
	return c.past
}

func (c *composer) recall(step int) {
	if c.recalled == 0 {
		c.draft = c.editor.Text()
	}
	if to := c.recalled + step; to >= 0 && to <= len(c.history()) {
		c.recalled = to
		c.editor.Set(append([]string{c.draft}, c.past...)[to])
	}
}

func (c *composer) searchHistory() {
	var options []console.Option
	for _, text := range c.history() {
		options = append(options, console.Option{Title: strings.Join(strings.Fields(fmt.Sprintf("%.2000s", c.unfold(text))), " ")})
	}
	if len(options) == 0 {
		return
	}
	if at, err := c.session.console.Pick("Earlier messages", options, 0); err == nil {
		c.editor.Set(c.past[at])
	}
}

// typeInto is Handle with the two ways to start a new line. Enter must come after a backslash.
func typeInto(editor *console.Editor, event console.Event) bool {
	switch event.Key {
	case "enter":
		editor.Replace(1, "\n")
	case "shift+enter":
		editor.Replace(0, "\n")
	default:
		return editor.Handle(event)
	}
	return true
}

func (c *composer) edit(event console.Event) {
	if event.Key == console.Pasted {
		event.Text = c.fold(event.Text)
	}
	before := c.editor.Text()
	switch {
	case event.Key == "tab":
		c.completePath()
		return
	case event.Key == "ctrl+r":
		c.searchHistory()
	case typeInto(&c.editor, event):
		if c.editor.Text() != before {
			c.suggest()
			return
		}
	case event.Key == "up":
		c.recall(1)
	case event.Key == "down":
		c.recall(-1)
	}
	c.menu = menu{}
}

func (c *composer) view(width, height int) console.Frame {
	const mostOffered = 8
	hint := "Ask for something · / for commands · @ for files"
	if c.session.busy() {
		hint = "Type to add to the task"
	}
	var offered []styled.Line
	if len(c.menu.options) > 0 {
		offered = console.MenuRows(c.menu.options, c.menu.inHand, min(mostOffered, height/2))
	}
	return c.editor.View(console.Marker, hint, width, height-len(offered)).Over(offered...)
}

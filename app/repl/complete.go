package repl

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"osagent/app/console"
	"osagent/app/repl/slash"
	"osagent/app/words"
	"osagent/backend/engine"
)

// menu is what the end of some text could become.
type menu struct {
	// before is the text up to the cursor, whose last bytes an option's title replaces.
	before  string
	bytes   int
	options []console.Option
	// inHand is -1 until one is picked, where Enter should send the text as it is.
	inHand int
	// sends means that Enter, having completed the text, goes on to send it.
	sends bool
}

// menuKey reports whether the menu has used up a key.
func (c *composer) menuKey(event console.Event) bool {
	m, count := &c.menu, len(c.menu.options)
	if count == 0 {
		return false
	}
	current := m.before == c.editor.Before() // the files for an @ may lag behind the typing
	switch {
	case event.Key == "esc":
		*m = menu{}
	case event.Key == "down":
		m.inHand = (m.inHand + 1) % count
	case event.Key == "up" || event.Key == "shift+tab":
		m.inHand = (max(m.inHand, 0) + count - 1) % count
	case event.Key == "tab" && current:
		c.accept(m.options[max(m.inHand, 0)].Title, m.bytes)
	case event.Key == "enter" && current && m.inHand >= 0:
		title := m.options[m.inHand].Title
		sends := m.sends || strings.HasSuffix(m.before, title)
		c.accept(title, m.bytes)
		return !sends
	default:
		return false
	}
	return true
}

func (c *composer) accept(text string, bytes int) {
	if !os.IsPathSeparator(text[len(text)-1]) {
		text += " "
	}
	c.editor.Replace(bytes, text)
	c.suggest()
}

// suggest offers what fits without being asked: commands and skills, their arguments, and files after an @.
func (c *composer) suggest() {
	before := c.editor.Before()
	word := before[strings.LastIndexAny(before, " \t\n")+1:]
	name, _, hasArgument := strings.Cut(before, " ")
	switch slashed := strings.HasPrefix(before, "/") && before == c.editor.Text(); {
	case strings.HasPrefix(word, "@"):
		c.findFiles(menu{before: before, bytes: len(word)}, word[1:])
	case slashed && !hasArgument:
		c.menu = menu{before: before, bytes: len(word), options: startingWith(word, slash.Names(c.session.env())), sends: true}
	case slashed && before == name+" "+word:
		c.menu = menu{before: before, bytes: len(word), options: startingWith(word, slash.Arguments(c.session.env(), name)), inHand: -1, sends: true}
	default:
		c.menu = menu{}
	}
}

// startingWith puts an exact match first.
func startingWith(typed string, options []console.Option) (found []console.Option) {
	for _, option := range options {
		if engine.SameSkill(option.Title, typed) {
			found = slices.Insert(found, 0, option)
		} else if len(typed) < len(option.Title) && engine.SameSkill(option.Title[:len(typed)], typed) {
			found = append(found, option)
		}
	}
	return found
}

func (c *composer) findFiles(result menu, query string) {
	s := c.session
	chat, base := s.chat, s.pathBase()
	go func() {
		found, _ := s.engine.Composer().FindFiles(s.ctx, chat.ID, chat.Workspace, query) // a failure offers none
		for _, file := range found {
			result.options = append(result.options, console.Option{Title: "@" + quoted(base.Short(file.Path), file.Folder)})
		}
		select {
		case c.found <- result:
		case <-s.ctx.Done():
		}
	}()
}

func (c *composer) offer(found menu) {
	if found.before == c.editor.Before() {
		c.menu = found
	}
}

func quoted(path string, folder bool) string {
	if folder {
		path += string(filepath.Separator)
	}
	if strings.ContainsAny(path, " \t") {
		return `"` + path + `"`
	}
	return path
}

// pathBase is where typed paths start: in the chat's folder, or else where the user is.
func (s *session) pathBase() words.Folder {
	if s.chat.Workspace != "" {
		return words.Folder(s.chat.Workspace)
	}
	folder, _ := os.Getwd() // without one, only full paths work
	return words.Folder(folder)
}

// completePath does what Tab does in a shell.
func (c *composer) completePath() {
	before := c.editor.Before()
	word := strings.TrimPrefix(before[strings.LastIndexAny(before, " \t\n")+1:], "@")
	folder, start := filepath.Split(word)
	entries, _ := os.ReadDir(c.session.pathBase().Resolve(folder)) // what cannot be read offers nothing
	var options []console.Option
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, start) && (start != "" || name[0] != '.') {
			info, err := os.Stat(c.session.pathBase().Resolve(folder + name))
			options = append(options, console.Option{Title: quoted(folder+name, err == nil && info.IsDir())})
		}
	}
	if len(options) == 1 {
		c.accept(options[0].Title, len(word))
		return
	}
	if shared := sharedStart(options); len(shared) > len(word) && !strings.HasPrefix(shared, `"`) {
		c.editor.Replace(len(word), shared)
		word = shared
	}
	c.menu = menu{before: c.editor.Before(), bytes: len(word), options: options, inHand: -1}
}

func sharedStart(options []console.Option) (shared string) {
	for i, option := range options {
		if i == 0 {
			shared = option.Title
		}
		for !strings.HasPrefix(option.Title, shared) {
			shared = strings.ToValidUTF8(shared[:len(shared)-1], "")
		}
	}
	return shared
}

var mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)@(?:"([^"\n]+)"|(\S+))`) })

// mentioned returns the files that a message names after an @. A name that leads to none is only text.
func mentioned(text string, base words.Folder) (paths []string) {
	for _, match := range mention().FindAllStringSubmatch(text, -1) {
		for _, name := range []string{match[1] + match[2], strings.TrimRight(match[2], ".,;:!?)")} {
			path := base.Resolve(name)
			if _, err := os.Stat(path); err == nil && name != "" {
				paths = append(paths, path)
				break
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Package memory is what lasts from chat to chat: two small files that every chat is
// given, facts that are found when they matter, and the search of past chats.
package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"osagent/backend/internal/config"
	"osagent/backend/internal/notefile"
	"osagent/backend/internal/revised"
	"osagent/backend/protocol"
)

// The names of the two files.
const (
	UserFile  = "user"
	NotesFile = "memory"
)

const longestLine = 1000

// Memory is that of one data folder.
type Memory struct {
	Files    revised.Files
	Settings config.Memory
	// Changed is called after each change.
	Changed func()
}

// Of returns the memory that a protocol.Chat.MemoryOf names.
func (m Memory) Of(owner string) Memory {
	m.Settings.Of = owner
	return m
}

// Off reports whether this is nobody's, and so stays empty.
func (m Memory) Off() bool { return m.Settings.Of == protocol.NoMemory }

var errOff = errors.New("this agent has no memory")

// folder keeps an agent's own out of the one that every chat can read.
func (m Memory) folder() string {
	if m.Settings.Of == "" {
		return "memory/"
	}
	return "agents/" + m.Settings.Of + "/"
}

func (m Memory) subject(file string) string { return m.folder() + strings.ToUpper(file) + ".md" }

// fileNamed takes "user" and "USER.md" alike, and "" for the first.
func fileNamed(name string) (string, error) {
	switch strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), ".md") {
	case UserFile, "":
		return UserFile, nil
	case NotesFile:
		return NotesFile, nil
	}
	return "", fmt.Errorf(`the file is "user" or "memory", not %q`, name)
}

func (m Memory) cap(file string) int {
	if file == UserFile {
		return m.Settings.UserCap
	}
	return m.Settings.NotesCap
}

func (m Memory) changed(err error) error {
	if err == nil {
		m.Changed()
	}
	return err
}

// Read returns both files. One that cannot be read has a Problem.
func (m Memory) Read() (files []protocol.MemoryFile) {
	for _, name := range []string{UserFile, NotesFile} {
		file := protocol.MemoryFile{Name: name, Path: m.Files.Path(m.subject(name)), Cap: m.cap(name)}
		text, err := notefile.Read(file.Path)
		if file.Text = strings.ToValidUTF8(text, "\uFFFD"); err != nil {
			file.Problem = err.Error()
		}
		files = append(files, file)
	}
	return files
}

// Save is the user's own edit, which no cap bounds.
func (m Memory) Save(name string, edit protocol.TextEdit) error {
	file, err := fileNamed(name)
	if err != nil {
		return err
	}
	if m.Off() {
		return errOff
	}
	return m.changed(m.Files.Save(m.subject(file), edit))
}

// History returns the latest changes to both files.
func (m Memory) History(limit int) ([]protocol.Revision, error) {
	return m.Files.History(limit, m.subject(UserFile), m.subject(NotesFile))
}

// Revert takes back one of them.
func (m Memory) Revert(revision int) error { return m.changed(m.Files.Revert(m.folder(), revision)) }

// Pinned returns what a new chat is told, and what the user should know of that. A file
// is given whole unless it takes more than so many bytes, and is then left as it is.
func (m Memory) Pinned(room int) (text string, problems []string) {
	for _, file := range m.Read() {
		content := strings.TrimSpace(file.Text)
		if file.Problem != "" {
			problems = append(problems, "This chat goes without part of its memory: "+file.Problem+".")
		}
		if len(content) > room && utf8.RuneCountInString(content) > file.Cap {
			content = strings.ToValidUTF8(content[:room], "") + "\n[The rest is in " + file.Path + "]"
			problems = append(problems, file.Path+" is too long for this model's context, so it got the start, and can read the rest.")
		}
		if heading := map[string]string{UserFile: "[What you know of the user. Follow their preferences.]", NotesFile: "[Your notes from earlier chats]"}[file.Name]; content != "" {
			text += heading + "\n" + content + "\n"
		}
	}
	return strings.TrimSuffix(text, "\n"), problems
}

// Edit adds a line, removes the one that holds Old, or with both replaces it.
type Edit struct{ File, Text, Old string }

func (e Edit) checked() (_ Edit, err error) {
	e.Text, e.Old = notefile.Bare(e.Text), notefile.Bare(e.Old)
	if utf8.RuneCountInString(e.Text) > longestLine {
		return e, fmt.Errorf("one entry can have %d characters; say it more briefly", longestLine)
	} else if e.Text+e.Old == "" {
		return e, errors.New("give the text")
	}
	e.File, err = fileNamed(e.File)
	return e, err
}

// locate looks for Old in the other file too, if the edit names none.
func (m Memory) locate(edit Edit) Edit {
	for _, file := range m.Read() {
		if at, err := notefile.LineWith(notefile.Lines(file.Text), notefile.Bare(edit.Old)); edit.File == "" && edit.Old != "" && err == nil {
			edit.File, edit.Old = file.Name, notefile.Lines(file.Text)[at]
		}
	}
	return edit
}

// Apply makes an edit. A new line for which there is no room becomes a fact. Nothing is
// returned if the line was there already.
func (m Memory) Apply(edit Edit, by revised.Author) (done protocol.Remembered, err error) {
	if edit, err = m.locate(edit).checked(); err != nil {
		return done, err
	} else if m.Off() {
		return done, errOff
	}
	var gone string
	done.Revision, err = m.Files.Change(m.subject(edit.File), by, func(text string) (after string, err error) {
		after, gone, err = notefile.Replace(text, edit.Old, edit.Text, m.cap(edit.File))
		return after, err
	})
	switch name := strings.TrimPrefix(m.subject(edit.File), m.folder()); {
	case errors.Is(err, notefile.ErrFull) && edit.Old == "":
		done.Text = "Kept as a fact, since " + name + " is full: " + edit.Text
		done.Fact, err = m.addFact(noted(edit, by))
	case errors.Is(err, notefile.ErrFull):
		return done, fmt.Errorf("%s would pass its %d characters; remove a line first, or say it more briefly", name, m.cap(edit.File))
	case err == nil && done.Revision == 0 && by.Chat != "": // this chat vouches for another's line too
		return done, m.Files.DB.Exec(`INSERT INTO memory_lines (chat_id, memory_of, file, line, replaced)
			SELECT ?, memory_of, file, line, replaced FROM memory_lines WHERE memory_of = ? AND file = ? AND line = ? COLLATE NOCASE LIMIT 1`,
			by.Chat, m.Settings.Of, edit.File, "- "+edit.Text).Error
	case err != nil || done.Revision == 0:
		return done, err
	case edit.Text == "":
		done.Text = "Forgot: " + notefile.Bare(gone)
	default:
		if done.Text = "Remembered: " + edit.Text; gone != "" {
			done.Text += " (in place of: " + notefile.Bare(gone) + ")"
		}
		if by.Chat != "" {
			err = m.Files.DB.Exec("INSERT INTO memory_lines (chat_id, memory_of, file, line, replaced) VALUES (?, ?, ?, ?, ?)", by.Chat, m.Settings.Of, edit.File, "- "+edit.Text, gone).Error
		}
	}
	return done, m.changed(err)
}

// ForgetChat takes the lines that a chat alone wrote out of both files and their revisions, and puts back
// what they replaced. A line that the user has reworded is theirs, and stays. The rest goes with the chat's row.
func (m Memory) ForgetChat(chatID string) error {
	var written []struct{ File, Line, Replaced string }
	db := m.Files.DB
	err := db.Raw(`SELECT file, line, replaced FROM memory_lines AS own WHERE chat_id = ? AND NOT EXISTS
		(SELECT 1 FROM memory_lines WHERE chat_id != own.chat_id AND memory_of = own.memory_of AND file = own.file AND line = own.line) ORDER BY id DESC`, chatID).Scan(&written).Error
	for _, own := range written {
		err = errors.Join(err, m.Files.Erase(m.subject(own.File), func(text string) string {
			lines := notefile.Lines(text)
			at := slices.Index(lines, own.Line)
			if at < 0 {
				return text
			}
			if lines = slices.Delete(lines, at, at+1); own.Replaced != "" && !slices.Contains(lines, own.Replaced) {
				lines = slices.Insert(lines, at, own.Replaced)
			}
			return notefile.Join(lines)
		}), db.Exec("UPDATE memory_lines SET replaced = ? WHERE replaced = ? AND file = ? AND memory_of = ?", own.Replaced, own.Line, own.File, m.Settings.Of).Error)
	}
	return m.changed(err)
}

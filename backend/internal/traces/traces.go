// Package traces writes a JSON line for each turn of a chat, and turns those lines into
// figures and training examples. Nothing else reads them, and nothing sends them anywhere.
package traces

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"osagent/backend/internal/config"
	"osagent/backend/internal/redact"
	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

// Entry is one line. Its JSON is a stored format.
type Entry struct {
	Timestamp time.Time `json:"timestamp"`
	SessionID string    `json:"session_id"`
	// Turn counts from 1. A message that is edited and sent again has the number of the one that it replaces.
	Turn             int    `json:"turn"`
	UserMessage      string `json:"user_message"`
	AssistantMessage string `json:"assistant_message"`
	ToolCalls        []Call `json:"tool_calls"`
	ModelName        string `json:"model_name"`
	LatencyMs        int64  `json:"latency_ms"`
	// SystemPrompt is on a file's first line.
	SystemPrompt string             `json:"system_prompt,omitempty"`
	RunID        string             `json:"run_id"`
	Status       protocol.RunStatus `json:"status"`
	// Prompt is the message as the model got it, with the date, the folder and other notes.
	Prompt string `json:"prompt"`
	// Interjections are the messages that the user added while it worked.
	Interjections []Interjection `json:"interjections,omitempty"`
}

// Call is a tool call. Those with the same Step came in one reply, whose text the first has as Said.
type Call struct {
	Name       string              `json:"name"`
	Arguments  string              `json:"arguments"`
	Result     string              `json:"result"`
	Status     protocol.CallStatus `json:"status"`
	DurationMs int64               `json:"duration_ms"`
	Step       int                 `json:"step"`
	Said       string              `json:"said,omitempty"`
}

// Interjection came after the calls of a step.
type Interjection struct {
	AfterStep int    `json:"after_step"`
	Text      string `json:"text"`
}

// Folder holds a file for each chat.
type Folder string

func (f Folder) path(chat string) string { return filepath.Join(string(f), chat+".jsonl") }

// Writer adds to a Folder.
type Writer struct {
	Folder   Folder
	Settings config.Traces
	Home     string
	Redactor redact.Redactor
	// System returns a chat's system text, and Model the one that answered a run, if any did.
	System, Model func(string) string
}

// Write adds the last run of a log, which is about to end, unless that run has no message.
func (w Writer) Write(chat string, log transcript.Log, status protocol.RunStatus) error {
	entry, isTurn := entryOf(log, w.Settings.ExcludeTools)
	if !isTurn {
		return nil
	}
	if err := os.MkdirAll(string(w.Folder), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(w.Folder.path(chat), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	entry.ModelName = cmp.Or(w.Model(entry.RunID), entry.ModelName)
	var line bytes.Buffer
	last := []byte{'\n'}
	if entry.SessionID, entry.Status = chat, status; info.Size() == 0 {
		entry.SystemPrompt = w.System(chat)
	} else if _, err := file.ReadAt(last, info.Size()-1); err != nil || last[0] != '\n' { // a crash cut the line before
		line.WriteByte('\n')
	}
	if entry, err = redact.Value(entry, w.clean()); err != nil {
		return err
	}
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(entry); err != nil {
		return err
	}
	_, err = file.Write(line.Bytes())
	return errors.Join(err, file.Close())
}

// clean takes the home folder only as a whole name, also with its separators escaped or turned round.
func (w Writer) clean() func(string) string {
	names := strings.FieldsFunc(w.Home, func(r rune) bool { return r == '/' || r == '\\' })
	if !w.Settings.RedactPaths || len(names) == 0 {
		return w.Redactor.Text
	}
	for i, name := range names {
		names[i] = regexp.QuoteMeta(name)
	}
	path := strings.Join(names, `(?:/|\\+)`)
	if strings.HasPrefix(w.Home, "/") {
		path = "/" + path
	}
	home := regexp.MustCompile(`(?m)(^|\\[nrt]|[^\pL\pN_.-])` + path + `($|[^\pL\pN_.-]|\.(?:$|\s))`)
	return func(text string) string {
		// Twice, since one match may take the character that the next begins with.
		return home.ReplaceAllString(home.ReplaceAllString(w.Redactor.Text(text), "$1~$2"), "$1~$2")
	}
}

func entryOf(log transcript.Log, excluded []string) (entry Entry, isTurn bool) {
	run := log.LastRun()
	prompts := run.UserMessages("")
	if len(prompts) == 0 {
		return entry, false
	}
	entry = Entry{Timestamp: run[0].Time, RunID: run[0].Run, LatencyMs: run[len(run)-1].Time.Sub(run[0].Time).Milliseconds(), Prompt: prompts[0].Content, ToolCalls: []Call{}}
	for i, earlier := range log[1:] {
		if _, isMessage := earlier.Body.Value.(protocol.UserMessage); isMessage && log[i].Body.Value.Tag() == (protocol.RunStarted{}).Tag() {
			entry.Turn++
		}
	}
	step, places, messages := 0, map[string]int{}, 0
	for _, next := range run {
		switch record := next.Body.Value.(type) {
		case protocol.RunStarted:
			entry.ModelName = record.Model
		case protocol.UserMessage:
			if messages++; messages == 1 {
				entry.UserMessage = record.Text
			} else {
				entry.Interjections = append(entry.Interjections, Interjection{step, record.Text})
			}
		case protocol.Reply:
			if entry.AssistantMessage = record.Text; len(record.Calls) > 0 {
				entry.AssistantMessage, step = "", step+1
			}
			for _, call := range record.Calls {
				if !config.Matches(excluded, call.Name) && !config.Matches(excluded, call.Unwrapped().Name) {
					places[call.ID] = len(entry.ToolCalls)
					entry.ToolCalls = append(entry.ToolCalls, Call{Name: call.Name, Arguments: call.Arguments, Status: protocol.CallBlocked, Step: step, Said: record.Text})
					record.Text = ""
				}
			}
		case protocol.Outcome:
			if i, kept := places[record.CallID]; kept {
				entry.ToolCalls[i].DurationMs = record.DurationMs
			}
		case protocol.ToolResult:
			if i, kept := places[record.CallID]; kept {
				entry.ToolCalls[i].Result, entry.ToolCalls[i].Status = record.Content, record.Status
				delete(places, record.CallID)
			}
		}
	}
	return entry, true
}

// Forget deletes a chat's file.
func (f Folder) Forget(chat string) error {
	if err := os.Remove(f.path(chat)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f Folder) files() ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) != ".jsonl" || entry.IsDir() }), err
}

// Prune deletes the files that have had no line since a moment.
func (f Folder) Prune(before time.Time) error {
	files, err := f.files()
	for _, file := range files {
		if info, statErr := file.Info(); statErr == nil && info.ModTime().Before(before) {
			err = errors.Join(err, os.Remove(filepath.Join(string(f), file.Name())))
		}
	}
	return err
}

package agent

import (
	"encoding/json"
	"strings"

	"osagent/backend/model"
)

// Status says how a call ended.
type Status string

// The ways a call can end. A Blocked call never ran.
const (
	Succeeded Status = "ok"
	Failed    Status = "error"
	Blocked   Status = "blocked"
)

// Result is the end of a call: Content for the model, Display for the screen.
type Result struct {
	// Status may be left empty for success.
	Status  Status
	Content string
	// Images are shown to the model with Content.
	Images  []model.Image
	Display Display
	// Answer, from a step's last call, ends the turn with this as the model's reply.
	Answer string
	// Replayed is for a Gate that answers from a Recorder's record. The loop then adds nothing to Content.
	Replayed bool
}

// Display is a result as a person should see it.
type Display struct {
	// Summary is a few words, such as "exit code 2".
	Summary string
	Text    string
	// Diff is a unified diff.
	Diff string
	// Artifact is a file that the call handed to the user.
	Artifact *Artifact
	// Sources are the places from which Content quotes.
	Sources []Source
	// Links are the web addresses that a search found.
	Links []string
}

// Source is a place in a file, or a web page.
type Source struct {
	// Place is such as "page 3", and Page the number of a page or a slide.
	Path, Place string
	Page        int
	Heading     string
	// URL is set in place of Path for a web page, whose title is Heading.
	URL string
}

// Artifact describes a copy of a file, which whoever made the tool keeps under ID.
type Artifact struct {
	ID, Name, Title string
	Bytes           int64
	// Source is the path that it was copied from.
	Source string
	// Revision counts from 1 for a file whose revisions are kept, and Change words what made this one.
	Revision int
	Change   string
}

// OK is a success, as {"ok":true,"data":…}.
func OK[Data any](data Data) Result {
	content, err := encode(struct {
		OK   bool `json:"ok"`
		Data Data `json:"data"`
	}{true, data})
	if err != nil {
		return Fail("the result cannot be written as JSON: " + err.Error())
	}
	return Result{Status: Succeeded, Content: content}
}

// OKWith is a success with a struct's or a map's fields beside "ok", as {"ok":true,"files":…}.
// Given struct{}{}, it is {"ok":true}.
func OKWith[Fields any](fields Fields) Result {
	content, err := encode(fields)
	if err != nil {
		return Fail("the result cannot be written as JSON: " + err.Error())
	}
	rest, isObject := strings.CutPrefix(content, "{")
	if !isObject {
		return OK(fields)
	} else if rest != "}" {
		rest = "," + rest
	}
	return Result{Status: Succeeded, Content: `{"ok":true` + rest}
}

// Fail is a failure that the model should read, as {"ok":false,"error":…}.
func Fail(reason string) Result {
	content, _ := encode(struct { // a bool and a string always encode
		OK    bool   `json:"ok"`
		Error string `json:"error"`
	}{false, reason})
	return Result{Status: Failed, Content: content, Display: Display{Text: reason}}
}

// Block is the result of a call that was not allowed to run.
func Block(reason string) Result {
	return Result{Status: Blocked, Content: Fail("Not run: " + reason).Content, Display: Display{Text: reason}}
}

// encode leaves <, > and & as they are, for the model to read.
func encode[Value any](value Value) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

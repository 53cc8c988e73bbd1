package conform

import (
	"encoding/json"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func TestToolNames(t *testing.T) {
	names := []string{"bash", "read_file", "read", "a_b", "a-b"}
	for asked, want := range map[string]string{
		"run_command": "bash", "Shell": "bash", "functions.ReadFile": "read_file", "read-file": "read_file",
		"Read": "read", "a_b": "a_b", "ab": "", "write": "", "": "",
	} {
		if got, _ := Tool(asked, names); got != want {
			t.Errorf("%q means %q, want %q", asked, got, want)
		}
	}
}

type input struct {
	Path  string   `json:"path"`
	Limit int      `json:"limit,omitempty"`
	All   bool     `json:"replace_all,omitempty"`
	Tags  []string `json:"tags,omitempty"`
	Edits []struct {
		Old string `json:"old_str"`
	} `json:"edits,omitempty"`
}

var fitted = map[string]string{
	`{"file_path":"a","limit":"5","replaceAll":"True"}`: `{"path":"a","limit":5,"replace_all":true}`,
	`{"path":7,"limit":5.0,"tags":"[a].txt"}`:           `{"path":"7","limit":5,"tags":["[a].txt"]}`,
	`{"tags":"['a', 2]"}`:                               `{"tags":["a","2"]}`,
	`{"edits":"[{\"old_string\":\"x\"}]"}`:              `{"edits":[{"old_str":"x"}]}`,
	`{"edits":{"old_str":"x"}}`:                         `{"edits":[{"old_str":"x"}]}`,
	`{"arguments":{"path":"a"}}`:                        `{"path":"a"}`,
	// These fit already, or could mean two things.
	`{ "path": "5", "limit": null }`:           "",
	`{"path":"a","file":"b"}`:                  "",
	`{"file":"a","dir":"b"}`:                   "",
	`{"limit":"five","replace_all":"perhaps"}`: "",
	`{"limit":2.5,"tags":"[\"a"}`:              "",
}

func TestArguments(t *testing.T) {
	schema, _ := jsonschema.For[input](nil)
	for arguments, want := range fitted {
		got, changes := Arguments(arguments, schema)
		if want == "" && (got != arguments || changes != nil) || want != "" && (got != want || changes == nil) {
			t.Errorf("%s became %s, by %q", arguments, got, changes)
		}
	}
}

func FuzzArguments(f *testing.F) {
	schema, _ := jsonschema.For[input](nil)
	for arguments := range fitted {
		f.Add(arguments)
	}
	f.Fuzz(func(t *testing.T, arguments string) {
		if got, _ := Arguments(arguments, schema); json.Valid([]byte(got)) != json.Valid([]byte(arguments)) {
			t.Errorf("%s became %s", arguments, got)
		}
	})
}

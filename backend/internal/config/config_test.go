package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"osagent/internal/datadir"
	"osagent/internal/testenv"
)

func withFile(t *testing.T, content string) datadir.Dir {
	dir := testenv.DataDir(t)
	testenv.Write(t, dir.Config(), content)
	return dir
}

func TestNoSettingsGiveTheDefaults(t *testing.T) {
	for _, dir := range []datadir.Dir{testenv.DataDir(t), withFile(t, ""), withFile(t, "\xef\xbb\xbf // nothing yet")} {
		if config, err := Load(dir); err != nil || !reflect.DeepEqual(config, Default()) || !config.Model.Managed() {
			t.Errorf("config = %+v, error = %v", config, err)
		}
	}
}

func TestLoadsFilesAsPeopleSaveThem(t *testing.T) {
	for _, content := range []string{
		"\xef\xbb\xbf{\r\n  // mine\r\n  \"hotkey\": \"F9\", /* why not */\r\n}",
		"\xff\xfe" + strings.Join(strings.Split(`{"hotkey":"F9"}`, ""), "\x00") + "\x00",
		"{\"hotkey\":\"F9\"} // caf\xe9",
	} {
		if config, err := Load(withFile(t, content)); err != nil || config.Hotkey != "F9" || !config.Sandbox.Enabled {
			t.Errorf("%q: config = %+v, error = %v", content, config, err)
		}
	}
}

func TestABrokenFileIsExplainedAndNeverOverwritten(t *testing.T) {
	for content, says := range map[string]string{
		"{\n\"hotkey\": \"F9\"\n\"x\": 1}":                   "line 3",
		"{\n\"sandbox\": {\n\"enabled\": \"no\"}}":           "line 3: sandbox.enabled must be true or false",
		"{\n\"tools\": {\"policy\": \"yolo\"}}":              `line 2: tools.policy: "yolo" is not a policy`,
		`{"model": {"url": "localhost:11434"}}`:              "not a web address",
		`{"providers": {"A": {"url": "http://a"}, "a": {}}}`: "only in case",
		`{"agent": {"contextWindowSize": 0}}`:                "must be from 1024",
		`{"sandbox": {"writablePaths": ["projects"]}}`:       "must be a full path",
		`{"model": {"url": "http://me:hunter2@host/v1"} }`:   "must not hold a user name",
		`[]`: "inside { }",
	} {
		dir := withFile(t, content)
		_, loadErr := Load(dir)
		for _, err := range []error{loadErr, Save(dir, Set("model.name", "x"))} {
			if err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("%q: error = %v", content, err)
			}
		}
		if after := testenv.Read(t, dir.Config()); after != content {
			t.Errorf("%q became %q", content, after)
		}
	}
}

func TestSaveKeepsCommentsLayoutAndUnknownKeys(t *testing.T) {
	dir := withFile(t, "\xef\xbb\xbf{\r\n  \"future\": [1, 2],\r\n  \"model\": {\r\n    \"name\": \"a\", // fast\r\n  },\r\n}\r\n")
	if err := Save(dir, Set("model.name", "b"), Set("model.apiKey", "k"), Set("tools.policy", "all")); err != nil {
		t.Fatal(err)
	}
	want := "\xef\xbb\xbf" + strings.ReplaceAll(`{
  "future": [1, 2],
  "model": {
    "name": "b", // fast
    "apiKey": "k"
  },
  "tools": {
    "policy": "all"
  }
}
`, "\n", "\r\n")
	if got := testenv.Read(t, dir.Config()); got != want {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if !testenv.IsPrivate(t, dir.Config()) {
		t.Error("others can read it")
	}
}

func TestSaveWritesThroughALink(t *testing.T) {
	dir, target := testenv.DataDir(t), filepath.Join(t.TempDir(), "dotfile.json")
	testenv.Write(t, target, "{}")
	testenv.Must(t, os.Symlink(target, dir.Config()))
	testenv.Must(t, Save(dir, Set("hotkey", "F9")))
	if got := testenv.Read(t, target); !strings.Contains(got, "F9") {
		t.Errorf("the target holds %q", got)
	}
}

func TestConcurrentSavesLoseNothing(t *testing.T) {
	dir := testenv.DataDir(t)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if err := Save(dir, Set(fmt.Sprint("key", i), "set")); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := testenv.Read(t, dir.Config()); strings.Count(got, `"set"`) != 8 {
		t.Errorf("the file holds %s", got)
	}
}

// Any file that loads still loads after an edit, and shows it.
func FuzzEdit(f *testing.F) {
	f.Add(`{"model": null, /* c */ "Model": {"NAME": "a",}, // d` + "\n}")
	f.Add(`{"a": 1 // last` + "\n}")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text); err != nil {
			return
		}
		edited, err := edit(text, []Change{Set("model.name", "new")})
		if err != nil {
			t.Fatal(err)
		}
		if config, err := parse(edited); err != nil || config.Model.Name != "new" {
			t.Errorf("%q became %q: %v", text, edited, err)
		}
	})
}

package nearjson

import (
	"encoding/json"
	"strings"
	"testing"
)

var mendable = map[string]string{
	`{"a": 1}`:                          `{"a": 1}`,
	`{"a":1,}`:                          `{"a":1}`,
	`{a: 'it\'s "x"', b: True, c:None}`: `{"a":"it's \"x\"","b":true,"c":null}`,
	"{\"a\":\"one\ntwo\"}":              `{"a":"one\ntwo"}`,
	"{\"a\":\"x\"\n\"b\":[1,2,]}":       `{"a":"x","b":[1,2]}`,
	`{"a":"rm x\* \d é"}`:               `{"a":"rm x\\* \\d é"}`,
	`{"a":"C:\Work\docs"}`:              `{"a":"C:\\Work\\docs"}`,
	`{"a":{"b":"c"`:                     `{"a":{"b":"c"}}`,
	`{"a":"b"}}`:                        `{"a":"b"}`,
	"```json\n{\"a\":1}\n```":           `{"a":1}`,
	`{a:<|"|>say "<b>"<|"|>}`:           `{"a":"say \"<b>\""}`,
}

func TestMend(t *testing.T) {
	squeeze := strings.NewReplacer(" ", "", "\n", "").Replace
	for text, want := range mendable {
		if got, ok := Mend(text); !ok || squeeze(got) != squeeze(want) {
			t.Errorf("Mend(%s) = %s, %v", text, got, ok)
		}
	}
}

func TestWhatCouldMeanTwoThingsIsNotMended(t *testing.T) {
	for _, text := range []string{
		``, `{`, `{"a":"rm -rf /tmp/x`, `{"a":"x\"`, `{"a":12`, `{"a":"x",`, `{"a":"x","b"`, `{"a":}`, `{a:<|"|>x}`,
		`{"a":"echo "hi" > f"}`, `{"a":ls}`, `{"a":[1, ...]}`, `{"a":"C:\new\docs"}`, `{"a":"it\'s"}`, `{"a":1} {"a":2}`,
		strings.Repeat("[", 100) + `"a"`,
	} {
		if got, ok := Mend(text); ok {
			t.Errorf("Mend(%s) = %s", text, got)
		}
	}
}

// A mended value is valid, and no cut through a string is ever mended.
func FuzzMend(f *testing.F) {
	for text := range mendable {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, ok := Mend(text); ok && (!json.Valid([]byte(got)) || MapStrings(got, func(s string) string { return s }) != got) {
			t.Errorf("Mend(%q) = %q", text, got)
		}
		cut := `{"a":` + strings.TrimSuffix(Quote(text), `"`)
		if got, ok := Mend(cut); ok {
			t.Errorf("Mend(%q) = %q", cut, got)
		}
	})
}

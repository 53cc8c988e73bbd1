package config

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

func TestTheManualHasEveryKeyOnceWithItsDefault(t *testing.T) {
	settings := Default()
	settings.Agent.ContextWindowSize = new(settings.Agent.ContextCeiling())
	defaults := map[string]string{"mcpServers": "null"} // which is read apart
	for _, setting := range settings.Flat() {
		defaults[setting.Key] = "null" // for those that JSON omits
	}
	var flatten func(prefix string, value []byte)
	flatten = func(prefix string, value []byte) {
		var fields map[string]json.RawMessage
		if json.Unmarshal(value, &fields) != nil || len(fields) == 0 {
			defaults[prefix[1:]] = strings.Trim(string(value), `"`)
		}
		for name, field := range fields {
			flatten(prefix+"."+name, field)
		}
	}
	whole, err := json.Marshal(settings)
	testenv.Must(t, err)
	flatten("", whole)

	var keys, listed []string
	for key := range defaults {
		keys = append(keys, key)
	}
	for _, row := range testenv.Rows(testenv.Joined(testenv.Manual(t)), "| Key | Default |") {
		for _, key := range testenv.Matches(row[0], "`([\\w.]+)`") {
			actual, stated := defaults[key], strings.Trim(row[1], "`")
			isEmpty := func(value string) bool { return slices.Contains([]string{"", "null", "[]", "{}", "Unset"}, value) }
			if slices.Contains(listed, key) || stated != actual && (!isEmpty(stated) || !isEmpty(actual)) {
				t.Errorf("%s must be listed once, with the default %q; a row has %q", key, actual, stated)
			}
			listed = append(listed, key)
		}
	}
	testenv.Documents(t, "key", keys, listed)
}

package foreign

import (
	"encoding/json"
	"strings"
	"testing"
)

// Whatever the pattern, it is not offered, and a value that is no string is not held to it.
func FuzzPattern(f *testing.F) {
	for _, pattern := range []string{`\S`, `^(?!\.)(?=.*[0-9)])[a-z]+$`, `^(?=a)b|c`, `^(?!`} {
		f.Add(pattern)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		quoted, _ := json.Marshal(pattern)
		offered, enforced, err := Prepare(json.RawMessage(`{"type":"object","properties":{"a":{"anyOf":[{"pattern":` + string(quoted) + `}]}}}`))
		if err != nil {
			return
		}
		if err := enforced.Validate(map[string]any{"a": 1}); err != nil || strings.Contains(string(offered), "pattern") {
			t.Errorf("offered %s, error = %v", offered, err)
		}
	})
}

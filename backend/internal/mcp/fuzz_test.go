package mcp

import (
	"testing"
)

func FuzzVariablesAndSecrets(f *testing.F) {
	f.Add("Bearer ${env:A}${B:-c} ${")
	f.Add("https://u:p@h/?token=1")
	f.Fuzz(func(t *testing.T, text string) {
		holdsSecret(text)
		if again := substitute(text, func(inside string) string { return "${" + inside + "}" }); again != text {
			t.Errorf("it became %q", again)
		}
	})
}

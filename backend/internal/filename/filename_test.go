package filename

import (
	"strings"
	"testing"
)

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"été 2024.pdf": "été 2024.pdf", ".env": ".env", "../a:b\n.txt. ": "a b.txt", "..": "file", "": "file", "CON.tar.gz": "_CON.tar.gz",
		"a\u202egnp.exe": "a gnp.exe", strings.Repeat("世", 100) + ".md": strings.Repeat("世", 65) + ".md",
	} {
		if got := Safe(text, "file"); got != want {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

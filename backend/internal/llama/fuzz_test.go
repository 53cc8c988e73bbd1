package llama

import (
	"strings"
	"testing"
)

func FuzzALogAndASpec(f *testing.F) {
	f.Add("0.1 E failed to read\nerror: x\n")
	f.Add("e30=")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = decodeSpec(text)
		if said := firstError(text) + advice(text); strings.Contains(said, "\n") {
			t.Errorf("%q is not one line", said)
		}
	})
}

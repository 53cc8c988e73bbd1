package gguf

import (
	"testing"
)

func FuzzNamesOfSplitModels(f *testing.F) {
	f.Add("a/m-00001-of-00003.gguf")
	f.Add("m-00009-of-00000.GGUF")
	f.Fuzz(func(t *testing.T, name string) {
		Title(name)
		if parts := Parts(name); IsModel(name) && (len(parts) == 0 || parts[0] != name) {
			t.Errorf("its parts are %.200q", parts)
		}
	})
}

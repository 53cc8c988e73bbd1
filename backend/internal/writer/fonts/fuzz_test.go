package fonts

import (
	"bytes"
	"testing"
)

func FuzzAnEmbeddedFontIsOneItself(f *testing.F) {
	const font = "\x00\x01\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00glyf\x00\x00\x00\x00\x00\x00\x00\x1c\x00\x00\x00\x03abc"
	f.Add([]byte(font))
	f.Add([]byte("ttcf\x00\x01\x00\x00\x00\x00\x00\x01\x00\x00\x00\x10" + font))
	f.Fuzz(func(t *testing.T, file []byte) {
		if single := embeddable(file); single != nil && !bytes.HasPrefix(single, []byte("ttcf")) && !bytes.Equal(embeddable(single), single) {
			t.Errorf("%q became %q", single, embeddable(single))
		}
	})
}

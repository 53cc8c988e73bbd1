package textfile

import (
	"bytes"
	"errors"
	"testing"
)

var samples = []struct{ data, text, format string }{
	{"", "", "UTF-8, LF line ends"},
	{"café\n", "café\n", "UTF-8, LF line ends"},
	{"\xef\xbb\xbfa\r\nb\r\n", "a\r\nb\r\n", "UTF-8 with a BOM, CRLF line ends"},
	{"caf\xe9 \x80\x81\r", "café €\u0081\r", "Windows-1252, CR line ends"},
	{"a\x00 stray\n", "a\x00 stray\n", "UTF-8, LF line ends"},
	{"é ü \xff", "é ü \xff", "UTF-8, LF line ends"},
	{"\xff\xfe\xe9\x00\n\x00", "é\n", "UTF-16LE with a BOM, LF line ends"},
	{"\xfe\xff\x4e\x2d", "中", "UTF-16BE with a BOM, LF line ends"},
	{"a\x00b\x00\xe9\x00", "abé", "UTF-16LE, LF line ends"},
	{"\x00a\x00b", "ab", "UTF-16BE, LF line ends"},
	{"\xff\xfe\x00\x00a\x00\x00\x00", "a", "UTF-32LE with a BOM, LF line ends"},
}

func TestDecodeAndEncode(t *testing.T) {
	for _, sample := range samples {
		text, format, err := Decode([]byte(sample.data))
		if err != nil || text != sample.text || format.String() != sample.format {
			t.Errorf("Decode(%q) = %q, %v, %v", sample.data, text, format, err)
		}
		if data, err := format.Encode(text); err != nil || string(data) != sample.data {
			t.Errorf("Encode(%q) = %q, %v", text, data, err)
		}
	}
}

func TestBinaryIsRefused(t *testing.T) {
	for _, data := range []string{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "%PDF-1.7\n", "\x00\x00\x00\x00"} {
		if _, _, err := Decode([]byte(data)); !errors.Is(err, ErrBinary) {
			t.Errorf("Decode(%q): %v", data, err)
		}
	}
}

func TestACharacterOutsideTheEncodingIsAnError(t *testing.T) {
	if data, err := (Format{Encoding: Windows1252}).Encode("中"); err == nil {
		t.Errorf("encoded as %q", data)
	}
}

// Byte encodings round-trip whatever they hold. Broken UTF-16 and UTF-32 cannot.
func FuzzRoundTrip(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample.data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, format, err := Decode(data)
		if err != nil || wideCodec(format.Encoding) != nil {
			return
		}
		if again, err := format.Encode(text); err != nil || !bytes.Equal(again, data) {
			t.Errorf("%q came back as %q, %v", data, again, err)
		}
	})
}

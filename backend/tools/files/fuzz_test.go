package files

import (
	"bytes"
	"strings"
	"testing"
	"unicode"

	"osagent/backend/internal/reader/view"
)

func FuzzTheDateOfAPhoto(f *testing.F) {
	f.Add([]byte("\xff\xd8\xff\xe1\x00\x10Exif\x00\x00II*\x00\x08\x00\x00\x00"), "2024:02:29 10:11:12", "+01:00")
	f.Add([]byte("II*\x00\x08\x00\x00\x00\x01\x00\x69\x87\x04\x00\x01\x00\x00\x00\x08\x00\x00\x00"), "0000:00:00 00:00:00", "")
	f.Fuzz(func(t *testing.T, photo []byte, date, offset string) {
		dates := wordDate(date, offset)
		if format, kind := photoFormat(photo); kind != "" {
			dates += dateTaken(bytes.NewReader(photo), format)
		}
		if strings.ContainsFunc(dates, unicode.IsControl) {
			t.Errorf("%q", dates)
		}
	})
}

func FuzzThePartOfAPath(f *testing.F) {
	f.Add("a#1.pdf#page=3")
	f.Add("b.xlsx#sheet=x#y")
	f.Fuzz(func(t *testing.T, path string) {
		if name, part := view.Split(path); part == "" && name != path || part != "" && name+"#"+part != path {
			t.Errorf("%q, %q", name, part)
		}
	})
}

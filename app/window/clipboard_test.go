package window

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

// bitmap is one pixel wide.
func bitmap(height int32, bits, compression byte, body ...byte) []byte {
	header := make([]byte, 40)
	header[0], header[4], header[12], header[14], header[16] = 40, 1, 1, bits, compression
	binary.LittleEndian.PutUint32(header[8:], uint32(height))
	return append(header, body...)
}

func TestABitmapBecomesTheSamePicture(t *testing.T) {
	for name, redOverBlue := range map[string][]byte{
		"bottom up, padded": bitmap(2, 24, 0, 255, 0, 0, 9, 0, 0, 255, 9),
		"top down, masks":   bitmap(-2, 32, 3, append(make([]byte, 12), 0, 0, 255, 0, 255, 0, 0, 0)...),
	} {
		data, err := bitmapToPNG(redOverBlue)
		if err != nil {
			t.Fatal(name, err)
		}
		if picture, err := png.Decode(bytes.NewReader(data)); err != nil || picture.At(0, 0) != (color.RGBA{255, 0, 0, 255}) || picture.At(0, 1) != (color.RGBA{0, 0, 255, 255}) {
			t.Errorf("%s: %v, %v", name, picture, err)
		}
	}
}

func FuzzBitmap(f *testing.F) {
	f.Add(bitmap(1, 32, 0, 1, 2, 3, 4))
	f.Add(bitmap(1<<30, 24, 3, 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		if converted, err := bitmapToPNG(data); err == nil {
			if _, err := png.Decode(bytes.NewReader(converted)); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestFilesComeBeforeAnImageAndAnImageBeforeText(t *testing.T) {
	read := func(paths []string, picture, text string) (Clipboard, error) {
		return firstCopied(func() []string { return paths }, func() ([]byte, error) { return []byte(picture), nil }, func() string { return text })
	}
	if got, _ := read([]string{"/a"}, "icon", "a"); len(got.Paths) != 1 || got.Image+got.Text != "" {
		t.Errorf("%+v", got)
	}
	if got, _ := read(nil, "png", "address"); got.Image != "cG5n" || got.Text != "" {
		t.Errorf("%+v", got)
	}
	if got, _ := read(nil, "", "words"); got.Text != "words" || got.Paths == nil {
		t.Errorf("%+v", got)
	}
	if _, err := read(nil, "", strings.Repeat("x", clipboardLimit+1)); err == nil || !strings.Contains(err.Error(), "32 MB") {
		t.Error(err)
	}
}

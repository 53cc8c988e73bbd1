package picture

import (
	"bytes"
	"image"
	"image/color"
	"os/exec"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

// drawn has ImageMagick make a picture whose left half is red and whose right half is blue.
func drawn(t *testing.T, arguments ...string) []byte {
	data, err := exec.Command(testenv.Program(t, "convert"), append([]string{"-size", "40x40", "xc:red", "xc:blue", "+append"}, arguments...)...).Output()
	testenv.Must(t, err)
	return data
}

func prepared(t *testing.T, data []byte) (image.Image, []byte) {
	t.Helper()
	sent, err := Prepare(bytes.NewReader(data))
	testenv.Must(t, err)
	shown, format, err := image.Decode(bytes.NewReader(sent.Data))
	if err != nil || sent.MediaType != "image/"+format || shown.Bounds().Dx() != sent.Width {
		t.Fatalf("sent %s as %s: %v", format, sent.MediaType, err)
	}
	return shown, sent.Data
}

func name(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return map[[3]bool]string{{true, false, false}: "red", {false, false, true}: "blue", {true, true, true}: "white"}[[3]bool{r > 0x9000, g > 0x9000, b > 0x9000}]
}

func TestUsualFormats(t *testing.T) {
	for _, arguments := range []string{
		"png:-", "png8:-", "png48:-", "-interlace PNG png:-", "jpg:-", "-interlace JPEG jpg:-", "-colorspace CMYK jpg:-",
		"gif:-", "( +clone -negate ) gif:-", "webp:-", "bmp:-", "-depth 8 tiff:-",
	} {
		t.Run(arguments, func(t *testing.T) {
			if shown, _ := prepared(t, drawn(t, strings.Fields(arguments)...)); name(shown.At(10, 20)) != "red" || name(shown.At(70, 20)) != "blue" {
				t.Errorf("it shows %v and %v", shown.At(10, 20), shown.At(70, 20))
			}
		})
	}
	if shown, _ := prepared(t, drawn(t, "-transparent", "blue", "png:-")); name(shown.At(70, 20)) != "white" {
		t.Errorf("what is clear shows as %v", shown.At(70, 20))
	}
}

func TestAPhotoIsTurnedShrunkAndStripped(t *testing.T) {
	photo := drawn(t, "-sample", "2400x1200", "jpg:-")
	const exif = "\xff\xe1\x00\x28Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00atHome" // turn clockwise
	shown, data := prepared(t, []byte(string(photo[:2])+exif+string(photo[2:])))
	if size := shown.Bounds().Size(); size != image.Pt(724, 1448) || name(shown.At(700, 10)) != "red" || name(shown.At(10, 1400)) != "blue" || bytes.Contains(data, []byte("atHome")) {
		t.Errorf("size %v, top %v", size, shown.At(700, 10))
	}
}

func TestWhatCannotBeShown(t *testing.T) {
	for data, says := range map[string]string{
		"BMW is a car maker":                                      "not an image",
		"\x00\x00\x00\x18ftypheic\x00\x00\x00\x00":                "HEIC",
		string(drawn(t, "png:-")[:60]):                            "damaged",
		"GIF89a\xff\xff\xff\xff\x00\x00\x00,\x00\x00\x00\x00\x01": "65535×65535 pixels",
	} {
		if _, err := Prepare(strings.NewReader(data)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%.20q: %v", data, err)
		}
	}
}

func FuzzOnlyADamagedNoteIsDropped(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x01IDATx1234\xff\xff\xff\xffiCCP1234"))
	f.Fuzz(func(t *testing.T, rest []byte) {
		const signature, note = "\x89PNG\r\n\x1a\n", "\x00\x00\x00\x01iCCPx1234"
		with, without := dropDamagedNotes([]byte(signature+note+string(rest))), dropDamagedNotes([]byte(signature+string(rest)))
		if string(with) != string(without) {
			t.Errorf("%q, and without the note %q", with, without)
		}
	})
}

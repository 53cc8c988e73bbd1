package files

import (
	"bytes"
	"io"
	"strings"
	"time"

	"github.com/bep/imagemeta"
)

// photoFormat goes by content, since photos often carry the wrong extension.
func photoFormat(start []byte) (imagemeta.ImageFormat, string) {
	at := func(offset int, marks ...string) bool {
		for _, mark := range marks {
			if len(start) >= offset && bytes.HasPrefix(start[offset:], []byte(mark)) {
				return true
			}
		}
		return false
	}
	switch {
	case at(0, "\xff\xd8\xff"):
		return imagemeta.JPEG, "JPEG image"
	case at(0, "\x89PNG"):
		return imagemeta.PNG, "PNG image"
	case at(0, "RIFF") && at(8, "WEBP"):
		return imagemeta.WebP, "WebP image"
	case at(0, "II*\x00", "MM\x00*"):
		return imagemeta.DNG, "TIFF or RAW image" // the one decoder that reads all of these
	case at(4, "ftypavif", "ftypavis"):
		return imagemeta.AVIF, "AVIF image"
	case at(4, "ftyphei", "ftyphev", "ftypmif1", "ftypmsf1"):
		return imagemeta.HEIF, "HEIF image"
	}
	return imagemeta.ImageFormatAuto, ""
}

// dateTaken returns the camera's own clock reading, with its offset from UTC if it
// recorded one. EXIF's other dates say when a picture was scanned or last saved.
func dateTaken(photo io.ReadSeeker, format imagemeta.ImageFormat) string {
	const dateTag, offsetTag = "DateTimeOriginal", "OffsetTimeOriginal"
	if _, err := photo.Seek(0, io.SeekStart); err != nil {
		return ""
	}
	values := map[string]string{}
	// Damage further on does not spoil a date that was already read.
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: photo, ImageFormat: format, Sources: imagemeta.EXIF, Timeout: 10 * time.Second,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool {
			return strings.HasPrefix(tag.Namespace, "IFD0") && (tag.Tag == dateTag || tag.Tag == offsetTag)
		},
		HandleTag: func(tag imagemeta.TagInfo) error {
			if text, ok := tag.Value.(string); ok && values[tag.Tag] == "" {
				values[tag.Tag] = strings.Trim(text, " \x00")
			}
			return nil
		},
	})
	return wordDate(values[dateTag], values[offsetTag])
}

// wordDate returns nothing for the zeros or blanks of a camera whose clock was never set.
func wordDate(date, offset string) string {
	for _, layout := range []string{"2006:01:02 15:04:05", time.DateTime, "2006/01/02 15:04:05", "2006-01-02T15:04:05"} {
		if taken, err := time.Parse(layout, date[:min(len(date), len(layout))]); err == nil && taken.Year() > 1800 {
			if _, err := time.Parse("Z07:00", offset); err == nil {
				return taken.Format(time.DateTime) + offset
			}
			return taken.Format(time.DateTime)
		}
	}
	return ""
}

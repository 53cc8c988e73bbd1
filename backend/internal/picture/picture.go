// Package picture turns an image file into what a vision model is sent.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"strings"

	"github.com/kovidgoyal/imaging"

	"osagent/backend/model"
)

const (
	// MaxBytes and maxPixels are above what cameras and phones make, panoramas included.
	MaxBytes  = 100 << 20
	maxPixels = 210_000_000
	// sentPixels is about 1,400 tokens, in which a screen's text can still be read.
	sentPixels = 1 << 20
	sentSide   = 2000
	// sharpBytes is the most that a drawing or a screenshot may take without loss.
	sharpBytes = 1 << 20
)

// ErrNotImage means that the file is of some other kind.
var ErrNotImage = errors.New("not an image")

// kindOf goes by content, since images often carry the wrong extension.
func kindOf(start string) string {
	for kind, marks := range map[string][]string{
		"JPEG": {"\xff\xd8\xff"}, "PNG": {"\x89PNG"}, "GIF": {"GIF87a", "GIF89a"}, "WebP": {"RIFF????WEBP"}, "TIFF": {"II*\x00", "MM\x00*"},
		"BMP": {"BM????\x00\x00\x00\x00"}, "HEIC": {"????ftyphei", "????ftyphev", "????ftypmif1", "????ftypmsf1"}, "AVIF": {"????ftypavi"},
	} {
		for _, mark := range marks {
			matches := len(start) >= len(mark)
			for i := 0; matches && i < len(mark); i++ {
				matches = mark[i] == '?' || mark[i] == start[i]
			}
			if matches {
				return kind
			}
		}
	}
	return ""
}

// Is reports whether a file starts as an image does.
func Is(file io.ReaderAt) bool {
	start := make([]byte, 16)
	size, _ := file.ReadAt(start, 0)
	return kindOf(string(start[:size])) != ""
}

// Prepare returns an image upright, on white, small enough to send, and without its
// metadata, such as where it was taken. An error's text follows the file's name.
func Prepare(file io.Reader) (model.Image, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return model.Image{}, fmt.Errorf("cannot be read: %w", err)
	}
	kind := kindOf(string(data[:min(len(data), 16)]))
	switch {
	case kind == "":
		return model.Image{}, ErrNotImage
	case kind == "HEIC" || kind == "AVIF":
		return model.Image{}, fmt.Errorf("is in the %s format, which cannot be shown to a model; convert it to JPEG or PNG", kind)
	case len(data) > MaxBytes:
		return model.Image{}, fmt.Errorf("is larger than %d MB; make a smaller copy", MaxBytes>>20)
	case kind == "PNG":
		data = dropDamagedNotes(data)
	}
	decoded, err := decode(data, kind)
	if err != nil {
		return model.Image{}, err
	}
	return encode(shrink(decoded), kind == "JPEG")
}

func decode(data []byte, kind string) (decoded image.Image, err error) {
	damaged := func(cause string) error {
		return fmt.Errorf("is a damaged or unusual %s image (%s); save it again as JPEG or PNG", kind, strings.TrimSpace(cause))
	}
	defer func() {
		if cause := recover(); cause != nil { // one bad file must not end every chat
			err = damaged(fmt.Sprint(cause))
		}
	}()
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, damaged(err.Error())
	case size.Width < 1 || size.Height < 1:
		return nil, damaged("it has no pixels")
	case float64(size.Width)*float64(size.Height) > maxPixels:
		return nil, fmt.Errorf("has %d×%d pixels, more than %d million; make a smaller copy", size.Width, size.Height, maxPixels/1_000_000)
	}
	if kind == "GIF" || kind == "PNG" && bytes.Contains(data[:min(len(data), 4096)], []byte("acTL")) {
		decoded, err = firstFrame(data, kind)
	} else {
		decoded, err = imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true), imaging.Backends(imaging.GO_IMAGE))
	}
	if err != nil {
		return nil, damaged(err.Error())
	}
	return decoded, nil
}

// firstFrame spares the memory of an animation's other frames.
func firstFrame(data []byte, kind string) (image.Image, error) {
	if kind == "GIF" {
		return gif.Decode(bytes.NewReader(data))
	}
	return png.Decode(bytes.NewReader(data))
}

func shrink(full image.Image) image.Image {
	width, height := float64(full.Bounds().Dx()), float64(full.Bounds().Dy())
	if scale := min(math.Sqrt(sentPixels/(width*height)), sentSide/max(width, height)); scale < 1 {
		full = imaging.Resize(full, max(int(width*scale), 1), max(int(height*scale), 1), imaging.CatmullRom)
	}
	flat := image.NewRGBA(image.Rect(0, 0, full.Bounds().Dx(), full.Bounds().Dy()))
	draw.Draw(flat, flat.Bounds(), image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(flat, flat.Bounds(), full, full.Bounds().Min, draw.Over)
	return flat
}

func encode(small image.Image, photo bool) (model.Image, error) {
	sent := model.Image{MediaType: "image/png", Width: small.Bounds().Dx(), Height: small.Bounds().Dy()}
	var data bytes.Buffer
	var err error
	if !photo {
		err = png.Encode(&data, small)
	}
	if photo || data.Len() > sharpBytes {
		data.Reset()
		sent.MediaType, err = "image/jpeg", jpeg.Encode(&data, small, &jpeg.Options{Quality: 85})
	}
	sent.Data = data.Bytes()
	return sent, err
}

package window

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strings"
)

// clipboardLimit is the most bytes of text, or of an image as PNG, that the page is handed.
const clipboardLimit = 32 << 20

// Clipboard has one of its fields set, or none if nothing was copied.
type Clipboard struct {
	Paths []string `json:"paths"`
	// Image is a PNG, in base64.
	Image string `json:"image"`
	Text  string `json:"text"`
}

// firstCopied reads copied files, or else an image, or else text. A file manager offers
// an icon and a name beside its files, and a browser an address beside its image.
func firstCopied(paths func() []string, picture func() ([]byte, error), text func() string) (Clipboard, error) {
	copied := Clipboard{Paths: append([]string{}, paths()...)}
	if len(copied.Paths) > 0 {
		return copied, nil
	}
	data, err := picture()
	if len(data) == 0 {
		if copied.Text = strings.ToValidUTF8(text(), "\ufffd"); copied.Text != "" {
			err = nil
		}
	}
	if len(data)+len(copied.Text) > clipboardLimit {
		return Clipboard{}, fmt.Errorf("the clipboard holds more than %d MB; save it as a file, and attach that", clipboardLimit>>20)
	}
	copied.Image = base64.StdEncoding.EncodeToString(data)
	return copied, err
}

var errBitmap = errors.New("the copied image cannot be read; save it as a file, and attach that")

// bitmapToPNG converts the device-independent bitmap of Windows's clipboard, in 24 or 32
// bits. The fourth byte of a pixel is ignored, since most programs leave it at zero.
func bitmapToPNG(bitmap []byte) ([]byte, error) {
	var header struct {
		Size, Width, Height  int32
		Planes, Bits         uint16
		Compression          uint32
		_                    [3]uint32
		Colours, MainColours uint32
	}
	const plain, withMasks, shortestHeader = 0, 3, 40
	if binary.Read(bytes.NewReader(bitmap), binary.LittleEndian, &header) != nil || header.Size < shortestHeader ||
		header.Bits != 24 && header.Bits != 32 || header.Compression != plain && header.Compression != withMasks {
		return nil, errBitmap
	}
	start := int(header.Size) + 4*int(header.Colours)
	if header.Compression == withMasks && header.Size == shortestHeader {
		start += 12
	}
	width, height, depth := int(header.Width), max(int(header.Height), -int(header.Height)), int(header.Bits/8)
	stride := (width*depth + 3) &^ 3
	if width <= 0 || height == 0 || (len(bitmap)-start)/stride < height {
		return nil, errBitmap
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for row := range height {
		y := row
		if header.Height > 0 { // it is stored from the bottom up
			y = height - 1 - row
		}
		for x := range width {
			pixel := bitmap[start+row*stride+x*depth:]
			copy(picture.Pix[picture.PixOffset(x, y):], []byte{pixel[2], pixel[1], pixel[0], 0xff})
		}
	}
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}

// Package textfile reads text as people really save it, and writes it back the same way.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// ErrBinary means the data is not text.
var ErrBinary = errors.New("not a text file")

// Encoding names a character encoding.
type Encoding string

// The encodings that are recognised. Windows1252 is a guess, made for any text
// that is none of the others; it gives every byte back unchanged.
const (
	UTF8        Encoding = "UTF-8"
	UTF16LE     Encoding = "UTF-16LE"
	UTF16BE     Encoding = "UTF-16BE"
	UTF32LE     Encoding = "UTF-32LE"
	UTF32BE     Encoding = "UTF-32BE"
	Windows1252 Encoding = "Windows-1252"
)

// Format is how a file was saved.
type Format struct {
	Encoding Encoding
	BOM      bool
	// Newline is the line end that the file uses most.
	Newline string
}

// Plain is the format of a new file.
var Plain = Format{Encoding: UTF8, Newline: "\n"}

// marks is ordered so that UTF-32LE is tried before UTF-16LE, which it starts with.
var marks = []struct {
	encoding Encoding
	bom      string
}{
	{UTF8, "\xef\xbb\xbf"}, {UTF32LE, "\xff\xfe\x00\x00"}, {UTF32BE, "\x00\x00\xfe\xff"},
	{UTF16LE, "\xff\xfe"}, {UTF16BE, "\xfe\xff"},
}

// Decode returns data's text, without a BOM and with its line ends as they are.
// Stray invalid bytes in UTF-8 stay in the text, so that they survive an edit.
func Decode(data []byte) (string, Format, error) {
	text, format := DecodeAny(data)
	if looksBinary(text[:min(len(text), sampleBytes)]) || strings.HasPrefix(text, pdfMark) {
		return "", Format{Encoding: format.Encoding, BOM: format.BOM}, ErrBinary
	}
	return text, format, nil
}

const (
	sampleBytes = 8192
	pdfMark     = "%PDF-"
)

// DecodeAny is Decode for data that is known to be text, such as a later part of a file.
func DecodeAny(data []byte) (string, Format) {
	format, body := detect(data)
	text := string(body)
	if codec := wideCodec(format.Encoding); codec != nil {
		text, _ = codec.NewDecoder().String(text) // damage becomes U+FFFD, not an error
	} else if format.Encoding == Windows1252 {
		text = decode1252(body)
	}
	format.Newline = commonNewline(text)
	return text, format
}

// Sniff tells from a file's start whether it is binary, or in a wide encoding:
// one in which ASCII is not itself. It is quick for ordinary text.
func Sniff(start []byte) (wide bool, err error) {
	start = start[:min(len(start), sampleBytes)]
	if len(start) == 0 || start[0] < 0xfe && bytes.IndexByte(start, 0) < 0 && !bytes.HasPrefix(start, []byte(pdfMark)) {
		return false, nil
	}
	_, format, err := Decode(start)
	return wideCodec(format.Encoding) != nil, err
}

// Encode is the reverse of Decode. It leaves line ends alone.
func (f Format) Encode(text string) ([]byte, error) {
	var data []byte
	for _, mark := range marks {
		if f.BOM && mark.encoding == f.Encoding {
			data = []byte(mark.bom)
		}
	}
	if f.Encoding == Windows1252 {
		return encode1252(text)
	}
	var err error
	if codec := wideCodec(f.Encoding); codec != nil {
		text, err = codec.NewEncoder().String(text)
	}
	return append(data, text...), err
}

// Unix returns text with every line end as "\n". In a file whose lines do not
// end in a lone CR, one is data and stays.
func (f Format) Unix(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if f.Newline == "\r" {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return text
}

// Native returns text with every line end as the format's.
func (f Format) Native(text string) string {
	return strings.ReplaceAll(f.Unix(text), "\n", f.Newline)
}

// LikeRegexp returns an expression for text in which each space may be a no-break
// one, which looks the same and comes with much that is copied from the web.
func LikeRegexp(text string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(text), " ", `[ \x{a0}\x{202f}]`)
}

// String describes the format, such as "UTF-8 with a BOM, CRLF line ends".
func (f Format) String() string {
	description := string(f.Encoding)
	if f.BOM {
		description += " with a BOM"
	}
	return description + ", " + strings.NewReplacer("\r", "CR", "\n", "LF").Replace(f.Newline) + " line ends"
}

// looksBinary lets a stray NUL pass, as some exports leave one.
func looksBinary(sample string) bool {
	controls := 0
	for _, b := range []byte(sample) {
		if b < ' ' && (b < '\t' || b > '\r') && b != 0x1b {
			controls++
		}
	}
	return strings.Contains(sample, "\x00") && controls > max(1, len(sample)/100)
}

func detect(data []byte) (Format, []byte) {
	for _, mark := range marks {
		if body, found := bytes.CutPrefix(data, []byte(mark.bom)); found {
			return Format{Encoding: mark.encoding, BOM: true}, body
		}
	}
	switch {
	case looksUTF16(data, 1):
		return Format{Encoding: UTF16LE}, data
	case looksUTF16(data, 0):
		return Format{Encoding: UTF16BE}, data
	case mostlyUTF8(data):
		return Format{Encoding: UTF8}, data
	}
	return Format{Encoding: Windows1252}, data
}

// looksUTF16 reports whether most code units are printable ASCII, given which
// byte of each is the high one.
func looksUTF16(data []byte, high int) bool {
	sample, ascii := data[:min(len(data), 4096)], 0
	for i := 0; i+1 < len(sample); i += 2 {
		if low := sample[i+1-high]; sample[i+high] == 0 && (low >= ' ' && low < 0x7f || low >= '\t' && low <= '\r') {
			ascii++
		}
	}
	return len(data)%2 == 0 && ascii*4 > len(sample)
}

func mostlyUTF8(data []byte) bool {
	if utf8.Valid(data) {
		return true
	}
	balance := 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
		data = data[size:]
	}
	return balance > 0
}

func wideCodec(name Encoding) encoding.Encoding {
	switch name {
	case UTF16LE:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case UTF16BE:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case UTF32LE:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case UTF32BE:
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	default:
		return nil
	}
}

// rune1252 maps the five unassigned bytes to the control codes of the same value.
func rune1252(b byte) rune {
	if r := charmap.Windows1252.DecodeByte(b); r != utf8.RuneError {
		return r
	}
	return rune(b)
}

func decode1252(data []byte) string {
	var text strings.Builder
	for _, b := range data {
		text.WriteRune(rune1252(b))
	}
	return text.String()
}

func encode1252(text string) ([]byte, error) {
	data := make([]byte, 0, len(text))
	for _, r := range text {
		b, known := charmap.Windows1252.EncodeRune(r)
		if !known {
			if b = byte(r); rune1252(b) != r {
				return nil, fmt.Errorf("the file is in %s, which has no %q; convert it to UTF-8 first", Windows1252, r)
			}
		}
		data = append(data, b)
	}
	return data, nil
}

func commonNewline(text string) string {
	crlf := strings.Count(text, "\r\n")
	lf, cr := strings.Count(text, "\n")-crlf, strings.Count(text, "\r")-crlf
	switch {
	case crlf > lf:
		return "\r\n"
	case cr > 0 && crlf+lf == 0:
		return "\r"
	}
	return "\n"
}

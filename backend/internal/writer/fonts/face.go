package fonts

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"

	"golang.org/x/image/font/sfnt"
)

// Face is a font with TrueType outlines, whose licence lets a document embed it.
type Face struct {
	*sfnt.Font
	Path string
	// Data is a file that holds this font alone.
	Data []byte
	Bold bool
}

// face is nil if there is no such font that can be used.
func (s *System) face(name string) *Face {
	face, tried := s.faces[name]
	if path := s.named[name]; !tried && path != "" {
		if data, err := os.ReadFile(path); err == nil {
			data = embeddable(data)
			if font, err := sfnt.Parse(data); err == nil {
				style, _ := font.Name(nil, sfnt.NameIDPostScript)
				face = &Face{font, path, data, strings.Contains(style, "Bold")}
			}
		}
		s.faces[name] = face
	}
	return face
}

// embeddable returns a font file, or a collection's first font as a file of its own. It is nil for one that cannot be embedded.
func embeddable(file []byte) []byte {
	const headerBytes, entryBytes, restricted, bitmapsOnly = 12, 16, 0x2, 0x200
	order, start := binary.BigEndian, 0
	if len(file) >= 16 && string(file[:4]) == "ttcf" {
		start = int(order.Uint32(file[12:]))
	}
	if start+headerBytes > len(file) {
		return nil
	}
	end := start + headerBytes + entryBytes*int(order.Uint16(file[start+4:]))
	if end > len(file) {
		return nil
	}
	single, outlined := slices.Clone(file[start:end]), false
	for at := headerBytes; at < end-start; at += entryBytes {
		tag, from, length := string(single[at:at+4]), int(order.Uint32(single[at+8:])), int(order.Uint32(single[at+12:]))
		if from+length > len(file) || len(single) > 2*len(file) {
			return nil
		}
		table := file[from : from+length]
		if tag == "OS/2" && length > 10 && (order.Uint16(table[8:]) == restricted || order.Uint16(table[8:])&bitmapsOnly != 0) {
			return nil
		}
		order.PutUint32(single[at+8:], uint32(len(single)))
		single, outlined = append(append(single, table...), make([]byte, -length&3)...), outlined || tag == "glyf"
	}
	if !outlined {
		return nil
	}
	return single
}

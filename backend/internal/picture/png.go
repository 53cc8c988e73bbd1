package picture

import (
	"encoding/binary"
	"hash/crc32"
)

// dropDamagedNotes removes, in place, a PNG's optional chunks that fail their checksum. Browsers
// skip those, so such files are about, but Go's decoders refuse them.
func dropDamagedNotes(data []byte) []byte {
	const signature, frame, optional = 8, 12, 0x20
	kept := data[:min(len(data), signature)]
	rest := data[len(kept):]
	for len(rest) >= frame && uint64(binary.BigEndian.Uint32(rest)) <= uint64(len(rest)-frame) {
		end := int(binary.BigEndian.Uint32(rest)) + frame
		if rest[4]&optional == 0 || crc32.ChecksumIEEE(rest[4:end-4]) == binary.BigEndian.Uint32(rest[end-4:]) {
			kept = append(kept, rest[:end]...)
		}
		rest = rest[end:]
	}
	return append(kept, rest...)
}

package shell

import (
	"bytes"
	"io"
	"slices"
	"unicode/utf8"
)

// markerStart is rare in real output, so that almost nothing is held back.
const markerStart = "\x1e"

// scanner passes output on until it meets the marker. It never splits a UTF-8
// character between writes, since each may be shown by itself.
type scanner struct {
	marker []byte
	output io.Writer
	// held is what may be the start of the marker or, once found, what followed it.
	held  []byte
	found bool
}

func (s *scanner) feed(chunk []byte) {
	data := slices.Concat(s.held, chunk)
	ready, rest, found := bytes.Cut(data, s.marker)
	if !found {
		keep := max(partialMarker(data, s.marker), partialRune(data))
		ready, rest = data[:len(data)-keep], data[len(data)-keep:]
	}
	s.write(ready)
	s.held, s.found = bytes.Clone(rest), found
}

// flush writes what was held for a marker that will not come.
func (s *scanner) flush() {
	if !s.found {
		s.write(s.held)
	}
}

func (s *scanner) write(data []byte) {
	if len(data) > 0 {
		_, _ = s.output.Write(data) // the shell must be read whether or not anyone listens
	}
}

func partialMarker(data, marker []byte) int {
	for n := min(len(data), len(marker)-1); n > 0; n-- {
		if bytes.HasSuffix(data, marker[:n]) {
			return n
		}
	}
	return 0
}

func partialRune(data []byte) int {
	for n := 1; n < utf8.UTFMax && n <= len(data); n++ {
		if tail := data[len(data)-n:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			return n
		}
	}
	return 0
}
